import { join } from 'node:path';
import type { CasePlan } from '../model/plan.ts';
import { isUsersFile, threeFolderFor } from './bundle/packages.ts';
import { bundleScene } from './bundle/scene-bundle.ts';

/** What a case is built from, as far as that is known without running it: the user's files, and three's manifest. */
export async function sourceFiles(plan: CasePlan): Promise<string[]> {
  const { source } = plan;
  if (source.kind === 'url') return [];
  const files = [source.path];
  // A scene that does not compile is for its capture to report.
  const bundle = await bundleScene(plan, source, (file) => files.push(file)).catch(() => null);
  const three = plan.threePath ?? threeFolderFor(source.path);
  return [
    ...[...files, ...(bundle?.assets ?? [])].filter(isUsersFile),
    ...(three ? [join(three, 'package.json')] : []),
  ];
}
