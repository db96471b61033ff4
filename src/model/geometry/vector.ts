import type { Triple } from '../config/plan.ts';

/** Column-major, as three stores it. */
export type Matrix = readonly number[];

export const dot = (a: Triple, b: Triple): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Triple): number => Math.sqrt(dot(a, a));
export const scaled = (a: Triple, factor: number): Triple => [a[0] * factor, a[1] * factor, a[2] * factor];
export const unit = (a: Triple): Triple => scaled(a, 1 / length(a));
export const minus = (a: Triple, b: Triple): Triple => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

export const moved = (point: Triple, direction: Triple, distance: number): Triple => [
  point[0] + direction[0] * distance,
  point[1] + direction[1] * distance,
  point[2] + direction[2] * distance,
];

export const cross = (a: Triple, b: Triple): Triple => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** Row `row` of the matrix applied to a point. */
export const rowAt = (m: Matrix, row: number, p: Triple): number =>
  m[row] * p[0] + m[row + 4] * p[1] + m[row + 8] * p[2] + m[row + 12];

export const transformed = (m: Matrix, p: Triple): Triple => [rowAt(m, 0, p), rowAt(m, 1, p), rowAt(m, 2, p)];

export const rotated = (m: Matrix, v: Triple): Triple => [
  m[0] * v[0] + m[4] * v[1] + m[8] * v[2],
  m[1] * v[0] + m[5] * v[1] + m[9] * v[2],
  m[2] * v[0] + m[6] * v[1] + m[10] * v[2],
];

export interface Sphere {
  centre: Triple;
  radius: number;
}

/** Whether the ray from `origin` along the unit `direction` comes within `margin` of the sphere. */
export function passesThrough(origin: Triple, direction: Triple, { centre, radius }: Sphere, margin: number): boolean {
  const toCentre = minus(centre, origin);
  return length(moved(toCentre, direction, -Math.max(0, dot(toCentre, direction)))) <= radius + margin;
}

/** How far apart 32-bit floats lie at this point's largest coordinate. */
export const floatStepAt = (point: Triple): number =>
  2 ** (Math.floor(Math.log2(Math.max(Math.abs(point[0]), Math.abs(point[1]), Math.abs(point[2])))) - 23);
