import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { renameSync } from './rename.ts';

/** Leaves the old file or the whole of the new. `atomically` would miss a write that a full disk cuts short. */
export async function replaceFile(path: string, data: string | Buffer): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, data);
    renameSync(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
