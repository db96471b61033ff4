import { createHash, scryptSync } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { servedContent } from '../../capture/app/served-content.ts';
import { sourceFiles } from '../../capture/source-files.ts';
import type { Manifest } from '../../model/evidence/manifest.ts';

const digest = (data: string | Buffer): string => createHash('sha256').update(data).digest('hex');

/** Fields that hold absolute paths, which differ between the machines of one run. */
const LOCAL_FIELDS = ['path', 'module', 'cwd', 'threePath', 'storageState'];

/** The same for every shard of one run: it covers the plan, the gates, the scenes' files, their three and what apps serve. */
export async function runFingerprint({ command, shadowcheck, cases, gates }: Manifest): Promise<string> {
  const plans = cases.map(({ plan }) => plan);
  const entries = new Map(
    plans.map((plan) => [JSON.stringify([plan.source, plan.topologyPlan.module, plan.threePath]), plan]),
  );
  const files = new Set<string>();
  for (const plan of entries.values()) for (const file of await sourceFiles(plan)) files.add(file);
  const contents = [...files]
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => digest(readFileSync(file)));
  for (const plan of entries.values())
    if (plan.source.kind === 'url')
      for await (const content of servedContent(plan, plan.source)) contents.push(digest(content));
  const portable = (key: string, value: unknown): unknown =>
    LOCAL_FIELDS.includes(key) && typeof value === 'string' ? undefined : value;
  const identity = JSON.stringify([command, shadowcheck, plans, gates, [...new Set(contents)].sort()], portable);
  // A plan may hold a password, which a fast hash would let anyone with the report guess.
  return scryptSync(identity, 'shadowcheck', 32).toString('hex');
}
