import type { CasterGeometry } from '../../model/evidence/truth-sample.ts';
import { LINK, NODE_WORDS, OWNER, type TreeData } from './batch.ts';
import { type BvhLayout, layOutBvh, POROUS, SIZE_BITS, SIZE_MASK } from './bvh-layout.ts';

/** The instances that show, each by its draw, its first vertex and three floats for the centre of its box. */
export type Instances = Record<'draws' | 'firstVertices' | 'centres', number[]>;

function fitLeaf({ nodes: words, corners, positions }: TreeData, bounds: Float32Array, node: number): void {
  const first = (words[node + LINK] >>> SIZE_BITS) * 3;
  const end = first + (words[node + LINK] & SIZE_MASK) * 3;
  const firstVertex = words[node + OWNER];
  for (let axis = 0; axis < 3; axis++) {
    let low = Number.POSITIVE_INFINITY;
    let high = Number.NEGATIVE_INFINITY;
    for (let corner = first; corner < end; corner++) {
      const value = positions[(firstVertex + corners[corner]) * 3 + axis];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    bounds[node + axis] = low;
    bounds[node + 3 + axis] = high;
  }
}

/** Children lie after their parents, so one walk from the end gives every node its bounds. */
function fitBounds(tree: TreeData): void {
  const [bounds, words] = [new Float32Array(tree.nodes.buffer), tree.nodes];
  for (let node = words.length - NODE_WORDS; node >= 0; node -= NODE_WORDS) {
    if (words[node + LINK] & SIZE_MASK) fitLeaf(tree, bounds, node);
    else {
      const [left, right] = [node + NODE_WORDS, node + (words[node + LINK] >>> SIZE_BITS) * NODE_WORDS];
      for (let side = 0; side < 3; side++) bounds[node + side] = Math.min(bounds[left + side], bounds[right + side]);
      for (let side = 3; side < 6; side++) bounds[node + side] = Math.max(bounds[left + side], bounds[right + side]);
    }
  }
}

/**
 * A BVH over instances, in whose leaves hang the branches of their shapes. Only the instances are sorted for it, so its
 * cost grows no faster than their triangles do.
 * @param geometry In shared memory, with each shape's triangles in the order of its layout.
 */
export function treeOver(instances: Instances, geometry: CasterGeometry, layouts: BvhLayout[]): TreeData | undefined {
  const { draws, shapes, corners, positions } = geometry;
  if (instances.draws.length === 0) return undefined;
  const top = layOutBvh(new Float32Array(instances.centres), 1);
  const count = instances.draws.reduce((sum, draw) => sum + layouts[draws[draw].shape].links.length + 1, -1);
  const words = new Uint32Array(new SharedArrayBuffer(count * NODE_WORDS * 4));
  const tree = { nodes: words, corners, positions };
  let next = 0;

  const hang = (leaf: number): void => {
    const instance = top.order[top.links[leaf] >>> SIZE_BITS];
    const { shape, opacity } = draws[instances.draws[instance]];
    const { links, axes } = layouts[shape];
    const firstTriangle = ((shapes[shape].firstCorner / 3) << SIZE_BITS) + (opacity === 'solid' ? 0 : POROUS);
    for (let node = 0; node < links.length; node++, next += NODE_WORDS) {
      const isLeaf = links[node] & SIZE_MASK;
      words[next + LINK] = isLeaf ? links[node] + firstTriangle : links[node];
      words[next + OWNER] = isLeaf ? instances.firstVertices[instance] : axes[node];
    }
  };
  const fork = (node: number): void => {
    const own = next;
    next += NODE_WORDS;
    write(node + 1);
    words[own + LINK] = ((next - own) / NODE_WORDS) << SIZE_BITS;
    words[own + OWNER] = top.axes[node];
    write(node + (top.links[node] >>> SIZE_BITS));
  };
  const write = (node: number): void => (top.links[node] & SIZE_MASK ? hang(node) : fork(node));
  write(0);
  fitBounds(tree);
  return tree;
}
