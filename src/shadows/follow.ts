// An entry point of its own. It imports no code, so it adds nothing of `three/webgpu` to an app on `WebGLRenderer`.
import type { Camera, DirectionalLight, Object3D, PerspectiveCamera } from 'three';

export interface FollowOptions {
  /** How far the shadows reach, in world units: ahead of a camera, or around any other object. */
  distance: number;
  /** How far towards the sun a caster may stand beyond that. Default: four times `distance`. */
  margin?: number;
}

/** The sphere around what a camera sees up to `distance`, in its own space. Its size does not change as the camera turns. */
function viewSphere(camera: Camera, distance: number): { centre: [number, number, number]; radius: number } {
  const p = camera.projectionMatrix.elements;
  const halfDiagonal = (depth: number): number => (p[15] - p[11] * depth) * Math.hypot(1 / p[0], 1 / p[5]);
  const near = Math.min((camera as PerspectiveCamera).near, 0);
  const [atNear, atFar] = [halfDiagonal(near), halfDiagonal(distance)];
  const depth = Math.min(distance, (near + distance) / 2 + (atFar ** 2 - atNear ** 2) / (2 * (distance - near)));
  const centre: [number, number, number] = [(p[8] * depth - p[12]) / p[0], (p[9] * depth - p[13]) / p[5], -depth];
  return { centre, radius: Math.hypot(distance - depth, atFar) };
}

/**
 * Keeps a sun's one shadow map on what a camera sees, or around a player. The map moves in whole texels, so the edges
 * of shadows stay still. Only `sun.shadow.camera` is changed: the light stays where the app puts it. Call it in each
 * frame, after the camera and the sun have moved.
 *
 * ```js
 * followShadow(sun, camera, { distance: 50 });
 * renderer.render(scene, camera);
 * ```
 */
export function followShadow(sun: DirectionalLight, followed: Object3D, options: FollowOptions): void {
  const { distance, margin = 4 * distance } = options;
  if (!(distance > 0 && Number.isFinite(distance)))
    throw new RangeError(`followShadow needs a positive \`distance\`, not ${distance}.`);
  const { shadow } = sun;
  for (const object of [followed, sun]) object.updateWorldMatrix(true, false);
  // three leaves a target that is outside the scene as it is.
  if (sun.target.parent) sun.target.updateWorldMatrix(true, false);
  shadow.updateMatrices(sun);

  const sphere = 'isCamera' in followed ? viewSphere(followed as Camera, distance) : undefined;
  const radius = sphere?.radius ?? distance;
  const toLight = shadow.camera.matrixWorldInverse;
  const centre = sun.position.clone().fromArray(sphere?.centre ?? [0, 0, 0]);
  centre.applyQuaternion(followed.getWorldQuaternion(sun.quaternion.clone()));
  centre.add(followed.getWorldPosition(sun.position.clone())).applyMatrix4(toLight);
  const [[left, right], [bottom, top]] = (['x', 'y'] as const).map((axis, index) => {
    // The grid is counted from the world's origin, since the light may be moving too. A texel on each side is spare.
    const origin = toLight.elements[12 + index];
    const size = shadow.mapSize[axis];
    const texel = (2 * radius) / (size - 2);
    const middle = origin + Math.round((centre[axis] - origin) / texel) * texel;
    return [middle - (size * texel) / 2, middle + (size * texel) / 2];
  });
  const [near, far] = [-centre.z - radius - margin, -centre.z + radius];
  Object.assign(shadow.camera, { left, right, bottom, top, near, far, zoom: 1 }).updateProjectionMatrix();
}
