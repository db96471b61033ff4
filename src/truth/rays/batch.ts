import { SIZE_BITS } from './bvh-layout.ts';

/** Origin, unit direction and length. */
export const RAY_WORDS = 7;

/** A node is six bounds, a link as in a `BvhLayout`, and then a fork's axis or the first vertex of a leaf's instance. */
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

/** Of the instance that the triangle belongs to. */
export const firstVertexOf = ({ nodes }: TreeData, triangle: number): number =>
  nodes[triangle - (triangle % NODE_WORDS) + OWNER];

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
