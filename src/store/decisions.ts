import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Comparison, comparisonSchema } from '../model/result/comparison.ts';
import { slug } from '../model/slug.ts';
import { replaceFile } from './replace-file.ts';
import { readStored, storedJson } from './stored-json.ts';

// A decision lies among the baselines because it must outlive the output folder and be committed.
const recordPath = (root: string, scene: string, extension: string): string =>
  join(root, 'decisions', `${slug(scene)}.${extension}`);

export function readDecision(root: string, scene: string): Comparison | null {
  const path = recordPath(root, scene, 'json');
  return existsSync(path)
    ? readStored(path, comparisonSchema, 'Delete it, and run `shadowcheck compare` again.')
    : null;
}

/** Returns the path of the Markdown. */
export async function writeDecision(root: string, comparison: Comparison, markdown: string): Promise<string> {
  const path = recordPath(root, comparison.scene, 'md');
  await replaceFile(recordPath(root, comparison.scene, 'json'), storedJson(comparison));
  await replaceFile(path, markdown);
  return path;
}
