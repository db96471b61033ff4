import type { ArrayCamera, Camera, LightShadow, Scene } from 'three/webgpu';
import { timeline } from '../runtime/records.ts';
import type { ShadowLight } from '../three/internals.ts';
import { clipDepthRange } from '../three/projection.ts';
import { shadowLightsOf } from '../three/scene-graph.ts';
import { callEnded, type MapView, type RenderCall } from './render-calls.ts';

/** A shadow view as it was last drawn, which is what its texels mean however the light has moved since. */
export interface DrawnMap extends MapView {
  shadow?: LightShadow;
  serial: number;
}

/** A cache that draws strips makes a new view each time; the oldest say least about it. */
const MAX_MAPS = 64;

/** By the light's shadow: the maps of one that has been replaced are never read again. */
const drawn = new WeakMap<LightShadow, Map<string, DrawnMap>>();

export function mapViewOf(camera: Camera, place: string, width: number, height: number): MapView {
  const m = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).toArray();
  for (let z = 2; z < 16; z += 4) {
    if (camera.reversedDepth) m[z] = m[z + 1] - m[z];
    else if (clipDepthRange(camera) === 2) m[z] = (m[z] + m[z + 1]) / 2;
  }
  return { camera, place, worldToClip: m, width, height, layersMask: camera.layers.mask };
}

function viewsOf({ views, passes, camera }: RenderCall): MapView[] {
  const pass = passes.findLast(({ attachments }) => attachments.some(({ isDepth }) => isDepth));
  if (views || !pass) return views ?? [];
  const { layer } = pass.attachments[pass.attachments.length - 1];
  const [x, y, width, height] = pass.viewport;
  return ((camera as ArrayCamera).cameras ?? [camera]).map((each) =>
    mapViewOf(each, `${layer} ${x} ${y}`, width, height),
  );
}

/** A map drawn outside any node's update can only be matched to a light if the scene has just one. */
export function lightOfCall(call: RenderCall, scene: Scene): ShadowLight | undefined {
  if (call.light) return call.light;
  const lights = shadowLightsOf(scene);
  return lights.length === 1 ? lights[0] : lights.find(({ shadow }) => shadow.camera === call.camera);
}

export function watchDrawnMaps(sceneOf: () => Scene): void {
  callEnded.listen((call) => {
    const light = call.role === 'shadow' && lightOfCall(call, sceneOf());
    if (!light) return;
    const maps = drawn.get(light.shadow) ?? new Map<string, DrawnMap>();
    drawn.set(light.shadow, maps);
    for (const view of viewsOf(call))
      maps.set(`${view.camera.id} ${view.place}`, { ...view, shadow: call.shadow, serial: timeline.serial });
    for (const key of [...maps.keys()].slice(0, -MAX_MAPS)) maps.delete(key);
  });
}

export const drawnMapsOf = (light: ShadowLight): DrawnMap[] => [...(drawn.get(light.shadow)?.values() ?? [])];
