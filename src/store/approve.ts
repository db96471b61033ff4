import { readdirSync, rmdirSync, rmSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { AdapterType } from '../model/config/plan.ts';
import { UsageError } from '../model/errors.ts';
import type { BaselineRecord } from '../model/evidence/baseline.ts';
import type { Environment } from '../model/evidence/case.ts';
import { caseFolder } from '../model/evidence/manifest.ts';
import { deviceFolder, holdsRecord, RECORD_FILE, readRecord } from './baselines.ts';
import { readInput } from './input-file.ts';
import { readPng } from './png.ts';
import { NewerFormatError, storedJson } from './stored-json.ts';
import { editAtomically } from './swap.ts';

/** What one case of a run adds to the baselines. What it lacks, such as pictures, stays as it was approved before. */
export interface Approval {
  record: BaselineRecord;
  environment: Environment;
  /** Where the record's pictures are now. */
  evidenceDirectory: string;
}

/** An adapter type's baselines. Records are read in the `live` set, whose paths an error may name. */
interface Sets {
  live: string;
  copy: string;
}

/** Approving is how a damaged record is repaired, so here it counts as absent. */
function soundRecord(folder: string): BaselineRecord | undefined {
  try {
    return holdsRecord(folder) ? readRecord(folder) : undefined;
  } catch (error) {
    if (error instanceof NewerFormatError || !(error instanceof UsageError)) throw error;
    return undefined;
  }
}

function removeFiles(folder: string, files: string[] = []): void {
  for (const file of files) rmSync(join(folder, file), { force: true });
}

async function writeApproval(
  { live, copy }: Sets,
  { record, environment, evidenceDirectory }: Approval,
): Promise<void> {
  const name = join(deviceFolder(environment), caseFolder(record, record.revision));
  const folder = join(copy, name);
  const earlier = soundRecord(join(live, name));
  await mkdir(folder, { recursive: true });
  if (record.pictures) removeFiles(folder, earlier?.pictures?.files);
  for (const file of record.pictures?.files ?? []) {
    // Decoding refuses a picture that was cut short on its way here.
    readPng(join(evidenceDirectory, file));
    await writeFile(join(folder, file), readInput(join(evidenceDirectory, file)));
  }
  const measurements = { ...earlier?.measurements, ...record.measurements };
  await writeFile(
    join(folder, RECORD_FILE),
    storedJson({ ...record, pictures: record.pictures ?? earlier?.pictures, measurements }),
  );
}

function prune({ live, copy }: Sets, isOrphan: (record: BaselineRecord) => boolean): BaselineRecord[] {
  const records = readdirSync(copy, { recursive: true, encoding: 'utf8' }).filter(
    (file) => basename(file) === RECORD_FILE,
  );
  return records.flatMap((file) => {
    let folder = join(copy, dirname(file));
    const record = soundRecord(join(live, dirname(file)));
    if (!record || !isOrphan(record)) return [];
    removeFiles(folder, [RECORD_FILE, ...(record.pictures?.files ?? [])]);
    for (; folder !== copy && readdirSync(folder).length === 0; folder = dirname(folder)) rmdirSync(folder);
    return [record];
  });
}

/** Applies all of the approvals and the pruning, or none. Returns the records that were pruned. */
export function writeBaselines(
  root: string,
  type: AdapterType,
  approvals: Approval[],
  isOrphan?: (record: BaselineRecord) => boolean,
): Promise<BaselineRecord[]> {
  const live = join(root, type);
  return editAtomically(live, async (copy) => {
    for (const approval of approvals) await writeApproval({ live, copy }, approval);
    return isOrphan ? prune({ live, copy }, isOrphan) : [];
  });
}
