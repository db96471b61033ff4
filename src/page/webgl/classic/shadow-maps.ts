import type { Camera, LightShadow, Scene, Vector4, WebGPURenderer } from 'three/webgpu';
import { mapViewOf } from '../../renderer/drawn-maps.ts';
import { areShadowsHeld, beginCall, currentCall, type OpenCall, withShadowsHeld } from '../../renderer/render-calls.ts';
import { realNow } from '../../runtime/clock.ts';
import { intercept } from '../../runtime/intercept.ts';
import { leaderOf } from '../../three/cascade-lights.ts';
import { type ShadowLight, threeRevision } from '../../three/internals.ts';
import type { PassRecorder } from '../api/passes.ts';
import { noteLight } from './layouts.ts';

const VSM_SHADOW_MAP = 3;
const FIRST_REVISION_WITH_SHADOW_LAYERS = 187;

type FacedShadow = LightShadow & { getCamera?(face: number): Camera; getViewport(face: number): Vector4 | undefined };

const watched = new WeakSet<LightShadow>();
/** Of the camera whose picture the maps are being drawn for. */
let viewLayersMask = 1;

let exempt: ShadowLight | undefined;

/** The renderer can draw a map only on its way to a picture, so this holds that picture and every other map. */
export function holdingAllBut(light: ShadowLight, render: () => void): void {
  exempt = light;
  try {
    withShadowsHeld(render);
  } finally {
    exempt = undefined;
  }
}

/** three asks for a face's frustum when that face's camera is in place, and then draws its casters. */
function watchFaces(shadow: FacedShadow): void {
  watched.add(shadow);
  intercept(shadow, 'getFrustum', (original, args) => {
    const call = currentCall();
    if (call?.shadow === shadow && call.views) {
      const face = call.views.length;
      const { z: across = 1, w: up = 1 } = shadow.getViewport(face) ?? {};
      const { mask } = shadow.camera.layers;
      const view = mapViewOf(
        shadow.getCamera?.(face) ?? shadow.camera,
        String(face),
        shadow.mapSize.x * across,
        shadow.mapSize.y * up,
      );
      const hasOwnLayers = mask > 1 && threeRevision() >= FIRST_REVISION_WITH_SHADOW_LAYERS;
      call.views.push({ ...view, layersMask: hasOwnLayers ? mask : viewLayersMask });
    }
    return original(...args);
  });
}

/**
 * Runs the renderer's own loop over its lights as one render call for each light that it draws. The loop has no hook, so
 * `work` is given an array that tells when the next light is taken from it.
 */
export function drawMaps(
  renderer: WebGPURenderer,
  recorder: PassRecorder,
  lights: ShadowLight[],
  scene: Scene,
  camera: Camera,
  work: (lights: ShadowLight[]) => void,
): void {
  for (const light of lights) if (renderer.shadowMap.enabled && light.shadow) noteLight(light);
  const due = areShadowsHeld() ? lights.filter((light) => light === exempt) : lights;
  viewLayersMask = camera.layers.mask;
  let open: OpenCall | undefined;
  let startMs = 0;
  const close = (isWhole: boolean): void => {
    const ending = open;
    open = undefined;
    recorder.isBlurring = undefined;
    // It encodes each caster as it comes upon it, so no part of its time is traversal alone.
    if (ending) ending.call.encodeMs = realNow() - startMs;
    ending?.end(isWhole);
  };
  const take = (light: ShadowLight): void => {
    close(true);
    const { shadow } = light;
    if (!shadow?.autoUpdate && !shadow?.needsUpdate) return;
    if (!watched.has(shadow)) watchFaces(shadow);
    open = beginCall({ role: 'shadow', light: leaderOf(light), shadow }, renderer, scene, shadow.camera);
    open.call.views = [];
    startMs = realNow();
    let hasBlurred = false;
    if (renderer.shadowMap.type === VSM_SHADOW_MAP)
      recorder.isBlurring = () => {
        hasBlurred ||= renderer.getRenderTarget() === shadow.mapPass;
        return hasBlurred;
      };
  };
  const get = (_: unknown, key: string | symbol): unknown => {
    const value = Reflect.get(due, key);
    if (value?.isLight) take(value);
    return value;
  };
  try {
    work(new Proxy<ShadowLight[]>(due, { get }));
    close(true);
  } finally {
    close(false);
  }
}
