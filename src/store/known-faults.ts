import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../model/evidence/case.ts';
import { caseFolder, type PlannedCase } from '../model/evidence/manifest.ts';
import { mayRead, type Owner, ownerSchema } from '../model/evidence/owner.ts';
import { type KnownFault, knownFaultSchema } from '../model/result/known-fault.ts';
import { placesToRead, placeToWrite } from './places.ts';
import { replaceRecord } from './replace-record.ts';
import { readStored, storedJson, unlessDamaged } from './stored-json.ts';

const recordSchema = z.object({ owner: ownerSchema, faults: z.array(knownFaultSchema) });

/** A case, whose it is, and where it ran. Every adapter shares its known faults. */
export interface KnownFaultsOwner {
  planned: PlannedCase;
  owner: Owner;
  environment: Environment;
}

const plainName = (root: string, { planned, environment }: KnownFaultsOwner, revision?: string): string =>
  join(root, 'known-faults', caseFolder(planned.plan, revision, environment.renderer));

const holds = (name: string): boolean => existsSync(`${name}.json`);
const read = (name: string): z.infer<typeof recordSchema> =>
  readStored(
    `${name}.json`,
    recordSchema,
    'Mend it, or record the faults again with `shadowcheck approve --known-faults`.',
  );

/** A revision with no record of its own is held against the plain one. */
export function readKnownFaults(root: string, of: KnownFaultsOwner): KnownFault[] {
  const name = [of.planned.revision, undefined]
    .flatMap((revision) => placesToRead(plainName(root, of, revision), of.owner))
    .find((place) => holds(place) && mayRead(of.owner, read(place).owner));
  return name ? read(name).faults : [];
}

/** One fault a line, so that a diff shows each and branches merge. */
function linesOf(record: object): string {
  const fields = Object.entries(JSON.parse(storedJson(record))).map(([key, value]) => {
    const text = Array.isArray(value)
      ? `[${value.map((item) => `\n    ${JSON.stringify(item)}`).join(',')}\n  ]`
      : JSON.stringify(value);
    return `  ${JSON.stringify(key)}: ${text}`;
  });
  return `{\n${fields.join(',\n')}\n}\n`;
}

/** Replaces a case's known faults with what `edit` makes of them. Returns those before and after. */
export async function editKnownFaults(
  root: string,
  of: KnownFaultsOwner,
  edit: (earlier: KnownFault[]) => KnownFault[],
): Promise<[before: KnownFault[], after: KnownFault[]]> {
  const ownerAt = (name: string): Owner | undefined => unlessDamaged(() => read(name))?.owner ?? of.owner;
  const name = placeToWrite(plainName(root, of, of.planned.revision), of.owner, { holds, ownerAt });
  const before = unlessDamaged(() => readKnownFaults(root, of)) ?? [];
  const faults = edit(before);
  if (faults.length + before.length > 0 || holds(name))
    await replaceRecord(`${name}.json`, { owner: of.owner, faults }, Object.keys(recordSchema.shape), linesOf);
  return [before, faults];
}
