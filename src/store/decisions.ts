import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { type Owner, ownerSchema } from '../model/evidence/owner.ts';
import { type Comparison, comparisonSchema } from '../model/result/comparison.ts';
import { slug } from '../model/slug.ts';
import { readText } from './input-file.ts';
import { placesToRead, placeToWrite } from './places.ts';
import { replaceFile } from './replace-file.ts';
import { replaceRecord } from './replace-record.ts';
import { readStored, unlessDamaged } from './stored-json.ts';

const decisionSchema = comparisonSchema.extend({ owner: ownerSchema.optional() });
type Decision = z.infer<typeof decisionSchema>;

// A decision lies among the baselines because it must outlive the output folder and be committed.
const plainName = (root: string, scene: string): string => join(root, 'decisions', slug(scene));

const holds = (name: string): boolean => existsSync(`${name}.json`);
const read = (name: string): Decision =>
  readStored(`${name}.json`, decisionSchema, 'Delete it, and run `shadowcheck compare` again.');

/** The owner's record, else another's for a scene of that name. Its `source` says whether it is of the same scene. */
export function readDecision(root: string, scene: string, owner: Owner): Comparison | null {
  const name = placesToRead(plainName(root, scene), owner).find(holds);
  return name ? read(name) : null;
}

/** Puts `fresh` in place of what we wrote before. Where that has been edited, all of the old text stays below. */
function rewritten(text: string, written: string | undefined, fresh: string): string {
  const inFile = (ours: string): string => (text.includes('\r\n') ? ours.replaceAll('\n', '\r\n') : ours);
  const old = written && inFile(written.trimEnd());
  if (old && text.includes(old)) return text.replace(old, () => inFile(fresh.trimEnd()));
  return text.trim() ? inFile(`${fresh}\n---\n\n## Earlier text of this record\n\n`) + text : fresh;
}

/** Returns the path of the Markdown, to which users add their own reasons. */
export async function writeDecision(
  root: string,
  comparison: Comparison,
  owner: Owner,
  markdownOf: (comparison: Comparison) => string,
): Promise<string> {
  const recordAt = (name: string): Decision | undefined => unlessDamaged(() => read(name));
  const ownerAt = (name: string): Owner | undefined => recordAt(name)?.owner;
  const name = placeToWrite(plainName(root, comparison.scene), owner, { holds, ownerAt });
  const [path, earlier] = [`${name}.md`, recordAt(name)];
  const text = existsSync(path) ? readText(path) : '';
  await replaceFile(path, rewritten(text, earlier && markdownOf(earlier), markdownOf(comparison)));
  await replaceRecord(`${name}.json`, { ...comparison, owner }, Object.keys(decisionSchema.shape));
  return path;
}
