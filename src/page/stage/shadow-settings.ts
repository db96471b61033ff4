import type { Scene } from 'three/webgpu';
import { callBegun, drawsWorld, type RenderCall } from '../renderer/render-calls.ts';
import { shadowLightsOf } from '../three/scene-graph.ts';

export type ApplyShadowSettings = (context: Pick<RenderCall, 'renderer' | 'scene' | 'camera'>) => void;

/** Calls a module of `tune` as its user would: once the scene is built, and before it is drawn. */
export function applyBeforeFirstRender(apply: ApplyShadowSettings): void {
  const done = new WeakSet<Scene>();
  callBegun.listen((call) => {
    const { renderer, scene, camera, role } = call;
    if (role !== 'picture' || !drawsWorld(call) || done.has(scene) || shadowLightsOf(scene).length === 0) return;
    try {
      apply({ renderer, scene, camera });
      done.add(scene);
    } catch {
      // An app draws while its models load. If one never comes, the fault that its change would cure remains.
    }
  });
}
