import { writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { messageOf, UsageError } from '../model/errors.ts';
import type { Image } from '../model/image.ts';
import { readInput, shownPath } from './input-file.ts';

export function readPng(path: string): Image {
  const bytes = readInput(path);
  try {
    const { width, height, data } = PNG.sync.read(bytes);
    return { width, height, data };
  } catch (error) {
    throw new UsageError(`${shownPath(path)} is corrupt: it is not a whole PNG (${messageOf(error)}).`);
  }
}

// Trying all five filters on every row takes several times as long as the one that suits renders.
const FILTER_UP = 2;

export function writePng(path: string, { width, height, data }: Image): void {
  const png = { width, height, data: Buffer.from(data.buffer, data.byteOffset, data.byteLength) } as PNG;
  writeFileSync(path, PNG.sync.write(png, { filterType: FILTER_UP }));
}
