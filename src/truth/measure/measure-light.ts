import { quantile, sum } from 'simple-statistics';
import { groupBy, largestGroups } from '../../model/collections.ts';
import type { LightResult } from '../../model/evidence/truth.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { type Tracer, UNSURE } from '../rays/tracer.ts';
import { BLOCKED, type Comparison, EITHER, LIT, UNCHECKED } from './comparison.ts';
import { withoutFade } from './fade.ts';
import { addLostShadows, type Unflagged } from './lost-shadows.ts';
import { addNonCasters } from './non-casters.ts';
import { withoutUnmissedShade } from './own-shade.ts';
import { clearanceOf, factsAt, type PixelFacts } from './pixel-facts.ts';
import type { Compared } from './reference.ts';
import { markUnresolved } from './resolution.ts';
import { type WrongShadow, wrongShadowsOf } from './shadows.ts';
import { beyondTolerance, isBesideEdge, isInClutter, isMatchedBeside, isThinLine } from './tolerance.ts';

/** Past so many wrong pixels, neighbours share the rays of one. Faint ones weigh little, so more of them do. */
const MOST_EXAMINED = { plain: 2000, faint: 500 };
const FAINT_ERROR = 0.1;

type Totals = Pick<LightResult, 'checked' | 'unchecked' | 'shadowed' | 'error' | 'shadowCasters'>;
type Gaps = Pick<LightResult, 'contactGapMetres' | 'contactGapPixels'>;

/** How wrong one light's shadows look. This alone decides the verdict. */
export interface Measure {
  readonly comparison: Comparison;
  /** By pixel: how visibly it differs from the right picture, from 0 to 1. A shadow is half as missed in clutter. */
  readonly error: Readonly<Float32Array>;
  /** Every pixel with an error, by the one that was examined for it and its neighbours. */
  readonly blocks: ReadonlyMap<PixelFacts, number[]>;
  readonly wrongShadows: readonly WrongShadow[];
  readonly unflagged: readonly Unflagged[];
  readonly figures: Totals & Gaps & Pick<LightResult, 'excused' | 'unlit' | 'isFaint'>;
}

function totalsOf(comparison: Comparison): Totals & { wrong: number[] } {
  const { truth, seen, rays, sample } = comparison;
  const [wrong, shadowed, unchecked]: number[][] = [[], [], []];
  let [checked, error] = [0, 0];
  for (let pixel = 0; pixel < truth.length; pixel++) {
    if (truth[pixel] <= EITHER) checked++;
    if (truth[pixel] === BLOCKED || (truth[pixel] === EITHER && seen[pixel] < 1)) shadowed.push(pixel);
    if (truth[pixel] === UNCHECKED) unchecked.push(pixel);
    const difference = truth[pixel] <= LIT ? comparison.differenceAt(pixel) : 0;
    error += difference;
    if (difference > TRUTH.leastDifference) wrong.push(pixel);
  }
  const objectAt = (pixel: number) =>
    rays.met.sorts[pixel] >= UNSURE && sample.objects[rays.casterAt(pixel)?.object ?? -1];
  const shadowCasters = largestGroups(shadowed.concat(unchecked), objectAt).flatMap(([by, own]) =>
    by ? { name: by.name, path: by.path, pixels: own.length } : [],
  );
  return { checked, error, wrong, unchecked: unchecked.length, shadowed: shadowed.length, shadowCasters };
}

function blocksOf(comparison: Comparison, pixels: number[]): Map<PixelFacts, number[]> {
  const { surface, truth, implied, unresolved } = comparison;
  const { width } = surface;
  const sorts = groupBy(pixels, (pixel) => (comparison.errorAt(pixel) < FAINT_ERROR ? 'faint' : 'plain'));
  const blocks = [...sorts].flatMap(([sort, own]) => {
    const side = Math.ceil(Math.sqrt(own.length / MOST_EXAMINED[sort]));
    const keyOf = (pixel: number): number => {
      const place = Math.floor((pixel % width) / side) + width * Math.floor(pixel / width / side);
      const state = truth[pixel] + 2 * unresolved[pixel] + 8 * implied[pixel];
      return place + surface.pixels * (state + 64 * surface.drawAt(pixel));
    };
    return [...groupBy(own, keyOf).values()];
  });
  return new Map(blocks.map((own) => [factsAt(comparison, own[own.length >> 1]), own]));
}

