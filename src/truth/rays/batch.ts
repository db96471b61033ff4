import { POROUS, SIZE_BITS } from './bvh-layout.ts';

/** A ray is its origin, unit direction and length. A hit is its triangle, its distance, and the weights of two corners. */
export const [RAY_WORDS, HIT_WORDS] = [7, 4];

/** A node is six bounds, a link as in a `BvhLayout`, and then a fork's axis or the first vertex of a leaf's instance. */
export const [NODE_WORDS, LINK, OWNER] = [8, 6, 7];
/** No more than a node has words, so that a triangle is known by its leaf's first word plus its place in the leaf. */
export const LEAF_TRIANGLES = 6;

/** A BVH, in memory that threads can share. Its corners count from an instance's first vertex. */
export type TreeData = { nodes: Uint32Array; corners: Uint32Array; positions: Float32Array };

/** Of the instance that the triangle belongs to. */
export const firstVertexOf = ({ nodes }: TreeData, triangle: number): number =>
  nodes[triangle - (triangle % NODE_WORDS) + OWNER];

export const isSolid = ({ nodes }: TreeData, triangle: number): boolean =>
  !(nodes[triangle - (triangle % NODE_WORDS) + LINK] & POROUS);

export function vertexOf({ nodes, corners }: TreeData, triangle: number, corner: number): number {
  const place = triangle % NODE_WORDS;
  const leaf = triangle - place;
  return nodes[leaf + OWNER] + corners[((nodes[leaf + LINK] >>> SIZE_BITS) + place) * 3 + corner];
}

/** The `nearest` hits end with the first solid triangle. */
export type RayBatch = { tree: TreeData; rays: Float64Array; wanted: 'nearest' | 'all' };

/** The hits of ray `i`, nearest first, lie between the words `starts[i]` and `starts[i + 1]`. */
export type HitBatch = { starts: Uint32Array; hits: Float64Array };
