import { RAY_WORDS } from './batch.ts';

/** Rays that follow one another mostly come from neighbouring pixels, so this many walk a tree together. */
export const PACKET_RAYS = 32;

/** For each ray of the packet: its origin, 1 over its direction, and how far it still looks. */
const packet = new Float64Array(PACKET_RAYS * RAY_WORDS);
/** Of all its rays: the least origin, the greatest, the least direction and the greatest. */
const hull = new Float64Array(12);

/** `from` is the first word of its rays. */
export function loadPacket(rays: Float64Array, from: number, count: number): void {
  hull.fill(Infinity).fill(-Infinity, 3, 6).fill(-Infinity, 9);
  for (let at = 0; at < count * RAY_WORDS; at += RAY_WORDS) {
    for (let axis = 0; axis < 3; axis++) {
      const origin = rays[from + at + axis];
      const direction = rays[from + at + 3 + axis] || Number.EPSILON;
      packet[at + axis] = origin;
      packet[at + 3 + axis] = 1 / direction;
      if (origin < hull[axis]) hull[axis] = origin;
      if (origin > hull[3 + axis]) hull[3 + axis] = origin;
      if (direction < hull[6 + axis]) hull[6 + axis] = direction;
      if (direction > hull[9 + axis]) hull[9 + axis] = direction;
    }
    // A ray that is no number would meet every box.
    let sum = 0;
    for (let word = 0; word < 6; word++) sum += rays[from + at + word];
    packet[at + 6] = Number.isFinite(sum) ? rays[from + at + 6] : -1;
  }
}

export function meetsBox(bounds: Float32Array, node: number, ray: number): boolean {
  const at = ray * RAY_WORDS;
  let enters = 0;
  let leaves = packet[at + 6];
  for (let axis = 0; axis < 3; axis++) {
    const per = packet[at + 3 + axis];
    const near = (bounds[node + axis + (per < 0 ? 3 : 0)] - packet[at + axis]) * per;
    const far = (bounds[node + axis + (per < 0 ? 0 : 3)] - packet[at + axis]) * per;
    if (near > enters) enters = near;
    if (far < leaves) leaves = far;
    if (enters > leaves) return false;
  }
  return true;
}

/** False only if no ray of the packet can meet the box. */
export function mayAnyMeetBox(bounds: Float32Array, node: number): boolean {
  let enters = 0;
  let leaves = Number.POSITIVE_INFINITY;
  for (let axis = 0; axis < 3; axis++) {
    const low = (bounds[node + axis] - hull[3 + axis]) * (1 / hull[9 + axis]);
    const high = (bounds[node + 3 + axis] - hull[axis]) * (1 / hull[6 + axis]);
    if (hull[9 + axis] > 0 && low > enters) enters = low;
    if (hull[9 + axis] < 0 && low < leaves) leaves = low;
    if (hull[6 + axis] < 0 && high > enters) enters = high;
    if (hull[6 + axis] > 0 && high < leaves) leaves = high;
  }
  return enters <= leaves;
}

/** Of two triangles that lie in one plane, rounding must not hide the second. */
const SLACK = 1 + 1e-6;

export function shorten(ray: number, distance: number): void {
  if (distance * SLACK < packet[ray * RAY_WORDS + 6]) packet[ray * RAY_WORDS + 6] = distance * SLACK;
}

export const runsBackward = (ray: number, axis: number): boolean => packet[ray * RAY_WORDS + 3 + axis] < 0;
