import type { TopologyKind } from '../../model/config/plan.ts';
import { PageProblem } from '../runtime/page-problem.ts';
import { probeHost } from '../stage/stage.ts';
import { applyAsAuthored } from './as-authored.ts';
import { applyCascadeAtlas } from './cascade-atlas.ts';
import { applyClipmap } from './clipmap.ts';
import { applyCsmAddon } from './csm-addon.ts';
import { applyCsmNode } from './csm-node.ts';
import { applyCustom } from './custom.ts';
import { isClassic, selectFilter } from './filter.ts';
import { applyFollow } from './follow.ts';
import { applySingle } from './single.ts';
import { applySun } from './sun.ts';
import type { KindContext } from './sun-rig.ts';
import { applyTile } from './tile.ts';
import type { AppliedTopology, TopologyContext } from './topology.ts';

type ApplyKind = (context: KindContext) => AppliedTopology | Promise<AppliedTopology>;

const KINDS: Record<TopologyKind, ApplyKind> = {
  'as-authored': applyAsAuthored,
  single: applySingle,
  follow: applyFollow,
  csm: (context) => (isClassic(context.renderer) ? applyCsmAddon : applyCsmNode)(context),
  tile: applyTile,
  sun: applySun,
  clipmap: applyClipmap,
  'cascade-atlas': applyCascadeAtlas,
  custom: applyCustom,
};

/** Selects the plan's filter and sets up its topology. Call it before the scene's first render. */
export async function applyTopology(context: TopologyContext): Promise<AppliedTopology> {
  const { renderer, plan } = context;
  const largest = probeHost().probeOf(renderer).describeAdapter().limits.maxTextureDimension2D;
  if (plan.mapSize !== undefined && plan.mapSize > largest) {
    throw new PageProblem('scene', `The map size ${plan.mapSize} is over this device's limit of ${largest} texels.`);
  }
  return KINDS[plan.kind]({ ...context, filter: selectFilter(renderer, plan.filter) });
}
