import type { Rect } from './rect.ts';

/** The one quantiser: the nearest multiple of `step`, counted from the light basis's anchor. Never -0. */
export const snap = (value: number, step: number): number => Math.round(value / step) * step + 0;

/** The whole texels, in blocks of `blockTexels`, that a light-space rectangle touches. */
export function coveringTexels(metres: Rect, texelMetres: number, blockTexels = 1): Rect {
  const block = texelMetres * blockTexels;
  const below = (value: number): number => Math.floor(value / block) * blockTexels + 0;
  const above = (value: number): number => (Math.floor(value / block) + 1) * blockTexels;
  return { x0: below(metres.x0), y0: below(metres.y0), x1: above(metres.x1), y1: above(metres.y1) };
}

const SIZES_PER_OCTAVE = 32;
/** A size is kept until the need for it falls to this share of it. */
const SIZE_HYSTERESIS = 0.92;

/** Rounds a size up to a fixed ladder, so that a slight zoom or a jittered projection leaves a texel grid as it is. */
export function steadySize(metres: number, current = 0): number {
  if (metres <= current && metres > SIZE_HYSTERESIS * current) return current;
  return 2 ** (Math.ceil(Math.log2(metres) * SIZES_PER_OCTAVE) / SIZES_PER_OCTAVE);
}

/** Metres along the light, from the anchor. */
export interface DepthRange {
  near: number;
  far: number;
}

/** Keeps `current` while it holds `needed` without wasting much; else refits, with a guard at each end. */
export function fitDepth(current: DepthRange | null, needed: DepthRange, guardMetres: number): DepthRange {
  const fitted = { near: needed.near - guardMetres, far: needed.far + guardMetres };
  const holds = current !== null && current.near <= needed.near && current.far >= needed.far;
  return holds && current.far - current.near <= 4 * (fitted.far - fitted.near) ? current : fitted;
}
