import type { Triple } from '../../model/config/plan.ts';
import type { CasterDraw, CasterGeometry } from '../../model/evidence/truth-sample.ts';
import { cross, dot, minus, moved, scaled, unit } from '../../model/geometry/vector.ts';
import { firstVertexOf, type TreeData, vertexOf } from './batch.ts';

export interface Ray {
  origin: Triple;
  direction: Triple;
  distance: number;
  /** Hits that do not count. */
  skips?(hit: Hit): boolean;
}

/** Its `normal` is of the triangle's front side, as its material understands it. */
export type Hit = { draw: CasterDraw; distance: number; point: Triple; normal: Triple };

/** The side of the triangle that the light falls on. */
export const litSideOf = (hit: Hit, towardsLight: Triple): 'front' | 'back' =>
  dot(hit.normal, towardsLight) > 0 ? 'front' : 'back';

export function drawIndexOf({ draws }: CasterGeometry, tree: TreeData, triangle: number): number {
  let [low, high] = [0, draws.length - 1];
  for (const vertex = firstVertexOf(tree, triangle); low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (draws[middle].firstVertex <= vertex) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function hitOn(geometry: CasterGeometry, tree: TreeData, triangle: number, distance: number, ray: Ray): Hit {
  const pointAt = (corner: number): Triple => {
    const at = vertexOf(tree, triangle, corner) * 3;
    return [tree.positions[at], tree.positions[at + 1], tree.positions[at + 2]];
  };
  const a = pointAt(0);
  const draw = geometry.draws[drawIndexOf(geometry, tree, triangle)];
  const normal = scaled(unit(cross(minus(pointAt(1), a), minus(pointAt(2), a))), draw.isMirrored ? -1 : 1);
  return { draw, distance, point: moved(ray.origin, ray.direction, distance), normal };
}
