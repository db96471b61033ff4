/** A leaf's link holds its size, and whether light may pass its triangles, in this many bits. No size marks a fork. */
export const [SIZE_BITS, SIZE_MASK, POROUS] = [4, 7, 8];
/** From here on a set is halved by count, so that no spacing of its members can make a tree too deep to walk. */
const MOST_UNEVEN_DEPTH = 32;

/**
 * The branching of a BVH, without its bounds. So it serves every instance of a geometry, however a shader bends each.
 * Nodes lie depth first, a fork's left child right after it.
 */
export interface BvhLayout {
  /** The members, leaf by leaf. */
  order: Uint32Array;
  /** For a leaf, its first place in `order` and its size. For a fork, how far ahead its right child lies. */
  links: Uint32Array;
  /** Of each fork: the axis along which its left child comes first. */
  axes: Uint8Array;
}

/** The longest axis of some members' centres, and its middle. */
function middleOf(centres: Float32Array, order: Uint32Array, from: number, to: number): [axis: number, at: number] {
  let [best, longest, middle] = [0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    let low = Number.POSITIVE_INFINITY;
    let high = Number.NEGATIVE_INFINITY;
    for (let at = from; at < to; at++) {
      const value = centres[order[at] * 3 + axis];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    if (!(high - low > longest)) continue;
    best = axis;
    longest = high - low;
    middle = (low + high) / 2;
  }
  return [best, middle];
}

/** Divides members, given by three floats for each one's centre, until no leaf has more than `leafSize`. */
export function layOutBvh(centres: Float32Array, leafSize: number): BvhLayout {
  const order = new Uint32Array(centres.length / 3);
  for (let member = 0; member < order.length; member++) order[member] = member;
  const links: number[] = [];
  const axes: number[] = [];
  const visit = (from: number, to: number, depth: number): void => {
    const node = links.push((from << SIZE_BITS) | (to - from)) - 1;
    axes.push(0);
    if (to - from <= leafSize) return;
    const [axis, middle] = middleOf(centres, order, from, to);
    let border = from;
    for (let at = from; at < to; at++) {
      const member = order[at];
      if (!(centres[member * 3 + axis] < middle)) continue;
      order[at] = order[border];
      order[border++] = member;
    }
    if (border === from || border === to || depth >= MOST_UNEVEN_DEPTH) border = (from + to) >> 1;
    visit(from, border, depth + 1);
    links[node] = (links.length - node) << SIZE_BITS;
    axes[node] = axis;
    visit(border, to, depth + 1);
  };
  if (order.length > 0) visit(0, order.length, 0);
  return { order, links: new Uint32Array(links), axes: new Uint8Array(axes) };
}
