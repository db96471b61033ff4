import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Baseline } from '../checks/check.ts';
import { type BaselineRecord, baselineRecordSchema, type Measurement } from '../model/evidence/baseline.ts';
import type { Environment } from '../model/evidence/case.ts';
import { caseFolder, type PlannedCase } from '../model/evidence/manifest.ts';
import { mayRead, type Owner } from '../model/evidence/owner.ts';
import { deviceName } from '../model/evidence/provenance.ts';
import { slug } from '../model/slug.ts';
import { placesToRead } from './places.ts';
import { readPng } from './png.ts';
import { readStored } from './stored-json.ts';
import { currentVersion } from './swap.ts';

export const RECORD_FILE = 'baseline.json';

/** Within an adapter type's folder. SwiftShader's is that folder itself; each other device has its own. */
export const deviceFolder = (environment: Environment): string =>
  deviceName(environment) === 'software' ? '' : slug(deviceName(environment));

export const readRecord = (folder: string): BaselineRecord =>
  readStored(join(folder, RECORD_FILE), baselineRecordSchema, 'Restore it from version control, or approve this run.');

export const holdsRecord = (folder: string): boolean => existsSync(join(folder, RECORD_FILE));

function deviceFolders(typeFolder: string, environment: Environment): string[] {
  if (environment.adapter.type === 'software') return [...new Set(['', deviceFolder(environment)])];
  return existsSync(typeFolder) ? readdirSync(typeFolder).sort() : [];
}

export interface Approvals {
  baseline: Baseline | null;
  /** From every device of this adapter type. */
  measurements: Measurement[];
}

/** What is approved for a case on its renderer. A revision with no baseline of its own is held against the plain one. */
export function readApprovals(
  root: string,
  { plan, revision }: PlannedCase,
  owner: Owner,
  environment: Environment,
): Approvals {
  const typeFolder = currentVersion(join(root, environment.adapter.type));
  const approvals: Approvals = { baseline: null, measurements: [] };
  for (const device of deviceFolders(typeFolder, environment)) {
    const folder = [revision, undefined]
      .map((each) => caseFolder(plan, each, environment.renderer))
      .flatMap((name) => placesToRead(join(typeFolder, device, name), owner))
      .find((place) => holdsRecord(place) && mayRead(owner, readRecord(place).owner));
    if (!folder) continue;
    const { pictures, measurements } = readRecord(folder);
    approvals.measurements.push(...Object.values(measurements));
    if (pictures && device === deviceFolder(environment)) {
      const { three, browser, cpu, files } = pictures;
      approvals.baseline = {
        environment: { three, browser, cpu },
        files,
        image: (file) => readPng(join(folder, file)),
      };
    }
  }
  return approvals;
}
