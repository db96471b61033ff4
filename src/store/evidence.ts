import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../model/errors.ts';
import type { CaseEvidence } from '../model/evidence/case.ts';
import { caseEvidenceSchema } from '../model/evidence/envelope.ts';
import { type Manifest, manifestSchema } from '../model/evidence/manifest.ts';
import { type Report, reportSchema } from '../model/result/report.ts';
import { fileNameSchema } from '../model/result/schemas.ts';
import { shownPath } from './input-file.ts';
import { ownCommand } from './own-command.ts';
import { storedEvidence } from './privacy/redact.ts';
import { isSampleFile } from './samples.ts';
import { readStored, storedJson } from './stored-json.ts';

export const MANIFEST_FILE = 'run.json';
export const REPORT_FILE = 'report.json';
export const EVIDENCE_FILE = 'evidence.json';

const REMEDY = 'Run again.';

const storedEvidenceSchema = z.object({
  /** The fingerprint of the run, so that a case copied in from another is noticed. */
  run: z.string(),
  /** The pictures and logs that capture wrote beside this file. */
  files: z.array(fileNameSchema),
  evidence: caseEvidenceSchema,
});
export type StoredEvidence = z.infer<typeof storedEvidenceSchema>;

/** A page can measure what JSON cannot hold, such as NaN. That must end as its own case's result. */
function readable(evidence: CaseEvidence): CaseEvidence {
  const issue = caseEvidenceSchema.safeParse(evidence).error?.issues[0];
  if (!issue) return evidence;
  const message = `The scene gave a value that cannot be judged (${z.core.toDotPath(issue.path)}: ${issue.message}).`;
  const hint = 'Look for a position, size or scale that is NaN or infinite.';
  const problems = [...evidence.problems, { kind: 'crash', message, hint } as const];
  return { plan: evidence.plan, environment: null, notes: [], setup: {}, problems, parts: {} };
}

/** Completes a folder into which capture, and nothing else, has written. */
export function writeEvidence(directory: string, run: string, evidence: CaseEvidence): void {
  const files = readdirSync(directory).filter((file) => file !== EVIDENCE_FILE && !isSampleFile(file));
  const stored: StoredEvidence = { run, files, evidence: readable(storedEvidence(evidence)) };
  writeFileSync(join(directory, EVIDENCE_FILE), storedJson(stored, 0));
}

/** The evidence of one case of a run; null where the folder lacks it, or any file that belongs to it. */
export function readEvidence(directory: string, run: string): StoredEvidence | null {
  const path = join(directory, EVIDENCE_FILE);
  if (!existsSync(path)) return null;
  const stored = readStored(path, storedEvidenceSchema, REMEDY);
  return stored.run === run && stored.files.every((file) => existsSync(join(directory, file))) ? stored : null;
}

export interface RunFolder {
  directory: string;
  name: string;
  manifest: Manifest;
}

export const holdsRun = (directory: string): boolean => existsSync(join(directory, MANIFEST_FILE));

export const readRunFolder = (directory: string): RunFolder => ({
  directory,
  name: shownPath(directory),
  manifest: readStored(join(directory, MANIFEST_FILE), manifestSchema, REMEDY),
});

export const readReport = (directory: string): Report => readStored(join(directory, REPORT_FILE), reportSchema, REMEDY);

const runsUnder = (directory: string): RunFolder[] =>
  readdirSync(directory)
    .sort()
    .map((name) => join(directory, name))
    .filter(holdsRun)
    .map(readRunFolder);

/** Shards captured into a folder's subfolders must not hide behind an older run, or an older merge, in the folder. */
function assertNoLaterShards({ directory, name, manifest: own }: RunFolder): void {
  const shards = runsUnder(directory).filter(({ manifest }) => manifest.shards.count > 1);
  const later = shards.filter(({ manifest }) => manifest.capturedAt > own.capturedAt);
  // A merge has the fingerprint of its shards, and the time of the first.
  const mergedHere =
    later.length < shards.length && later.every(({ manifest }) => manifest.fingerprint === own.fingerprint);
  if (later.length === 0 || mergedHere) return;
  const names = shards.map((shard) => shard.name).join(' ');
  throw new UsageError(
    `${name} holds a run, and later shards in its subfolders. To merge those: ${ownCommand('report')} ${names}`,
  );
}

/** The run in a folder or else those in its subfolders, which is how CI services unpack several artifacts. */
export function findRunFolders(directory: string): RunFolder[] {
  if (!existsSync(directory)) return [];
  if (!statSync(directory).isDirectory()) {
    throw new UsageError(
      `${shownPath(directory)} is a file. Give the folder that holds ${MANIFEST_FILE}; unpack an archive first.`,
    );
  }
  if (!holdsRun(directory)) return runsUnder(directory);
  const folder = readRunFolder(directory);
  assertNoLaterShards(folder);
  return [folder];
}
