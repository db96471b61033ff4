// The one source of another frustum or size for a map: a finding's hint, and each such trial of `tune`.
import type { Fault, LightResult, Needs } from '../../model/evidence/truth.ts';
import { threshold } from '../../model/thresholds.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { type Biases, biasesOf, biasValues, type TunedLight } from './biases.ts';
import { boxProperties, metres, round } from './changes.ts';
import {
  boxBetween,
  boxFor,
  type Frame,
  isOneMap,
  isStill,
  largestMapOf,
  sizeOf,
  texelGrowthUnder,
  unionOf,
  WHOLE_MAP,
} from './fit-map.ts';

export const CHEAP_MAP = threshold('tune.cheapMap');

type Texels = Pick<Fault, 'texelMetres' | 'texelShare'>;

/** The frame, with the same biases in texels unless they are large already, and a blur that is no wider in the world. */
export function frameValues(light: TunedLight, frame: Frame): Record<string, number> {
  const { box, focus, size = sizeOf(light) } = frame;
  const [radius, growth] = [light.settings?.radius ?? 1, texelGrowthUnder(light, frame)];
  const kept = (share: number, at: number): number =>
    Math.min(share, Math.max([1, 0.5][at], share / Math.max(1, growth)));
  return {
    ...(box && boxProperties(box)),
    ...(focus && { 'shadow.focus': focus }),
    ...(size !== sizeOf(light) && { 'shadow.mapSize.width': size, 'shadow.mapSize.height': size }),
    ...(radius > 1 && growth > 1 && { 'shadow.radius': Math.max(1, round(radius / growth)) }),
    ...(growth !== 1 && biasValues(light, biasesOf(light).map(kept) as Biases, growth)),
  };
}

/**
 * The frame, in the smallest map whose texels are at most `mostShare` of the picture's height. Texels that are not
 * fine make some shadow coarse sooner or later, so while that costs little it grows until they are.
 */
export function sized(light: LightResult, frame: Frame, { texelShare = 0 }: Partial<Texels>, mostShare: number): Frame {
  const sizeFor = (share: number): number =>
    2 ** Math.ceil(Math.log2((sizeOf(light) * texelGrowthUnder(light, frame) * texelShare) / share));
  const wanted = Math.max(sizeFor(mostShare), Math.min(sizeFor(TRUTH.fineTexel), CHEAP_MAP));
  return { ...frame, size: Math.max(sizeOf(light), Math.min(wanted, largestMapOf(light))) };
}

/** A sun's sides, a share of the way to those that hold what they cut off. */
export const widened = (light: LightResult, cutOff: Needs[], share: number): Frame => ({
  box: boxBetween(light.box, boxFor(light, unionOf([WHOLE_MAP, ...cutOff])), share, !isStill(light)),
});

/** What to do where even this frame, in the largest map, is too coarse. */
export function limitOf(light: LightResult, frame: Frame, { texelMetres, texelShare = 0 }: Texels): string | undefined {
  const growth = texelGrowthUnder(light, frame);
  if (texelShare * growth <= TRUTH.passableTexel) return undefined;
  const limit = `Even a ${largestMapOf(light)} map would have texels of ${metres(texelMetres * growth)}`;
  if (light.type !== 'directional')
    return `${limit}. Move the light nearer${light.type === 'spot' ? ', or narrow its angle' : ''}.`;
  const remedy = isOneMap(light)
    ? 'Keep a smaller map around the player, or use cascades: `shadowcheck compare` ranks those that this app can run.'
    : 'Add a cascade, or shorten the distance that they cover.';
  return `${limit}. ${remedy}`;
}
