import { HIT_WORDS, type HitBatch, isSolid, LINK, NODE_WORDS, OWNER, RAY_WORDS, type RayBatch } from './batch.ts';
import { POROUS, SIZE_BITS, SIZE_MASK } from './bvh-layout.ts';
import { loadPacket, mayAnyMeetBox, meetsBox, PACKET_RAYS, runsBackward, shorten } from './packet.ts';

/** Rays that meet a shared edge must not slip between its triangles. */
const EDGE = 1e-9;

/** Nodes still to visit, each with the first ray that may meet it. */
const stack = new Uint32Array(256);
/** The packet's rays that meet a leaf's box. */
const inside = new Uint32Array(PACKET_RAYS);

/** The hits of each of the packet's rays, and how many of those words are in use. */
const [found, foundWords] = [Array.from(inside, (): number[] => [0.5]), new Uint32Array(PACKET_RAYS)];

/** Those of a whole batch. */
let hits: Float64Array = new Float64Array(1 << 16);

function doubled(words: Float64Array, further: number): Float64Array {
  const larger = new Float64Array(2 * words.length + further);
  larger.set(words);
  return larger;
}

/** Equal distances go by the triangles' numbers, so the order in which hits were found has no say. */
function noteHit(ray: number, triangle: number, distance: number, u: number, v: number): void {
  const own = found[ray];
  let at = foundWords[ray];
  while (own.length < at + HIT_WORDS) own.push(0);
  for (; at > 0 && (own[at - 3] > distance || (own[at - 3] === distance && own[at - 4] > triangle)); at -= HIT_WORDS)
    for (let word = at; word < at + HIT_WORDS; word++) own[word] = own[word - HIT_WORDS];
  own[at] = triangle;
  own[at + 1] = distance;
  own[at + 2] = u;
  own[at + 3] = v;
  foundWords[ray] += HIT_WORDS;
}

/** Möller and Trumbore's test, of a leaf's triangles against the first `count` rays of `inside`. */
function meetLeaf({ tree, rays, wanted }: RayBatch, firstRay: number, node: number, count: number): void {
  const { nodes, corners, positions: p } = tree;
  const firstVertex = nodes[node + OWNER];
  const size = nodes[node + LINK] & SIZE_MASK;
  const isLast = wanted === 'nearest' && !(nodes[node + LINK] & POROUS);
  for (let place = 0, corner = (nodes[node + LINK] >>> SIZE_BITS) * 3; place < size; place++, corner += 3) {
    const a = (firstVertex + corners[corner]) * 3;
    const b = (firstVertex + corners[corner + 1]) * 3;
    const c = (firstVertex + corners[corner + 2]) * 3;
    const ax = p[a];
    const ay = p[a + 1];
    const az = p[a + 2];
    const bx = p[b] - ax;
    const by = p[b + 1] - ay;
    const bz = p[b + 2] - az;
    const cx = p[c] - ax;
    const cy = p[c + 1] - ay;
    const cz = p[c + 2] - az;
    for (let which = 0; which < count; which++) {
      const at = (firstRay + inside[which]) * RAY_WORDS;
      const dx = rays[at + 3];
      const dy = rays[at + 4];
      const dz = rays[at + 5];
      const hx = dy * cz - dz * cy;
      const hy = dz * cx - dx * cz;
      const hz = dx * cy - dy * cx;
      const scale = 1 / (bx * hx + by * hy + bz * hz);
      const sx = rays[at] - ax;
      const sy = rays[at + 1] - ay;
      const sz = rays[at + 2] - az;
      const u = scale * (sx * hx + sy * hy + sz * hz);
      if (!(u >= -EDGE && u <= 1 + EDGE)) continue;
      const qx = sy * bz - sz * by;
      const qy = sz * bx - sx * bz;
      const qz = sx * by - sy * bx;
      const v = scale * (dx * qx + dy * qy + dz * qz);
      const distance = scale * (cx * qx + cy * qy + cz * qz);
      if (!(v >= -EDGE && u + v <= 1 + EDGE && distance >= 0 && distance <= rays[at + 6])) continue;
      noteHit(inside[which], node + place, distance, u, v);
      if (isLast) shorten(inside[which], distance);
    }
  }
}

/** One ray that meets a fork takes the packet into it. Only at a leaf is each ray tested. */
function walk(batch: RayBatch, bounds: Float32Array, firstRay: number, count: number): void {
  const { nodes } = batch.tree;
  loadPacket(batch.rays, firstRay * RAY_WORDS, count);
  stack[0] = stack[1] = 0;
  for (let height = 2; height > 0; ) {
    let first = stack[--height];
    const node = stack[--height];
    if (!meetsBox(bounds, node, first)) {
      if (!mayAnyMeetBox(bounds, node)) continue;
      do first++;
      while (first < count && !meetsBox(bounds, node, first));
      if (first === count) continue;
    }
    if (nodes[node + LINK] & SIZE_MASK) {
      let met = 0;
      inside[met++] = first;
      for (let ray = first + 1; ray < count; ray++) if (meetsBox(bounds, node, ray)) inside[met++] = ray;
      meetLeaf(batch, firstRay, node, met);
      continue;
    }
    const link = nodes[node + LINK] >>> SIZE_BITS;
    const isBackward = runsBackward(first, nodes[node + OWNER]);
    stack[height++] = node + (isBackward ? 1 : link) * NODE_WORDS;
    stack[height++] = first;
    stack[height++] = node + (isBackward ? link : 1) * NODE_WORDS;
    stack[height++] = first;
  }
}

/** Typed arrays in and typed arrays out, so that any thread can serve a batch. A ray's hits owe nothing to the others. */
export function castBatch(batch: RayBatch): HitBatch {
  const bounds = new Float32Array(batch.tree.nodes.buffer);
  const starts = new Uint32Array(batch.rays.length / RAY_WORDS + 1);
  let words = 0;
  for (let first = 0; first < starts.length - 1; first += PACKET_RAYS) {
    const count = Math.min(PACKET_RAYS, starts.length - 1 - first);
    foundWords.fill(0);
    walk(batch, bounds, first, count);
    for (let ray = 0; ray < count; ray++) {
      const own = found[ray];
      if (words + foundWords[ray] > hits.length) hits = doubled(hits, foundWords[ray]);
      for (let at = 0, isOpen = true; isOpen && at < foundWords[ray]; at += HIT_WORDS) {
        for (let word = at; word < at + HIT_WORDS; word++) hits[words++] = own[word];
        isOpen = batch.wanted === 'all' || !isSolid(batch.tree, own[at]);
      }
      starts[first + ray + 1] = words;
    }
  }
  return { starts, hits: hits.slice(0, words) };
}
