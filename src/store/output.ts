import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../model/errors.ts';
import { fileNameSchema } from '../model/result/schemas.ts';
import { shownPath } from './input-file.ts';
import { withLock } from './lock.ts';
import { replaceFile } from './replace-file.ts';
import { readStored, storedJson } from './stored-json.ts';

/** Lists every file that we wrote in an output folder. No other file there is ever replaced or deleted. */
const LEDGER_FILE = 'shadowcheck-files.json';

const staysInside = (file: string): boolean => file.split('/').every((part) => fileNameSchema.safeParse(part).success);
const ledgerSchema = z.object({ files: z.array(z.string().refine(staysInside, 'expected a path inside the folder')) });

/** What to put in an output folder, by paths relative to it. */
export interface Output {
  /** Files that exist elsewhere, or already in place. */
  copies: Map<string, string>;
  /** Made in this order, after the copies. */
  texts: Map<string, () => string | Promise<string>>;
}

function readLedger(directory: string): Set<string> {
  const path = join(directory, LEDGER_FILE);
  return new Set(
    existsSync(path) ? readStored(path, ledgerSchema, 'Empty the folder, or use another --out.').files : [],
  );
}

/** Refuses a folder in which writing `files` would destroy something of the user's. */
export function assertWritable(directory: string, files: string[]): void {
  if (existsSync(directory) && !statSync(directory).isDirectory()) {
    throw new UsageError(`--out names ${shownPath(directory)}, which is a file. Name a folder.`);
  }
  const ours = readLedger(directory);
  const foreign = files.find((file) => !ours.has(file) && lstatSync(join(directory, file), { throwIfNoEntry: false }));
  if (foreign) {
    throw new UsageError(
      `${shownPath(join(directory, foreign))} was not written by shadowcheck, so it will not be replaced. Move it, or use another --out.`,
    );
  }
}

function removeWithEmptyParents(directory: string, file: string): void {
  rmSync(join(directory, file), { force: true });
  for (let folder = dirname(file); folder !== '.'; folder = dirname(folder)) {
    const path = join(directory, folder);
    if (existsSync(path) && readdirSync(path).length === 0) rmdirSync(path);
  }
}

/** Writes to an output folder. `replace` also removes what earlier runs wrote; `add` keeps it. */
export function publish(directory: string, { copies, texts }: Output, mode: 'replace' | 'add'): Promise<void> {
  const files = new Set([...copies.keys(), ...texts.keys()]);
  const writeLedger = (listed: Iterable<string>): Promise<void> =>
    replaceFile(join(directory, LEDGER_FILE), storedJson({ files: [...new Set(listed)].sort() }));
  assertWritable(directory, []);
  return withLock(directory, async () => {
    assertWritable(directory, [...files]);
    const earlier = readLedger(directory);
    // Listed before it exists: a file that a killed run leaves behind is still known to be ours.
    await writeLedger([...earlier, ...files]);
    if (mode === 'replace') {
      const moved = [...copies].filter(([file, source]) => source !== join(directory, file)).map(([file]) => file);
      // An old report must not outlive its evidence. Where the evidence stays, its manifest is its only description.
      const going = moved.length === copies.size ? earlier : [...earlier].filter((file) => !files.has(file));
      for (const file of going) removeWithEmptyParents(directory, file);
    }
    for (const [file, source] of copies) {
      await mkdir(dirname(join(directory, file)), { recursive: true });
      if (source !== join(directory, file)) await copyFile(source, join(directory, file));
    }
    for (const [file, render] of texts) await replaceFile(join(directory, file), await render());
    if (mode === 'replace') await writeLedger(files);
  });
}
