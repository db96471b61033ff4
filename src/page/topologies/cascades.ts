import { type Camera, type DirectionalLight, Vector3 } from 'three/webgpu';
import { updateCamera } from '../three/camera-pin.ts';
import { biasMap, logMap, reachTexels } from './bias.ts';
import { depthRange, measureScene } from './scene-bounds.ts';
import { followedDistance } from './shadow-distance.ts';
import { biasSettings, type KindContext, planned } from './sun-rig.ts';

/** What `CSMShadowNode` and the `CSM` addon have in common. */
export interface Csm {
  camera: Camera;
  maxFar: number;
  lightMargin: number;
  lights: DirectionalLight[];
  updateFrustums(): void;
}

export const plannedCascades = (context: KindContext): { cascades: number; mapSize: number } => ({
  cascades: planned(context, 'cascades', 4, 'with practical splits, each texel is about twice the one before'),
  mapSize: planned(context, 'mapSize', 1024, 'four such maps hold as many texels as one of 2048'),
});

/**
 * Does what three's CSM leaves to its user: each cascade's depth range and bias. `place` has it put its lights where
 * they belong for a sun in that direction. Call the result each frame.
 */
export function fitCascades(
  context: KindContext,
  sun: DirectionalLight,
  csm: Csm,
  place: (toSun: Vector3) => void,
): (camera?: Camera) => void {
  const { built, log, filter } = context;
  const distanceFor = followedDistance(context);
  const settings = biasSettings(context);
  const { mapSize, radius } = csm.lights[0].shadow;
  // three fits each slice exactly: snapping, the normal offset and the filter all read beyond that.
  const growth = mapSize.x / (mapSize.x - 2 * (1 + 2 * reachTexels(filter, radius)));

  const refit = (camera = built.camera) => {
    csm.camera = camera;
    const bounds = measureScene(built.scene, sun);
    updateCamera(camera);
    csm.maxFar = distanceFor(bounds, camera);
    csm.lightMargin = csm.maxFar;
    csm.updateFrustums();
    for (const { shadow } of csm.lights) {
      const half = shadow.camera.right * growth;
      Object.assign(shadow.camera, { left: -half, right: half, bottom: -half, top: half });
    }
    place(new Vector3().setFromMatrixColumn(bounds.lightToWorld, 2));
    for (const { shadow, position } of csm.lights) {
      const eye = new Vector3().copy(position).applyMatrix4(bounds.worldToLight);
      const width = 2 * shadow.camera.right;
      const { top, bottom } = depthRange(bounds, { x: eye.x, y: eye.y, width });
      Object.assign(shadow.camera, { near: eye.z - top, far: eye.z - bottom }).updateProjectionMatrix();
      biasMap(shadow, width / mapSize.x, top - bottom, settings);
    }
  };
  refit();
  for (const [index, { shadow }] of csm.lights.entries())
    logMap(log, `topology.cascade${index}`, shadow, shadow.camera, settings);
  return refit;
}
