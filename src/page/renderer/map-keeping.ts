import type { Scene, WebGPURenderer } from 'three/webgpu';
import { timeline } from '../runtime/records.ts';
import { customMapsOf } from '../three/custom-maps.ts';
import { areMapsFrozen, type ShadowLight } from '../three/internals.ts';
import { shadowLightsOf } from '../three/scene-graph.ts';
import { drawnMapsOf } from './drawn-maps.ts';
import { builtShadowNode } from './shadow-terms.ts';

const mayCache = (light: ShadowLight): boolean =>
  !light.shadow.autoUpdate || 'describeShadow' in (builtShadowNode(light) ?? {}) || customMapsOf(light).length > 0;

/** After a frame: whether it kept a map of an earlier one, and whether it did or a later one may. */
export function mapKeeping(scene: Scene, renderer: WebGPURenderer): { isKept: boolean; isCached: boolean } {
  const lights = shadowLightsOf(scene);
  const isKept = lights.some((light) => drawnMapsOf(light).some(({ serial }) => serial < timeline.serial - 1));
  return { isKept, isCached: isKept || lights.some(mayCache) || areMapsFrozen(renderer) };
}
