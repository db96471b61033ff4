import { REVISION, TSL } from 'three/webgpu';
import type { TopologyPlan } from '../../model/config/plan.ts';
import { topologyObstacle } from '../../model/config/renderers.ts';
import { intercept } from '../runtime/intercept.ts';
import { PageProblem } from '../runtime/page-problem.ts';
import { probeHost, type Stage } from '../stage/stage.ts';
import { threeRevision } from '../three/internals.ts';
import { applyTopology } from './registry.ts';
import type { AppliedTopology } from './topology.ts';

interface Builder {
  stack: unknown;
  addStack(): unknown;
  removeStack(): unknown;
  setActiveStack(stack: unknown): void;
  removeActiveStack(stack: unknown): void;
}

/** TSL adds statements to a stack that each copy of three keeps for itself. Ours follows the app's builders. */
function followStacks(backend: { createNodeBuilder(): Builder }): void {
  const stacks: unknown[] = [];
  const follow = <Result>(result: Result, change: () => unknown): Result => {
    change();
    TSL.setCurrentStack((stacks.at(-1) ?? null) as never);
    return result;
  };
  intercept(backend, 'createNodeBuilder', (original, args) => {
    const builder = original(...args);
    intercept(builder, 'addStack', (add) => follow(add(), () => stacks.push(builder.stack)));
    intercept(builder, 'setActiveStack', (set, [stack]) => follow(set(stack), () => stacks.push(stack)));
    intercept(builder, 'removeStack', (remove) => follow(remove(), () => stacks.pop()));
    intercept(builder, 'removeActiveStack', (remove, [stack]) => follow(remove(stack), () => stacks.pop()));
    return builder;
  });
}

/** Gives a running app's own sun a topology. This module is bundled with a second copy of three. */
export async function attachTopology(
  { renderer, scene, camera, log }: Stage,
  plan: TopologyPlan,
): Promise<AppliedTopology> {
  const revision = threeRevision();
  const obstacle = topologyObstacle(plan.kind, probeHost().probeOf(renderer).kind, revision);
  if (obstacle) throw new PageProblem('unsupported', obstacle);
  if (plan.kind !== 'single' && revision !== Number.parseInt(REVISION, 10)) {
    const hint = `Run shadowcheck in the app's project, or run \`npm install three@0.${revision}\` here.`;
    throw new PageProblem('unsupported', `The app uses three r${revision}, and r${REVISION} is installed.`, hint);
  }
  if (plan.kind !== 'single') followStacks(renderer.backend as never);
  return applyTopology({ renderer, built: { scene, camera }, plan, log });
}
