import type { ArrayCamera, Camera, LightShadow, Scene } from 'three/webgpu';
import { timeline } from '../runtime/records.ts';
import type { ShadowLight } from '../three/internals.ts';
import { shadowLightsOf } from '../three/scene-graph.ts';
import { callEnded, type RenderCall } from './render-calls.ts';

/** A shadow view as it was last drawn, which is what its texels mean however the light has moved since. */
export interface DrawnMap {
  camera: Camera;
  shadow?: LightShadow;
  /** With depth 0 nearest to the light, reversed or not. */
  worldToClip: number[];
  width: number;
  height: number;
  layersMask: number;
  serial: number;
}

/** A cache that draws strips makes a new view each time; the oldest say least about it. */
const MAX_MAPS = 64;

const drawn = new WeakMap<ShadowLight, Map<string, DrawnMap>>();

function worldToClipOf(camera: Camera): number[] {
  const m = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).toArray();
  if (camera.reversedDepth)
    for (let column = 0; column < 16; column += 4) m[column + 2] = m[column + 3] - m[column + 2];
  return m;
}

/** A map drawn outside any node's update can only be matched to a light if the scene has just one. */
export function lightOfCall(call: RenderCall, scene: Scene): ShadowLight | undefined {
  if (call.light) return call.light;
  const lights = shadowLightsOf(scene);
  return lights.length === 1 ? lights[0] : lights.find(({ shadow }) => shadow.camera === call.camera);
}

export function watchDrawnMaps(sceneOf: () => Scene): void {
  callEnded.listen((call) => {
    const pass = call.passes.findLast(({ attachments }) => attachments.some(({ isDepth }) => isDepth));
    const light = call.role === 'shadow' && pass ? lightOfCall(call, sceneOf()) : undefined;
    if (!light || !pass) return;
    const maps = drawn.get(light) ?? new Map<string, DrawnMap>();
    drawn.set(light, maps);
    const { layer } = pass.attachments[pass.attachments.length - 1];
    const [x, y, width, height] = pass.viewport;
    for (const camera of (call.camera as ArrayCamera).cameras ?? [call.camera]) {
      const map = {
        camera,
        shadow: call.shadow,
        width,
        height,
        layersMask: camera.layers.mask,
        serial: timeline.serial,
      };
      maps.set(`${camera.id} ${layer} ${x} ${y}`, { ...map, worldToClip: worldToClipOf(camera) });
    }
    for (const key of [...maps.keys()].slice(0, -MAX_MAPS)) maps.delete(key);
  });
}

export const drawnMapsOf = (light: ShadowLight): DrawnMap[] => [...(drawn.get(light)?.values() ?? [])];
