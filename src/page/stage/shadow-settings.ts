import type { Scene } from 'three/webgpu';
import { callBegun, drawsWorld, type RenderCall } from '../renderer/render-calls.ts';
import { shadowLightsOf } from '../three/scene-graph.ts';

export type ApplyShadowSettings = (context: Pick<RenderCall, 'renderer' | 'scene' | 'camera'>) => void;

/** Calls a module of `tune` as its user would: before a scene is first drawn with a light that casts. */
export function applyBeforeFirstRender(apply: ApplyShadowSettings): void {
  const done = new WeakSet<Scene>();
  callBegun.listen((call) => {
    const { renderer, scene, camera, role } = call;
    if (role !== 'picture' || !drawsWorld(call) || done.has(scene) || shadowLightsOf(scene).length === 0) return;
    done.add(scene);
    apply({ renderer, scene, camera });
  });
}
