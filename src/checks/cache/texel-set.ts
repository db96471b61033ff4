import type { Region } from '../../model/evidence/cache.ts';

/** Texels, as disjoint regions. */
export type TexelSet = readonly Region[];

export const setOf = (region: Region | null): TexelSet => (region ? [region] : []);

export const countOf = (set: TexelSet): number => set.reduce((sum, [x0, y0, x1, y1]) => sum + (x1 - x0) * (y1 - y0), 0);

function cut(region: Region, hole: Region): Region[] {
  const [x0, y0, x1, y1] = region;
  const [left, right] = [Math.max(x0, hole[0]), Math.min(x1, hole[2])];
  const [top, bottom] = [Math.max(y0, hole[1]), Math.min(y1, hole[3])];
  if (left >= right || top >= bottom) return [region];
  const around: Region[] = [
    [x0, y0, x1, top],
    [x0, bottom, x1, y1],
    [x0, top, left, bottom],
    [right, top, x1, bottom],
  ];
  return around.filter((part) => part[2] > part[0] && part[3] > part[1]);
}

export const without = (set: TexelSet, holes: TexelSet): TexelSet =>
  holes.reduce<TexelSet>((rest, hole) => rest.flatMap((region) => cut(region, hole)), set);

export const joined = (set: TexelSet, added: TexelSet): TexelSet => [...without(set, added), ...added];

export const shared = (a: TexelSet, b: TexelSet): TexelSet => without(a, without(a, b));
