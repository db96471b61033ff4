import { DoubleSide, Ray as ThreeRay } from 'three';
import type { MeshBVH } from 'three-mesh-bvh';

/** Origin, unit direction and length. */
export const RAY_WORDS = 7;

/** The hits of ray `i`, nearest first, lie between `starts[i]` and `starts[i + 1]`. */
export interface HitBatch {
  starts: Uint32Array;
  triangles: Uint32Array;
  distances: Float64Array;
}

export type Wanted = 'nearest' | 'all';

/** Typed arrays in and typed arrays out, so that any thread can serve a batch. */
export function castBatch(bvh: MeshBVH | undefined, rays: Float64Array, wanted: Wanted): HitBatch {
  const starts = new Uint32Array(rays.length / RAY_WORDS + 1);
  const [triangles, distances]: number[][] = [[], []];
  const ray = new ThreeRay();
  for (let index = 0; bvh && index < starts.length - 1; index++) {
    ray.origin.fromArray(rays, index * RAY_WORDS);
    ray.direction.fromArray(rays, index * RAY_WORDS + 3);
    const far = rays[index * RAY_WORDS + 6];
    const hits =
      wanted === 'all'
        ? bvh.raycast(ray, DoubleSide, 0, far).sort((a, b) => a.distance - b.distance)
        : [bvh.raycastFirst(ray, DoubleSide, 0, far)];
    for (const hit of hits) {
      if (!hit) continue;
      triangles.push(hit.faceIndex as number);
      distances.push(hit.distance);
    }
    starts[index + 1] = triangles.length;
  }
  return { starts, triangles: Uint32Array.from(triangles), distances: Float64Array.from(distances) };
}
