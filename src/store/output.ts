import { existsSync, rmSync, statSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { UsageError } from '../model/errors.ts';
import { removeEmptyFolders } from './folders.ts';
import { shownPath } from './input-file.ts';
import { digestOf, isForeign, LEDGER_FILE, type Ledger, ledgerText, readLedger } from './ledger.ts';
import { withLock } from './lock.ts';
import { renameSync } from './rename.ts';
import { replaceFile } from './replace-file.ts';
import { setAside } from './replace-record.ts';

/** What to put in an output folder, by paths relative to it. */
export interface Output {
  /** Files that exist elsewhere, or already in place. */
  copies: Map<string, string>;
  /** They appear in this order, after the copies. */
  texts: Map<string, () => string | Promise<string>>;
}

const draftOf = (path: string): string => join(dirname(path), `.${basename(path)}.shadowcheck-draft`);

function refuse(path: string): never {
  throw new UsageError(
    `${shownPath(path)} was not written by shadowcheck, or has changed since, so it will not be replaced. Move it, or use another --out.`,
  );
}

/** Refuses a folder in which writing `files` would destroy something of the user's. */
export function assertWritable(directory: string, files: string[]): void {
  if (existsSync(directory) && !statSync(directory).isDirectory()) {
    throw new UsageError(`--out names ${shownPath(directory)}, which is a file. Name a folder.`);
  }
  const ledger = readLedger(directory);
  const foreign = files.find((file) => isForeign(directory, file, ledger));
  if (foreign) refuse(join(directory, foreign));
}

/** Writes each file under its draft's name, and returns the digests. */
async function writeDrafts(directory: string, files: string[], { copies, texts }: Output): Promise<Ledger> {
  const drafts: Ledger = new Map();
  for (const file of files) {
    const [source, draft] = [copies.get(file), draftOf(join(directory, file))];
    const data = (source === undefined ? await texts.get(file)?.() : await readFile(source)) ?? '';
    await mkdir(dirname(draft), { recursive: true });
    await writeFile(draft, data);
    drafts.set(file, [digestOf(data)]);
  }
  return drafts;
}

async function foreignAmong(directory: string, files: Iterable<string>, ledger: Ledger): Promise<Set<string>> {
  const foreign = new Set<string>();
  for (const file of files) {
    if (isForeign(directory, file, ledger)) foreign.add(file);
    // Keeps the lock fresh.
    await setImmediate();
  }
  return foreign;
}

async function publishLocked(directory: string, output: Output, mode: 'replace' | 'add'): Promise<void> {
  const { copies, texts } = output;
  const at = (file: string): string => join(directory, file);
  const inPlace = new Set([...copies].filter(([file, source]) => source === at(file)).map(([file]) => file));
  const incoming = [...copies.keys(), ...texts.keys()].filter((file) => !inPlace.has(file));
  const earlier = readLedger(directory);
  // Version 0.1 listed the modules of `tune` here, and an app may import one.
  const stays = (file: string): boolean => mode === 'add' || inPlace.has(file) || file.startsWith('tune/');
  const outgoing = [...earlier.keys()].filter((file) => !stays(file));
  const foreign = await foreignAmong(directory, new Set([...incoming, ...outgoing]), earlier);
  const inTheWay = incoming.filter((file) => foreign.has(file));
  for (const file of inTheWay) if (texts.has(file) || !earlier.has(file)) refuse(at(file));

  // Listed before they exist, so that the drafts and files that a killed run leaves behind are known to be ours.
  const listed: Ledger = new Map([...incoming.map((file): [string, string[]] => [file, []]), ...earlier]);
  try {
    await replaceFile(at(LEDGER_FILE), ledgerText(listed));
    const drafts = await writeDrafts(directory, incoming, output);
    const kept = [...earlier].filter(([file]) => stays(file));
    await writeFile(draftOf(at(LEDGER_FILE)), ledgerText(new Map([...kept, ...drafts])));
    for (const [file, digests = []] of drafts) listed.set(file, listed.get(file)?.concat(digests));
    await replaceFile(at(LEDGER_FILE), ledgerText(listed));

    // Nothing from here on needs room on the disk.
    for (const file of inTheWay) setAside(at(file));
    // An old report must not outlive its evidence. Where the evidence stays, its manifest is its only description.
    for (const file of outgoing)
      if (!foreign.has(file) && !(inPlace.size > 0 && drafts.has(file))) rmSync(at(file), { force: true });
    for (const file of [...incoming, LEDGER_FILE]) renameSync(draftOf(at(file)), at(file));
  } finally {
    for (const file of [...listed.keys(), LEDGER_FILE]) {
      rmSync(draftOf(at(file)), { force: true });
      removeEmptyFolders(directory, file);
    }
  }
}

/**
 * Writes all of an output or, on a full disk, none. `replace` also removes what earlier runs wrote; `add` keeps it.
 * A file of the user's is never lost: in a report's place it is refused, and in a picture's it is renamed.
 */
export function publish(directory: string, output: Output, mode: 'replace' | 'add'): Promise<void> {
  assertWritable(directory, []);
  return withLock(directory, () => publishLocked(directory, output, mode));
}
