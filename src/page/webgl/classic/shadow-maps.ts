import type { Camera, LightShadow, Scene, Vector4, WebGPURenderer } from 'three/webgpu';
import { mapViewOf } from '../../renderer/drawn-maps.ts';
import {
  areShadowsHeld,
  beginCall,
  type MapView,
  type OpenCall,
  type RenderCall,
  withShadowsHeld,
} from '../../renderer/render-calls.ts';
import { realNow } from '../../runtime/clock.ts';
import { leaderOf } from '../../three/cascade-lights.ts';
import { type ShadowLight, threeRevision } from '../../three/internals.ts';
import type { PassRecorder } from '../api/passes.ts';
import { noteLight } from './layouts.ts';

const VSM_SHADOW_MAP = 3;
const FIRST_REVISION_WITH_SHADOW_LAYERS = 187;

type FacedShadow = LightShadow & { getCamera?(face: number): Camera; getViewport?(face: number): Vector4 | undefined };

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

function noteFace(call: RenderCall, viewLayersMask: number): void {
  const [shadow, views] = [call.shadow as FacedShadow, call.views as MapView[]];
  const face = views.length;
  const { z: across = 1, w: up = 1 } = shadow.getViewport?.(face) ?? {};
  const { mask } = shadow.camera.layers;
  const camera = shadow.getCamera?.(face) ?? shadow.camera;
  const view = mapViewOf(camera, String(face), shadow.mapSize.x * across, shadow.mapSize.y * up);
  const hasOwnLayers = mask > 1 && threeRevision() >= FIRST_REVISION_WITH_SHADOW_LAYERS;
  views.push({ ...view, layersMask: hasOwnLayers ? mask : viewLayersMask });
}

/** Call it as the renderer is about to turn to a target. */
export let noteTarget: ((target: unknown) => void) | undefined;

/**
 * Runs the renderer's own loop over its lights as one render call for each light that it draws. The loop has no hooks.
 * A light's turn begins when its map becomes the target, and a face's when the scene is asked whether it is visible.
 */
export function drawMaps(
  renderer: WebGPURenderer,
  recorder: PassRecorder,
  lights: ShadowLight[],
  scene: Scene,
  camera: Camera,
  work: (lights: ShadowLight[], scene: Scene) => void,
): void {
  for (const light of lights) if (renderer.shadowMap.enabled && light.shadow) noteLight(light);
  const due = areShadowsHeld() ? lights.filter((light) => light === exempt) : lights;
  if (due.length === 0) return;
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
  const outerNote = noteTarget;
  noteTarget = (target) => {
    const light = target ? lights.find(({ shadow }) => shadow?.map === target) : undefined;
    if (!light || light.shadow === open?.call.shadow) return;
    close(true);
    const { shadow } = light;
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
  const get = (): boolean => {
    if (open) noteFace(open.call, camera.layers.mask);
    return scene.visible;
  };
  try {
    work(due, Object.create(scene, { visible: { get } }));
    close(true);
  } finally {
    noteTarget = outerNote;
    close(false);
  }
}
