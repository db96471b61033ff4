import type { TopologyPlan } from '../../../model/config/plan.ts';
import { areShadowsHeld, asHarnessWork, callBegun } from '../../renderer/render-calls.ts';
import type { Stage } from '../../stage/stage.ts';
import type { AppliedTopology } from '../../topologies/topology.ts';

export type AttachTopology = (stage: Stage, plan: TopologyPlan) => Promise<AppliedTopology>;

/** An app moves its camera and its sun in its own loop, so the topology is fitted as each of its renders begins. */
export async function withTopology(stage: Stage, plan: TopologyPlan, attach: AttachTopology): Promise<Stage> {
  const topology = await attach(stage, plan);
  callBegun.listen(({ role, scene, camera }) => {
    if (role === 'picture' && scene === stage.scene && camera === stage.camera && !areShadowsHeld())
      asHarnessWork(() => topology.beforeRender?.(camera));
  });
  return stage;
}
