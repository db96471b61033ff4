import { authoredQuantity } from '../../model/result/quantity.ts';
import { ClipmapShadowNode } from '../../shadows/index.ts';
import { requireDepthOnly } from './depth-only.ts';
import { fixedDistance } from './shadow-distance.ts';
import { type KindContext, type NodeShadow, planned, takeOverSun } from './sun-rig.ts';
import type { AppliedTopology } from './topology.ts';

/** The cached clipmap of `shadowcheck/shadows`, which fits and biases itself. */
export function applyClipmap(context: KindContext): AppliedTopology {
  const { plan, log } = context;
  requireDepthOnly(context, 'The clipmap');
  const sun = takeOverSun(context);
  sun.shadow.normalBias = plan.normalBias ?? 0;
  const node = new ClipmapShadowNode(sun, {
    distance: fixedDistance(context, sun),
    mapSize: planned(context, 'mapSize', 1024, 'the size of a cascade of `csm`'),
    levels: plan.levels,
    ...plan.options,
  });
  (sun.shadow as NodeShadow).shadowNode = node;
  const source = plan.levels === undefined ? "the node's default for this distance" : 'the config';
  log.numbers['topology.levels'] = authoredQuantity(node.settings.levels, 'levels', source);
  return { dispose: () => node.dispose() };
}
