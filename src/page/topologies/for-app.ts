import { REVISION } from 'three/webgpu';
import { kindsWith, type TopologyPlan } from '../../model/config/plan.ts';
import { topologyObstacle } from '../../model/config/renderers.ts';
import { PageProblem } from '../runtime/page-problem.ts';
import { probeHost, type Stage } from '../stage/stage.ts';
import { threeRevision } from '../three/internals.ts';
import { isClassic } from './filter.ts';
import { applyTopology } from './registry.ts';
import type { AppliedTopology } from './topology.ts';
import { followStacks } from './tsl-stacks.ts';

/** Gives a running app's own sun a topology. This module is bundled with a second copy of three. */
export async function attachTopology(
  { renderer, scene, camera, log }: Stage,
  plan: TopologyPlan,
): Promise<AppliedTopology> {
  const revision = threeRevision();
  const obstacle = topologyObstacle(plan.kind, probeHost().probeOf(renderer).kind, revision);
  if (obstacle) throw new PageProblem('unsupported', obstacle);
  const bringsShaders = !kindsWith('plain').includes(plan.kind);
  if (bringsShaders && revision !== Number.parseInt(REVISION, 10)) {
    const hint = `Run shadowcheck in the app's project, or run \`npm install three@0.${revision}\` here.`;
    throw new PageProblem('unsupported', `The app uses three r${revision}, and r${REVISION} is installed.`, hint);
  }
  if (bringsShaders && !isClassic(renderer)) followStacks(renderer.backend as never);
  return applyTopology({ renderer, built: { scene, camera }, plan, log });
}
