import type { Object3D } from 'three/webgpu';
import type { Triple } from '../../../model/config/plan.ts';
import { dot, length, minus, moved, rotated, transformed, unit } from '../../../model/geometry/vector.ts';
import { type CasterBox, firstHit } from '../../three/caster-boxes.ts';

/** A ray starts this far back, since a box that holds its origin would not count. */
const RUN_UP_METRES = 1e5;
/** Of a box's size. What rises no further over the plane is the floor. */
const FLOOR_HEIGHT = 1e-3;

export interface Plane {
  point: Triple;
  /** Towards the casters. */
  up: Triple;
}

/** How far a box reaches under and over a plane, and its diagonal. */
export function extentOf({ worldToLocal: m, min, max }: CasterBox, { point, up }: Plane) {
  // The rows of a matrix without shear are its inverse's axes, each over its squared length.
  const axes = [0, 1, 2].map((row): Triple => [m[row], m[row + 4], m[row + 8]]);
  const local = transformed(m, point);
  const ends = axes.map((axis, at) =>
    [min, max].map((end) => ((end[at] - local[at]) * dot(axis, up)) / dot(axis, axis)),
  );
  const [bottom, top] = [Math.min, Math.max].map((pick) => ends.reduce((sum, pair) => sum + pick(...pair), 0));
  return { bottom, top, size: Math.hypot(...axes.map((axis, at) => (max[at] - min[at]) / length(axis))) };
}

export const standsOver =
  (plane: Plane) =>
  (box: CasterBox): boolean => {
    const { top, size } = extentOf(box, plane);
    return top > FLOOR_HEIGHT * size;
  };

export function grown({ min, max, ...box }: CasterBox, share: number): CasterBox {
  const size = length(minus(max, min));
  return { ...box, min: moved(min, [1, 1, 1], -share * size), max: moved(max, [1, 1, 1], share * size) };
}

/** The directions from a plane in which its casters lie: straight up and, for a light map, towards most of its lights. */
export function directionsOf(up: Triple, towardsLights: Triple[]): Triple[] {
  const spread = (from: Triple): number => towardsLights.reduce((sum, other) => sum + length(minus(other, from)), 0);
  const [usual] = towardsLights.toSorted((a, b) => spread(a) - spread(b));
  return usual ? [up, unit(moved(up, usual, 1)), usual] : [up];
}

/** The caster whose shadow a point would be in. */
export function casterOver(boxes: CasterBox[], point: Triple, directions: Triple[]): Object3D | undefined {
  for (const direction of directions) {
    const hit = firstHit(boxes, moved(point, direction, -RUN_UP_METRES), direction);
    if (hit) return hit.caster;
  }
  return undefined;
}

export const turned = (matrix: number[], direction: Triple): Triple => unit(rotated(matrix, direction));
