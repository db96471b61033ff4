import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { fileNameSchema } from '../model/result/schemas.ts';
import { readStored, storedJson } from './stored-json.ts';

export const LEDGER_FILE = 'shadowcheck-files.json';

/**
 * Every file that we wrote in an output folder, with the digests that it may have: two while it is being replaced.
 * Version 0.1 listed names alone.
 */
export type Ledger = Map<string, string[] | undefined>;

const staysInside = (file: string): boolean => file.split('/').every((part) => fileNameSchema.safeParse(part).success);
const ledgerSchema = z.object({
  files: z.array(z.string().refine(staysInside, 'expected a path inside the folder')),
  sha256: z.record(z.string(), z.array(z.string())).optional(),
});

/** These say themselves that they are ours, and a damaged one is repaired by running again. */
const SELF_DESCRIBING = ['run.json', 'report.json'];

/** How a report begins, for where no digest can tell. */
const OPENINGS = new Map([
  ['run.json', /^\{\s*"schemaVersion": ?\d+,\s*"command"/],
  ['report.json', /^\{\s*"schemaVersion": ?\d+,\s*"verdict"/],
  ['audit.json', /^\{\s*"schemaVersion"/],
  ['decision.json', /^\{\s*"schemaVersion"/],
  ['index.html', /<title>.* · shadowcheck<\/title>/],
  ['junit.xml', /<testsuite name="shadowcheck"/],
  ['summary.md', /^## .* shadowcheck: /],
  ['audit.md', /^# Audit: (pass|fail)/],
  ['decision.md', /^# Shadow topology for /],
]);

export const digestOf = (data: string | Buffer): string => createHash('sha256').update(data).digest('hex');

export function readLedger(directory: string): Ledger {
  const path = join(directory, LEDGER_FILE);
  if (!existsSync(path)) return new Map();
  const { files, sha256 } = readStored(path, ledgerSchema, 'Empty the folder, or use another --out.');
  const digests = new Map(Object.entries(sha256 ?? {}));
  return new Map(files.map((file) => [file, digests.get(file)]));
}

export const ledgerText = (ledger: Ledger): string =>
  storedJson({ files: [...ledger.keys()].sort(), sha256: Object.fromEntries(ledger) });

/** Whether something lies at `file` that is not as we wrote it. */
export function isForeign(directory: string, file: string, ledger: Ledger): boolean {
  const path = join(directory, file);
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (!entry) return false;
  if (!entry.isFile() || !ledger.has(file)) return true;
  const [digests, bytes] = [ledger.get(file), readFileSync(path)];
  if (digests && !SELF_DESCRIBING.includes(file)) return !digests.includes(digestOf(bytes));
  return !digests?.includes(digestOf(bytes)) && OPENINGS.get(file)?.test(bytes.toString()) === false;
}
