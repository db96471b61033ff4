import { SIZE_BITS, SIZE_MASK } from './division.ts';

/** Origin, unit direction and length. */
export const RAY_WORDS = 7;

/** A node is six bounds, a link as in a `Division`, and then a fork's axis or the first vertex of a leaf's instance. */
export const [NODE_WORDS, LINK, OWNER] = [8, 6, 7];
/** No more than a node has words, so that a triangle is known by its leaf's first word plus its place in the leaf. */
export const LEAF_TRIANGLES = 6;

/** A BVH, in memory that threads can share. */
export interface TreeData {
  nodes: Uint32Array;
  /** Counted from an instance's first vertex. */
  corners: Uint32Array;
  positions: Float32Array;
}

export function vertexOf({ nodes, corners }: TreeData, triangle: number, corner: number): number {
  const place = triangle % NODE_WORDS;
  const leaf = triangle - place;
  return nodes[leaf + OWNER] + corners[((nodes[leaf + LINK] >>> SIZE_BITS) + place) * 3 + corner];
}

export interface RayBatch {
  tree: TreeData;
  rays: Float64Array;
  wanted: 'nearest' | 'all';
}

/** The hits of ray `i`, nearest first, lie between `starts[i]` and `starts[i + 1]`. */
export interface HitBatch {
  starts: Uint32Array;
  triangles: Uint32Array;
  distances: Float64Array;
  /** Two for each hit: those of its triangle's second and third corner. */
  weights: Float32Array;
}

/** Rays that meet a shared edge must not slip between its triangles. */
const EDGE = 1e-9;

/** The weights of the last triangle that `distanceTo` met. */
const met = new Float64Array(2);

/** Möller and Trumbore's test. Negative for a miss. */
function distanceTo(
  { corners, positions: p }: TreeData,
  firstVertex: number,
  firstCorner: number,
  rays: Float64Array,
  at: number,
): number {
  const a = (firstVertex + corners[firstCorner]) * 3;
  const b = (firstVertex + corners[firstCorner + 1]) * 3;
  const c = (firstVertex + corners[firstCorner + 2]) * 3;
  const bx = p[b] - p[a];
  const by = p[b + 1] - p[a + 1];
  const bz = p[b + 2] - p[a + 2];
  const cx = p[c] - p[a];
  const cy = p[c + 1] - p[a + 1];
  const cz = p[c + 2] - p[a + 2];
  const hx = rays[at + 4] * cz - rays[at + 5] * cy;
  const hy = rays[at + 5] * cx - rays[at + 3] * cz;
  const hz = rays[at + 3] * cy - rays[at + 4] * cx;
  const scale = 1 / (bx * hx + by * hy + bz * hz);
  const sx = rays[at] - p[a];
  const sy = rays[at + 1] - p[a + 1];
  const sz = rays[at + 2] - p[a + 2];
  const u = scale * (sx * hx + sy * hy + sz * hz);
  if (!(u >= -EDGE && u <= 1 + EDGE)) return -1;
  const qx = sy * bz - sz * by;
  const qy = sz * bx - sx * bz;
  const qz = sx * by - sy * bx;
  const v = scale * (rays[at + 3] * qx + rays[at + 4] * qy + rays[at + 5] * qz);
  met[0] = u;
  met[1] = v;
  return v >= -EDGE && u + v <= 1 + EDGE ? scale * (cx * qx + cy * qy + cz * qz) : -1;
}

/** Typed arrays in and typed arrays out, so that any thread can serve a batch. */
export function castBatch({ tree, rays, wanted }: RayBatch): HitBatch {
  const [bounds, words] = [new Float32Array(tree.nodes.buffer), tree.nodes];
  const starts = new Uint32Array(rays.length / RAY_WORDS + 1);
  const [triangles, distances, weights]: number[][] = [[], [], []];
  const stack = new Uint32Array(128);
  for (let index = 0, at = 0; at < rays.length; index++, at += RAY_WORDS) {
    const first = triangles.length;
    const perX = 1 / (rays[at + 3] || Number.EPSILON);
    const perY = 1 / (rays[at + 4] || Number.EPSILON);
    const perZ = 1 / (rays[at + 5] || Number.EPSILON);
    const nearX = perX < 0 ? 3 : 0;
    const nearY = perY < 0 ? 4 : 1;
    const nearZ = perZ < 0 ? 5 : 2;
    let far = rays[at + 6];
    stack[0] = 0;
    for (let height = 1; height > 0; ) {
      const node = stack[--height];
      const enters = Math.max(
        (bounds[node + nearX] - rays[at]) * perX,
        (bounds[node + nearY] - rays[at + 1]) * perY,
        (bounds[node + nearZ] - rays[at + 2]) * perZ,
        0,
      );
      const leaves = Math.min(
        (bounds[node + 3 - nearX] - rays[at]) * perX,
        (bounds[node + 5 - nearY] - rays[at + 1]) * perY,
        (bounds[node + 7 - nearZ] - rays[at + 2]) * perZ,
        far,
      );
      if (!(enters <= leaves)) continue;
      const link = words[node + LINK] >>> SIZE_BITS;
      const size = words[node + LINK] & SIZE_MASK;
      if (size === 0) {
        const isBackward = rays[at + 3 + words[node + OWNER]] < 0;
        stack[height++] = node + (isBackward ? 1 : link) * NODE_WORDS;
        stack[height++] = node + (isBackward ? link : 1) * NODE_WORDS;
        continue;
      }
      for (let place = 0; place < size; place++) {
        const distance = distanceTo(tree, words[node + OWNER], (link + place) * 3, rays, at);
        if (!(distance >= 0 && distance <= far)) continue;
        let slot = wanted === 'all' ? triangles.length : first;
        if (wanted === 'nearest') far = distance;
        for (; slot > first && distances[slot - 1] > distance; slot--) {
          triangles[slot] = triangles[slot - 1];
          distances[slot] = distances[slot - 1];
          weights[slot * 2] = weights[slot * 2 - 2];
          weights[slot * 2 + 1] = weights[slot * 2 - 1];
        }
        triangles[slot] = node + place;
        distances[slot] = distance;
        weights[slot * 2] = met[0];
        weights[slot * 2 + 1] = met[1];
      }
    }
    starts[index + 1] = triangles.length;
  }
  return {
    starts,
    triangles: new Uint32Array(triangles),
    distances: new Float64Array(distances),
    weights: new Float32Array(weights),
  };
}
