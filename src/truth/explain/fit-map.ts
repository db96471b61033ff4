import { extent } from 'simple-statistics';
import type { Fault, LightResult, Needs } from '../../model/evidence/truth.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import type { Values } from './cause.ts';
import { boxProperties, metres, round, roundOutwards } from './changes.ts';

/** Six faces of the larger size would take 400 MB. */
const MAX_CUBE_SIZE = 2048;
export const MAX_MAP_SIZE = 4096;
const MARGIN = 0.08;

export type Box = Pick<LightResult['box'], 'left' | 'right' | 'bottom' | 'top'>;

export const isOneMap = ({ topology }: LightResult): boolean => topology === 'single' || topology === 'tile';

export const largestMapOf = ({ type }: LightResult): number => (type === 'point' ? MAX_CUBE_SIZE : MAX_MAP_SIZE);

export function unionOf(all: Needs[]): Needs {
  const union = (axis: keyof Needs): [number, number] => extent(all.flatMap((needs) => needs[axis]));
  return { x: union('x'), y: union('y'), depthMetres: union('depthMetres') };
}

export const WHOLE_MAP: Needs = { x: [-1, 1], y: [-1, 1], depthMetres: [0, 0] };

/** The part of what is needed that the map covers now. */
export const withinMap = ({ x, y, depthMetres }: Needs): Needs => ({
  x: [Math.max(-1, x[0]), Math.min(1, x[1])],
  y: [Math.max(-1, y[0]), Math.min(1, y[1])],
  depthMetres,
});

/** A sun's sides that hold what is needed, with a margin wherever they move. */
export function boxFor({ box }: LightResult, needs: Needs): Box {
  const edges = (low: number, high: number, [least, most]: [number, number]): number[] =>
    [least, most].map((clip, end) => {
      if (Math.abs(clip) === 1) return clip < 0 ? low : high;
      const width = ((most - least) * (high - low)) / 2;
      const edge = (low + high) / 2 + (clip * (high - low)) / 2 + (end ? MARGIN : -MARGIN) * width;
      const step = 10 ** (Math.floor(Math.log10(width)) - 1) / 2;
      return Number(((end ? Math.ceil : Math.floor)(edge / step) * step).toPrecision(8));
    });
  const [[left, right], [bottom, top]] = [edges(box.left, box.right, needs.x), edges(box.bottom, box.top, needs.y)];
  return { left, right, bottom, top };
}

/** By what factor a sun's texels grow under other sides. */
export const growthUnder = ({ box: old }: LightResult, box: Box): number =>
  Math.max(box.right - box.left, box.top - box.bottom) / Math.max(old.right - old.left, old.top - old.bottom);

/**
 * A map over what is needed, large enough for texels of at most `wantedShare` of the picture's height if any is, with
 * biases for those texels. Only a sun's sides can be fitted. `limit` says what to do where even the largest is too coarse.
 */
export function refit(
  light: LightResult,
  { texelMetres, texelShare = 0, supportTexels }: Pick<Fault, 'texelMetres' | 'texelShare' | 'supportTexels'>,
  needs: Needs,
  wantedShare: number,
): { values: Values; limit?: string } {
  const box = light.type === 'directional' && isOneMap(light) ? boxFor(light, needs) : undefined;
  const growth = box ? growthUnder(light, box) : 1;
  const { bias = 0, normalBias = 0, mapSize = [0] } = light.settings ?? {};
  const size = Math.max(...mapSize);
  const wantedSize = 2 ** Math.ceil(Math.log2((size * growth * texelShare) / wantedShare));
  const newSize = Math.max(size, Math.min(largestMapOf(light), wantedSize || 0));
  const factor = growth * (size / newSize || 1);
  const fitting = roundOutwards(texelMetres * factor * supportTexels);
  const values: Values = {
    ...boxProperties(box ?? {}),
    ...(newSize > size && { 'shadow.mapSize.width': newSize, 'shadow.mapSize.height': newSize }),
    ...(factor < 1
      ? { 'shadow.normalBias': fitting, 'shadow.bias': round(bias * factor) }
      : { 'shadow.normalBias': Math.max(normalBias, Math.min(fitting, roundOutwards(normalBias * factor))) }),
  };
  if (texelShare * factor < Math.max(TRUTH.fineTexel, wantedShare) * 1.5) return { values };
  const limit = `Even a ${largestMapOf(light)} map would have texels of ${metres(texelMetres * factor)}`;
  if (light.type !== 'directional')
    return { values, limit: `${limit}. Move the light nearer${light.type === 'spot' ? ', or narrow its angle' : ''}.` };
  const remedy = isOneMap(light)
    ? 'Keep a smaller map around the player, or use cascades: `shadowcheck compare` ranks those that this app can run.'
    : 'Add a cascade, or shorten the distance that they cover.';
  return { values, limit: `${limit}. ${remedy}` };
}
