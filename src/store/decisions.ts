import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { type Owner, ownerSchema } from '../model/evidence/owner.ts';
import { type Comparison, comparisonSchema } from '../model/result/comparison.ts';
import { slug } from '../model/slug.ts';
import { placesToRead, placeToWrite } from './places.ts';
import { replaceFile } from './replace-file.ts';
import { readStored, storedJson, unlessDamaged } from './stored-json.ts';

const decisionSchema = comparisonSchema.extend({ owner: ownerSchema.optional() });

// A decision lies among the baselines because it must outlive the output folder and be committed.
const plainName = (root: string, scene: string): string => join(root, 'decisions', slug(scene));

const holds = (name: string): boolean => existsSync(`${name}.json`);
const read = (name: string): z.infer<typeof decisionSchema> =>
  readStored(`${name}.json`, decisionSchema, 'Delete it, and run `shadowcheck compare` again.');

/** The owner's record, else another's for a scene of that name. Its `source` says whether it is of the same scene. */
export function readDecision(root: string, scene: string, owner: Owner): Comparison | null {
  const name = placesToRead(plainName(root, scene), owner).find(holds);
  return name ? read(name) : null;
}

/** Returns the path of the Markdown. */
export async function writeDecision(
  root: string,
  comparison: Comparison,
  owner: Owner,
  markdown: string,
): Promise<string> {
  const ownerAt = (name: string): Owner | undefined => unlessDamaged(() => read(name))?.owner;
  const name = placeToWrite(plainName(root, comparison.scene), owner, { holds, ownerAt });
  await replaceFile(`${name}.json`, storedJson({ ...comparison, owner }));
  await replaceFile(`${name}.md`, markdown);
  return `${name}.md`;
}
