import { sep } from 'node:path';
import type { CasePlan } from '../model/plan.ts';
import { SOURCE_ROOT } from './bundle/packages.ts';
import { bundleScene } from './bundle/scene-bundle.ts';

/** The user's own files that a case is built from. While the scene does not compile, only its entry points are known. */
export async function watchedFiles(plan: CasePlan): Promise<string[]> {
  const { source, topologyPlan } = plan;
  if (source.kind === 'url') return [];
  const bundle = await bundleScene(plan, source).catch(() => null);
  const isOwn = (file: string): boolean =>
    !file.startsWith(SOURCE_ROOT + sep) && !file.split(sep).includes('node_modules');
  const found = [...(bundle?.inputs ?? []), ...(bundle?.assets ?? [])].filter(isOwn);
  return [...new Set([source.path, topologyPlan.module ?? [], found].flat())];
}
