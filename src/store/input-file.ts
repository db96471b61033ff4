import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { messageOf, UsageError } from '../model/errors.ts';
import { formatAmount } from '../model/result/format-amount.ts';

const LFS_SIGNATURE = 'version https://git-lfs';

export const portablePath = (path: string, from: string): string => relative(from, path).split(sep).join('/');

/** A path as a message shows it: from the working directory if it lies within, else whole. */
export function shownPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith('..') || isAbsolute(near) ? path : near || '.';
}

function readStart(path: string, length: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const start = Buffer.alloc(length);
    return start.subarray(0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}

/** Reads a file that a user supplied or stored, or its first `length` bytes. Any trouble is a `UsageError`. */
export function readInput(path: string, length?: number): Buffer {
  let bytes: Buffer;
  try {
    bytes = length === undefined ? readFileSync(path) : readStart(path, length);
  } catch (error) {
    const absent = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new UsageError(`${shownPath(path)} ${absent ? 'does not exist.' : `cannot be read: ${messageOf(error)}`}`);
  }
  if (bytes.toString('latin1', 0, LFS_SIGNATURE.length) === LFS_SIGNATURE) {
    throw new UsageError(
      `${shownPath(path)} is a Git LFS pointer, not the file itself. Run \`git lfs pull\`; on GitHub Actions, give the checkout step \`lfs: true\`.`,
    );
  }
  return bytes;
}

export const notUtf8 = (path: string): string => `${shownPath(path)} is not UTF-8 text. Save it as UTF-8.`;

export function readText(path: string): string {
  const bytes = readInput(path);
  if (!isUtf8(bytes)) throw new UsageError(notUtf8(path));
  return new TextDecoder().decode(bytes);
}

/** Refuses, without reading it whole, a file that is absent or a Git LFS pointer. */
export function assertReadable(path: string): void {
  readInput(path, LFS_SIGNATURE.length);
}

export function assertSizeWithin(path: string, maxBytes: number): void {
  assertReadable(path);
  const { size } = statSync(path);
  if (size > maxBytes) {
    throw new UsageError(
      `${shownPath(path)} is ${formatAmount(size, 'bytes')}; the limit is ${formatAmount(maxBytes, 'bytes')}.`,
    );
  }
}