/** The false shadow that most lit pixels around this one share, so that grain counts for less than stripes. */
function evenShadeAt(comparison: Comparison, pixel: number): number {
  const lit = comparison.around(pixel).filter((at) => comparison.truth[at] === LIT);
  return quantile(
    lit.map((at) => 1 - comparison.seen[at]),
    0.25,
  );
}

/** The lit strips at the casters' feet, tolerated or not. */
function gapsOf(blocks: Map<PixelFacts, number[]>): Gaps {
  const gaps = [...blocks].filter(([facts]) => {
    const { comparison, pixel, outcome, depthBiasMetres, supportMetres, pixelMetres, texelMetres } = facts;
    const reachMetres = supportMetres + pixelMetres + Math.max(depthBiasMetres, TRUTH.plainTexels * texelMetres);
    const isAtFoot = outcome.hit !== undefined && outcome.hit.distance <= reachMetres;
    return isAtFoot && facts.seen > 0.5 && !isBesideEdge(comparison, pixel);
  });
  const widths = gaps.map(([facts]) => clearanceOf(facts));
  const contactGapMetres = widths.length > 0 ? quantile(widths, 0.9) : 0;
  return { contactGapMetres, contactGapPixels: sum(gaps.map(([, { length }]) => length)) };
}

/** @param nonCasters A tracer of the sample's surfaces that cast nothing. */
export async function measureLight(
  { comparison, unread, unlit, isFaint }: Compared,
  nonCasters: Tracer,
): Promise<Measure> {
  const unflagged = [...(await addLostShadows(comparison, unread)), ...(await addNonCasters(comparison, nonCasters))];
  const { truth, implied, unresolved } = comparison;
  const { wrong, ...totals } = totalsOf(comparison);
  const visible = wrong.filter((pixel) => comparison.errorAt(pixel) > 0);

  if (visible.length > 0) await markUnresolved(comparison, visible);
  const hasNoTolerance = (pixel: number): boolean => implied[pixel] + unresolved[pixel] > 0;
  const offEdges = visible.filter(
    (pixel) => hasNoTolerance(pixel) || !(isMatchedBeside(comparison, pixel) && isBesideEdge(comparison, pixel)),
  );
  const examined = blocksOf(comparison, offEdges);
  const isIndoors = totals.checked - totals.shadowed < TRUTH.indoorLight * totals.checked;
  const sorts = groupBy(examined.keys(), (facts) =>
    hasNoTolerance(facts.pixel) ? 'certain' : isThinLine(facts, isIndoors) ? 'line' : 'doubtful',
  );
  const untolerated = await beyondTolerance(comparison, sorts.get('doubtful') ?? []);
  const confirmed = withoutUnmissedShade(comparison, withoutFade(comparison, untolerated));

  const pixelsOf = (some: PixelFacts[] = []): number[] => some.flatMap((facts) => examined.get(facts) ?? []);
  const blocks = new Map([...(sorts.get('certain') ?? []), ...confirmed].map((facts) => [facts, pixelsOf([facts])]));
  const error = new Float32Array(truth.length);
  for (const [facts, pixels] of blocks) {
    const { isBlocked, pixel } = facts;
    const weight = isBlocked && isInClutter(comparison, pixel) ? 0.5 : 1;
    const evenShade = isBlocked ? 0 : evenShadeAt(comparison, pixel);
    for (const own of pixels) error[own] = weight * comparison.errorAt(own, evenShade);
    if (pixels.every((own) => error[own] === 0)) blocks.delete(facts);
  }
  const contact = pixelsOf(sorts.get('line')).length;
  const [faint, edge] = [wrong.length - visible.length, visible.length - offEdges.length];
  const excused = { faint, edge, contact, filter: offEdges.length - pixelsOf([...blocks.keys()]).length - contact };
  const figures = { ...totals, ...gapsOf(examined), excused, isFaint, unlit: comparison.light.isOn ? unlit : 0 };
  const wrongShadows = blocks.size > 0 ? wrongShadowsOf(comparison, error) : [];
  return { comparison, error, blocks, wrongShadows, unflagged, figures };
}
