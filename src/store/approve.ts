import { readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { AdapterType } from '../model/config/plan.ts';
import { type BaselineRecord, baselineRecordSchema } from '../model/evidence/baseline.ts';
import type { Environment } from '../model/evidence/case.ts';
import { caseFolder } from '../model/evidence/manifest.ts';
import { mayRead, type Owner } from '../model/evidence/owner.ts';
import { deviceFolder, holdsRecord, RECORD_FILE, readRecord } from './baselines.ts';
import { removeEmptyFolders } from './folders.ts';
import { readInput } from './input-file.ts';
import { placesToRead, placeToWrite } from './places.ts';
import { readPng } from './png.ts';
import { replaceFile } from './replace-file.ts';
import { replaceRecord } from './replace-record.ts';
import { unlessDamaged } from './stored-json.ts';
import { editAtomically } from './swap.ts';

/** What one case of a run adds to the baselines. What it lacks, such as pictures, stays as it was approved before. */
export interface Approval {
  record: BaselineRecord & { owner: Owner };
  environment: Environment;
  /** Where the record's pictures are now. */
  evidenceDirectory: string;
}

/** An adapter type's baselines. Records are read in the `live` set, whose paths an error may name. */
interface Sets {
  live: string;
  copy: string;
}

const soundRecord = (folder: string): BaselineRecord | undefined =>
  holdsRecord(folder) ? unlessDamaged(() => readRecord(folder)) : undefined;

function removeFiles(folder: string, files: string[] = []): void {
  for (const file of files) rmSync(join(folder, file), { force: true });
}

/** A link within the set leads out of the copy, so here too each file is replaced whole, and removed only at the end. */
async function writeApproval(
  { live, copy }: Sets,
  { record, environment, evidenceDirectory }: Approval,
): Promise<void> {
  const plain = join(deviceFolder(environment), caseFolder(record, record.revision, environment.renderer));
  const holds = (name: string): boolean => holdsRecord(join(live, name));
  const ownerAt = (name: string): Owner | undefined => soundRecord(join(live, name))?.owner;
  const place = placeToWrite(plain, record.owner, { holds, ownerAt });
  const earlierPlace = placesToRead(plain, record.owner).find(holds) ?? place;
  const earlier = mayRead(record.owner, ownerAt(earlierPlace)) ? soundRecord(join(live, earlierPlace)) : undefined;

  const folder = join(copy, place);
  const pictures = record.pictures ?? earlier?.pictures;
  const from = record.pictures ? evidenceDirectory : join(live, earlierPlace);
  if (record.pictures || earlierPlace !== place) {
    for (const file of pictures?.files ?? []) await replaceFile(join(folder, file), readInput(join(from, file)));
  }
  const measurements = { ...earlier?.measurements, ...record.measurements };
  await replaceRecord(
    join(folder, RECORD_FILE),
    { ...record, pictures, measurements },
    Object.keys(baselineRecordSchema.shape),
  );
  removeFiles(
    folder,
    earlier?.pictures?.files.filter((file) => !pictures?.files.includes(file)),
  );
}

function prune(copy: string, isOrphan: (record: BaselineRecord) => boolean): BaselineRecord[] {
  const records = readdirSync(copy, { recursive: true, encoding: 'utf8' }).filter(
    (file) => basename(file) === RECORD_FILE,
  );
  return records.flatMap((file) => {
    const folder = join(copy, dirname(file));
    const record = soundRecord(folder);
    if (!record || !isOrphan(record)) return [];
    removeFiles(folder, [RECORD_FILE, ...(record.pictures?.files ?? [])]);
    removeEmptyFolders(copy, file);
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
  // Decoding refuses a picture that was cut short on its way here.
  for (const { record, evidenceDirectory } of approvals)
    for (const file of record.pictures?.files ?? []) readPng(join(evidenceDirectory, file));
  const live = join(root, type);
  return editAtomically(live, async (copy) => {
    for (const approval of approvals) await writeApproval({ live, copy }, approval);
    return isOrphan ? prune(copy, isOrphan) : [];
  });
}
