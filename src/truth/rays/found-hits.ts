import type { HitBatch, RayBatch } from './batch.ts';

/** A hit is its ray, its triangle, its distance and two weights. */
const HIT_WORDS = 5;

let found = new Float64Array(1024 * HIT_WORDS);
let foundWords = 0;

export function noteHit(ray: number, triangle: number, distance: number, u: number, v: number): void {
  if (foundWords === found.length) {
    const full = found;
    found = new Float64Array(2 * foundWords);
    found.set(full);
  }
  found[foundWords++] = ray;
  found[foundWords++] = triangle;
  found[foundWords++] = distance;
  found[foundWords++] = u;
  found[foundWords++] = v;
}

/** Equal distances go by the triangles' numbers, so the order in which hits were found has no say. */
function placeHit({ starts, triangles, distances, weights }: HitBatch, at: number): void {
  const triangle = found[at + 1];
  const distance = found[at + 2];
  const first = starts[found[at]];
  const end = starts[found[at] + 1];
  let slot = end;
  for (; slot > first; slot--) {
    if (distances[slot - 1] < distance || (distances[slot - 1] === distance && triangles[slot - 1] < triangle)) break;
    if (slot === end || distances[slot - 1] === Number.POSITIVE_INFINITY) continue;
    triangles[slot] = triangles[slot - 1];
    distances[slot] = distances[slot - 1];
    weights[slot * 2] = weights[slot * 2 - 2];
    weights[slot * 2 + 1] = weights[slot * 2 - 1];
  }
  if (slot === end) return;
  triangles[slot] = triangle;
  distances[slot] = distance;
  weights[slot * 2] = found[at + 3];
  weights[slot * 2 + 1] = found[at + 4];
}

/** Sorts and hands over the hits that have been noted for so many rays. */
export function takeHits(rays: number, wanted: RayBatch['wanted']): HitBatch {
  const starts = new Uint32Array(rays + 1);
  for (let at = 0; at < foundWords; at += HIT_WORDS) {
    if (wanted === 'all') starts[found[at] + 1]++;
    else starts[found[at] + 1] = 1;
  }
  for (let ray = 0; ray < rays; ray++) starts[ray + 1] += starts[ray];
  const hits = {
    starts,
    triangles: new Uint32Array(starts[rays]),
    distances: new Float64Array(starts[rays]).fill(Number.POSITIVE_INFINITY),
    weights: new Float32Array(2 * starts[rays]),
  };
  for (let at = 0; at < foundWords; at += HIT_WORDS) placeHit(hits, at);
  foundWords = 0;
  return hits;
}
