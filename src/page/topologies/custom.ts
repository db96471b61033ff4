import { PageProblem } from '../runtime/page-problem.ts';
import { findDirectionalSun, forgetBuiltShadow, type KindContext, type NodeShadow } from './sun-rig.ts';
import type { AppliedTopology } from './topology.ts';

/** The user's module attaches a node to the sun as it was authored. It may return hooks of its own. */
export async function applyCustom(context: KindContext): Promise<AppliedTopology> {
  const { renderer, built, plan, attachCustom } = context;
  if (typeof attachCustom !== 'function') {
    throw new PageProblem(
      'scene',
      "The custom topology's module has no function as its default export.",
      'export default ({ light }) => { light.shadow.shadowNode = new MyShadowNode(light); }',
    );
  }
  const light = findDirectionalSun(context);
  forgetBuiltShadow(context, light);
  const { shadow } = light;
  if (plan.mapSize !== undefined) shadow.mapSize.setScalar(plan.mapSize);
  shadow.radius = plan.radius ?? shadow.radius;
  shadow.bias = plan.bias ?? shadow.bias;
  shadow.normalBias = plan.normalBias ?? shadow.normalBias;

  const { scene, camera } = built;
  const returned = await attachCustom({ renderer, scene, camera, light, options: plan.options ?? {} });
  const hooks = returned as AppliedTopology | undefined;
  return {
    beforeRender: (viewCamera) => hooks?.beforeRender?.(viewCamera),
    dispose() {
      if (hooks?.dispose) hooks.dispose();
      else (shadow as NodeShadow).shadowNode?.dispose();
    },
  };
}
