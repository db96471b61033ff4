import { BufferAttribute, BufferGeometry } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import type { Triple } from '../../model/config/plan.ts';
import type { CasterDraw, CasterGeometry } from '../../model/evidence/truth-sample.ts';
import { cross, dot, minus, moved, scaled, unit } from '../../model/geometry/vector.ts';
import type { TreeData } from './batch.ts';

export interface Ray {
  origin: Triple;
  direction: Triple;
  distance: number;
  /** Hits that do not count. */
  skips?(hit: Hit): boolean;
}

export interface Hit {
  drawIndex: number;
  draw: CasterDraw;
  distance: number;
  point: Triple;
  /** Of the triangle's front side, as its material understands it. */
  normal: Triple;
  vertices: Triple;
  /** Of the second and third vertex. */
  weights: [number, number];
}

/** The side of the triangle that the light falls on. */
export const litSideOf = (hit: Hit, towardsLight: Triple): 'front' | 'back' =>
  dot(hit.normal, towardsLight) > 0 ? 'front' : 'back';

export function drawIndexOf(draws: CasterDraw[], vertex: number): number {
  let [low, high] = [0, draws.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (draws[middle].firstVertex <= vertex) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A BVH over the triangles of some of a sample's draws, if they have any. The positions must be in shared memory. */
export function buildTree(
  { indices, positions, draws }: CasterGeometry,
  includes: (draw: CasterDraw) => boolean,
): TreeData | undefined {
  const kept = new Uint32Array(new SharedArrayBuffer(draws.some(includes) ? indices.byteLength : 0));
  let [length, draw] = [0, 0];
  for (let corner = 0; corner < kept.length; corner += 3) {
    while (draw + 1 < draws.length && indices[corner] >= draws[draw + 1].firstVertex) draw++;
    if (includes(draws[draw])) for (let each = 0; each < 3; each++) kept[length++] = indices[corner + each];
  }
  if (length === 0) return undefined;
  const corners = kept.subarray(0, length);
  const triangles = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  triangles.setIndex(new BufferAttribute(corners, 1));
  const bvh = new MeshBVH(triangles, { setBoundingBox: false, verbose: false, useSharedArrayBuffer: true });
  return { nodes: MeshBVH.serialize(bvh, { cloneBuffers: false }).roots[0], corners, positions };
}

export function hitOn(
  { positions, origin, draws }: CasterGeometry,
  { corners }: TreeData,
  triangle: number,
  distance: number,
  ray: Ray,
): Hit {
  const vertices: Triple = [corners[triangle * 3], corners[triangle * 3 + 1], corners[triangle * 3 + 2]];
  const cornerAt = (at: number): Triple => [positions[at * 3], positions[at * 3 + 1], positions[at * 3 + 2]];
  const a = cornerAt(vertices[0]);
  const point = moved(ray.origin, ray.direction, distance);
  const toB = minus(cornerAt(vertices[1]), a);
  const toC = minus(cornerAt(vertices[2]), a);
  const toPoint = minus(minus(point, origin), a);
  const area = cross(toB, toC);
  const perArea = scaled(area, 1 / dot(area, area));
  const drawIndex = drawIndexOf(draws, vertices[0]);
  return {
    drawIndex,
    draw: draws[drawIndex],
    distance,
    point,
    normal: scaled(unit(area), draws[drawIndex].isMirrored ? -1 : 1),
    vertices,
    weights: [dot(cross(toPoint, toC), perArea), dot(cross(toB, toPoint), perArea)],
  };
}
