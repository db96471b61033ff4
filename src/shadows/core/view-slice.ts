import { type Camera, Vector3 } from 'three/webgpu';
import type { LightBasis, LightBounds } from './light-basis.ts';

/** The part of a camera's frustum between two view depths. */
export interface ViewSlice {
  /** Its bounding sphere, whose radius depends on the projection alone. */
  centreLight: Vector3;
  radiusMetres: number;
  /** The view depth of that sphere's far side. */
  deepestMetres: number;
  bounds: LightBounds;
}

const CORNERS = [
  [-1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
];

/** Solves the x and y rows of the projection, which hold for either depth direction and an infinite far plane. */
function cornersAt(camera: Camera, depth: number): Vector3[] {
  const p = camera.projectionMatrix.elements;
  const w = p[15] - p[11] * depth;
  return CORNERS.map(
    ([x, y]) => new Vector3((x * w + p[8] * depth - p[12]) / p[0], (y * w + p[9] * depth - p[13]) / p[5], -depth),
  );
}

/** A slice's corners and bounding sphere, in view space. */
export function sliceInView(
  camera: Camera,
  fromMetres: number,
  toMetres: number,
): { corners: Vector3[]; centre: Vector3; radius: number } {
  const near = cornersAt(camera, fromMetres);
  const far = cornersAt(camera, toMetres);
  const middle = (face: Vector3[]): Vector3 => face[0].clone().lerp(face[3], 0.5);
  const halfDiagonalSq = (face: Vector3[]): number => face[0].distanceToSquared(face[3]) / 4;
  // The point of the axis that is as far from the near corners as from the far ones, or else the far face's middle.
  const share = 0.5 + (halfDiagonalSq(far) - halfDiagonalSq(near)) / (2 * (toMetres - fromMetres) ** 2);
  const centre = middle(near).lerp(middle(far), Math.min(share, 1));
  const corners = [...near, ...far];
  return { corners, centre, radius: Math.max(...corners.map((corner) => corner.distanceTo(centre))) };
}

export function viewSlice(camera: Camera, basis: LightBasis, fromMetres: number, toMetres: number): ViewSlice {
  const { corners, centre, radius } = sliceInView(camera, fromMetres, toMetres);
  const deepestMetres = radius - centre.z;
  const viewToWorld = camera.matrixWorldInverse.clone().invert();
  for (const point of [...corners, centre]) basis.toLight(point.applyMatrix4(viewToWorld), point);
  const low = corners.reduce((least, corner) => least.min(corner), centre.clone());
  const high = corners.reduce((most, corner) => most.max(corner), centre.clone());
  return {
    centreLight: centre,
    radiusMetres: radius * viewToWorld.getMaxScaleOnAxis(),
    deepestMetres,
    bounds: { x0: low.x, y0: low.y, x1: high.x, y1: high.y, near: low.z, far: high.z },
  };
}
