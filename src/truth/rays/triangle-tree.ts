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
  draw: CasterDraw;
  distance: number;
  point: Triple;
  /** Of the triangle's front side, as its material understands it. */
  normal: Triple;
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
  { positions, draws }: CasterGeometry,
  { corners }: TreeData,
  triangle: number,
  distance: number,
  ray: Ray,
): Hit {
  const [a, b, c] = [0, 1, 2].map((corner): Triple => {
    const at = corners[triangle * 3 + corner] * 3;
    return [positions[at], positions[at + 1], positions[at + 2]];
  });
  const draw = draws[drawIndexOf(draws, corners[triangle * 3])];
  const normal = scaled(unit(cross(minus(b, a), minus(c, a))), draw.isMirrored ? -1 : 1);
  return { draw, distance, point: moved(ray.origin, ray.direction, distance), normal };
}
