import { quantile, sum } from 'simple-statistics';
import { groupBy, largestGroups } from '../../model/collections.ts';
import type { LightResult } from '../../model/evidence/truth.ts';
import type { TruthSample } from '../../model/evidence/truth-sample.ts';
import { threshold } from '../../model/thresholds.ts';
import type { GroundTruth } from '../rays/ground-truth.ts';
import { type Tracer, UNSURE } from '../rays/tracer.ts';
import { BLOCKED, type Comparison, EITHER, LEAST_DIFFERENCE, LIT, UNCHECKED } from './comparison.ts';
import { withoutFade } from './fade.ts';
import { addLostShadows, type Unflagged } from './lost-shadows.ts';
import { addNonCasters } from './non-casters.ts';
import { clearanceOf, factsAt, type PixelFacts, PLAIN_TEXELS } from './pixel-facts.ts';
import { compare } from './reference.ts';
import { markUnresolved } from './resolution.ts';
import { type WrongShadow, wrongShadowsOf } from './shadows.ts';
import { beyondTolerance, isBesideEdge, isMatchedBeside, isThinLine } from './tolerance.ts';

const INDOOR_LIGHT = threshold('truth.indoorLight');
/** Past so many wrong pixels, neighbours share the rays of one. */
const MOST_EXAMINED = 4000;

type Totals = Pick<LightResult, 'checked' | 'unchecked' | 'shadowed' | 'error' | 'uncheckedBehind' | 'shadowCasters'>;
type Gaps = Pick<LightResult, 'contactGapMetres' | 'contactGapPixels'>;

/** How wrong one light's shadows look. This alone decides the verdict. */
export interface Measure {
  readonly comparison: Comparison;
  /** By pixel: how visibly it differs from the right picture, from 0 to 1. */
  readonly error: Readonly<Float32Array>;
  /** Every pixel with an error, by the one that was examined for it and its neighbours. */
  readonly blocks: ReadonlyMap<PixelFacts, number[]>;
  readonly wrongShadows: readonly WrongShadow[];
  readonly unflagged: readonly Unflagged[];
  readonly figures: Totals & Gaps & Pick<LightResult, 'excused' | 'unlit'>;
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
    if (difference > LEAST_DIFFERENCE) wrong.push(pixel);
  }
  const castersOver = (pixels: number[]): Totals['shadowCasters'] & {} =>
    largestGroups(pixels, (pixel) => rays.met.sorts[pixel] >= UNSURE && rays.casterAt(pixel)?.object).flatMap(
      ([at, own]) =>
        typeof at === 'number'
          ? { name: sample.objects[at].name, path: sample.objects[at].path, pixels: own.length }
          : [],
    );
  const unsure = unchecked.filter((pixel) => rays.met.sorts[pixel] === UNSURE);
  return {
    ...{ checked, error, wrong, unchecked: unchecked.length, shadowed: shadowed.length },
    shadowCasters: castersOver(shadowed.concat(unchecked)),
    uncheckedBehind: [...new Set(castersOver(unsure).map(({ name }) => name))],
  };
}

function blocksOf(comparison: Comparison, pixels: number[]): Map<PixelFacts, number[]> {
  const { surface, truth, implied, unresolved } = comparison;
  const side = Math.ceil(Math.sqrt(pixels.length / MOST_EXAMINED));
  const blocks = groupBy(pixels, (pixel) => {
    const place = Math.floor((pixel % surface.width) / side) + surface.width * Math.floor(pixel / surface.width / side);
    return `${place} ${surface.drawAt(pixel)} ${truth[pixel]} ${implied[pixel]} ${unresolved[pixel]}`;
  });
  return new Map([...blocks.values()].map((own) => [factsAt(comparison, own[own.length >> 1]), own]));
}

/** The lit strips at the casters' feet, tolerated or not. */
function gapsOf(blocks: Map<PixelFacts, number[]>): Gaps {
  const gaps = [...blocks].filter(([facts]) => {
    const { comparison, pixel, outcome, depthBiasMetres, supportMetres, pixelMetres, texelMetres } = facts;
    const reachMetres = supportMetres + pixelMetres + Math.max(depthBiasMetres, PLAIN_TEXELS * texelMetres);
    const isAtFoot = outcome.hit !== undefined && outcome.hit.distance <= reachMetres;
    return isAtFoot && facts.seen > 0.5 && !isBesideEdge(comparison, pixel);
  });
  const widths = gaps.map(([facts]) => clearanceOf(facts));
  const contactGapMetres = widths.length > 0 ? quantile(widths, 0.9) : 0;
  return { contactGapMetres, contactGapPixels: sum(gaps.map(([, { length }]) => length)) };
}

/** @param nonCasters Gives a tracer of the sample's surfaces that cast nothing. */
export async function measureLight(
  sample: TruthSample,
  lightIndex: number,
  rays: GroundTruth,
  nonCasters: () => Tracer,
  distanceMetres?: number,
): Promise<Measure> {
  const { comparison, unread, unlit } = await compare(sample, lightIndex, rays, distanceMetres);
  const unflagged = [...(await addLostShadows(comparison, unread)), ...(await addNonCasters(comparison, nonCasters))];
  const { truth, implied, unresolved } = comparison;
  const { wrong, ...totals } = totalsOf(comparison);
  const visible = wrong.filter((pixel) => comparison.visibleDifferenceAt(pixel) > 0);

  if (visible.length > 0) await markUnresolved(comparison, visible);
  const hasNoTolerance = (pixel: number): boolean => implied[pixel] + unresolved[pixel] > 0;
  const offEdges = visible.filter(
    (pixel) => hasNoTolerance(pixel) || !(isMatchedBeside(comparison, pixel) && isBesideEdge(comparison, pixel)),
  );
  const examined = blocksOf(comparison, offEdges);
  const isIndoors = totals.checked - totals.shadowed < INDOOR_LIGHT * totals.checked;
  const sorts = groupBy(examined.keys(), (facts) =>
    hasNoTolerance(facts.pixel) ? 'certain' : isThinLine(facts, isIndoors) ? 'line' : 'doubtful',
  );
  const confirmed = withoutFade(comparison, await beyondTolerance(comparison, sorts.get('doubtful') ?? []));

  const pixelsOf = (some: PixelFacts[] = []): number[] => some.flatMap((facts) => examined.get(facts) ?? []);
  const blocks = new Map([...(sorts.get('certain') ?? []), ...confirmed].map((facts) => [facts, pixelsOf([facts])]));
  const error = new Float32Array(truth.length);
  const counted = [...blocks.values()].flat();
  for (const pixel of counted) error[pixel] = comparison.visibleDifferenceAt(pixel);
  const contact = pixelsOf(sorts.get('line')).length;
  const [faint, edge] = [wrong.length - visible.length, visible.length - offEdges.length];
  const excused = { faint, edge, contact, filter: offEdges.length - counted.length - contact };
  const figures = { ...totals, ...gapsOf(examined), excused, unlit: comparison.light.isOn ? unlit : 0 };
  const wrongShadows = counted.length > 0 ? wrongShadowsOf(comparison, error) : [];
  return { comparison, error, blocks, wrongShadows, unflagged, figures };
}
