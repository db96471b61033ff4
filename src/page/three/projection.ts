import type { Camera, OrthographicCamera, PerspectiveCamera, Scene } from 'three/webgpu';
import { asCsm } from './internals.ts';
import { shadowLightsOf } from './scene-graph.ts';

export type Lens = Partial<Pick<PerspectiveCamera, 'fov' | 'near' | 'far' | 'zoom'>>;

/** Stock CSM must be told of a new projection. We changed it, so that duty is ours and not the scene's. */
function refit(camera: Camera, scene: Scene): void {
  (camera as PerspectiveCamera).updateProjectionMatrix?.();
  for (const light of shadowLightsOf(scene)) {
    const csm = asCsm((light.shadow as { shadowNode?: object }).shadowNode);
    if (csm?.camera === camera) csm.updateFrustums();
  }
}

export function setLens(camera: Camera, scene: Scene, lens: Lens): void {
  if (Object.entries(lens).every(([field, value]) => Reflect.get(camera, field) === value)) return;
  Object.assign(camera, lens);
  refit(camera, scene);
}

export function lensOf(camera: Camera): Lens {
  const { fov, near, far, zoom, isPerspectiveCamera } = camera as PerspectiveCamera;
  return isPerspectiveCamera ? { fov, near, far, zoom } : {};
}

/** The vertical extent of the view stays as authored. */
export function setAspect(camera: Camera, scene: Scene, aspect: number): void {
  const box = camera as OrthographicCamera;
  if (box.isOrthographicCamera) {
    const centre = (box.left + box.right) / 2;
    const halfWidth = ((box.top - box.bottom) * aspect) / 2;
    Object.assign(box, { left: centre - halfWidth, right: centre + halfWidth });
  } else {
    Object.assign(camera, { aspect });
  }
  refit(camera, scene);
}

const WEBGPU_COORDINATE_SYSTEM = 2001;

/** WebGL's clip depth runs from -1 to 1, unless it is reversed. WebGPU's runs from 0. */
export const clipDepthRange = ({ coordinateSystem, reversedDepth }: Camera): 1 | 2 =>
  coordinateSystem === WEBGPU_COORDINATE_SYSTEM || reversedDepth ? 1 : 2;
