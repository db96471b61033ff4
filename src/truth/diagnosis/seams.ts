import { quantile } from 'simple-statistics';
import type { Cause } from '../../model/evidence/truth.ts';
import { isWithinSides, type MapFacts, texelWidthAt } from '../../model/geometry/light-facts.ts';
import { threshold } from '../../model/thresholds.ts';
import { BLOCKED, type Comparison } from './comparison.ts';
import { isWrong, type ShadowError } from './errors.ts';
import { suspectAt, WHOLLY } from './suspect.ts';
import { isBesideEdge } from './tolerance.ts';

const MAX_SOFTNESS_RATIO = { hard: threshold('truth.seamSoftness'), faded: threshold('truth.fadedSeamSoftness') };
const LEAST_FADE = threshold('truth.seamFade');
const BAND = threshold('truth.seamBand');
const LEAST_STEPS = threshold('truth.seamPixels');
const LEAST_BORDER_SHARE = threshold('truth.seamBorderShare');
const LEAST_ONE_SIDEDNESS = threshold('truth.seamOneSided');
const [DARKEST, COMMON, SAME_LEVEL] = [
  threshold('truth.seamDarkest'),
  threshold('truth.seamCommon'),
  threshold('truth.seamLevel'),
];
const LEAST_PALING = threshold('truth.seamPaling');

/** Neighbouring pixels of one surface that sample different maps, the finer map's pixel first. */
interface Border {
  maps: [MapFacts, MapFacts];
  pairs: [number, number][];
}

const isUnexplained = (cause: Cause): boolean => /unexplained|unseen/.test(cause);

function findBorders(comparison: Comparison, mapIndices: Int16Array): Border[] {
  const { surface, light } = comparison;
  const borders = new Map<string, Border>();
  for (let pixel = 0; pixel < surface.pixels; pixel++) {
    for (const other of [pixel + 1, pixel + surface.width]) {
      if (!(mapIndices[pixel] >= 0 && mapIndices[other] >= 0) || mapIndices[pixel] === mapIndices[other]) continue;
      if (!surface.areJoined(pixel, other)) continue;
      const pair: [number, number] = mapIndices[pixel] < mapIndices[other] ? [pixel, other] : [other, pixel];
      const [first, second] = pair.map((each) => mapIndices[each]);
      const border = borders.get(`${first} ${second}`) ?? { maps: [light.maps[first], light.maps[second]], pairs: [] };
      border.pairs.push(pair);
      borders.set(`${first} ${second}`, border);
    }
  }
  return [...borders.values()];
}

function isInBand({ surface }: Comparison, { maps, pairs }: Border, pixel: number): boolean {
  if (maps[0].viewDepthMetres) {
    const ratio = surface.depthAt(pixel) / surface.depthAt(pairs[0][0]);
    return ratio < BAND && ratio > 1 / BAND;
  }
  return maps.every((map) => isWithinSides(map, surface.positionAt(pixel), (map.width * (1 - BAND)) / 2));
}

function neighbourAt({ surface }: Comparison, map: MapFacts, pixel: number): ShadowError['neighbour'] {
  return {
    map: map.name,
    texelMetres: texelWidthAt(map, surface.positionAt(pixel)),
    viewDepthMetres: surface.depthAt(pixel),
  };
}

/** The checked pixels on each side of a border, near it. */
function bandsOf(comparison: Comparison, border: Border, mapIndices: Int16Array): number[][] {
  return border.maps.map((map) => {
    const index = comparison.light.maps.indexOf(map);
    const pixels: number[] = [];
    for (let pixel = 0; pixel < mapIndices.length; pixel++) {
      if (mapIndices[pixel] === index && isInBand(comparison, border, pixel)) pixels.push(pixel);
    }
    return pixels;
  });
}

/** Every pixel on one side of a border that differs from truth, whatever its own map's tolerance. */
function seamOn(comparison: Comparison, border: Border, side: number, band: number[], cause: Cause): ShadowError[] {
  const neighbour = neighbourAt(comparison, border.maps[1 - side], border.pairs[0][0]);
  const wrong = band.filter((pixel) => comparison.differsAt(pixel) && !isBesideEdge(comparison, pixel));
  return wrong.map((pixel) => ({ suspect: suspectAt(comparison, pixel), pixels: [pixel], cause, neighbour }));
}

function softnessJump(comparison: Comparison, border: Border, bands: () => number[][]): ShadowError[] {
  const point = comparison.surface.positionAt(border.pairs[0][0]);
  const blurs = border.maps.map((map) => map.supportTexels * texelWidthAt(map, point));
  const [fine, coarse] = blurs[0] < blurs[1] ? [0, 1] : [1, 0];
  if (blurs[coarse] / blurs[fine] <= MAX_SOFTNESS_RATIO[(border.maps[fine].fade ?? 0) >= LEAST_FADE ? 'faded' : 'hard'])
    return [];
  // With no edge on the crisp side there is nothing to compare the blur with.
  const hasEdge = bands()[fine].some((pixel) => isBesideEdge(comparison, pixel));
  return hasEdge ? seamOn(comparison, border, coarse, bands()[coarse], 'seam/softness') : [];
}

/** Blur lightens a thin shadow unevenly. Shadows that all stop at one level of grey are paler than their neighbours'. */
function depthJump(comparison: Comparison, border: Border, bands: () => number[][]): ShadowError[] {
  const { truth, seen } = comparison;
  const crossing = border.pairs.filter(([a, b]) => truth[a] === BLOCKED && truth[b] === BLOCKED);
  if (!crossing.some(([a, b]) => Math.abs(seen[a] - seen[b]) > LEAST_PALING)) return [];
  const levels = bands().map((band) => band.filter((pixel) => truth[pixel] === BLOCKED).map((pixel) => seen[pixel]));
  if (levels.some(({ length }) => length < LEAST_STEPS)) return [];
  return [0, 1].flatMap((side) => {
    const [darkest, common] = quantile(levels[side], [DARKEST, COMMON]);
    const isPale =
      darkest - quantile(levels[1 - side], DARKEST) > LEAST_PALING && common - darkest < SAME_LEVEL && common < WHOLLY;
    return isPale ? seamOn(comparison, border, side, bands()[side], 'seam/visibility') : [];
  });
}

/** Errors that end exactly at a border, or that hug it, show as a line whatever else causes them. */
function visibilityJump(comparison: Comparison, border: Border, errors: ShadowError[]): ShadowError[] {
  const { truth, surface } = comparison;
  const spoilt = new Set(errors.flatMap(({ pixels }) => pixels));
  const isStep = (wrong: number, right: number): boolean => spoilt.has(wrong) && !isWrong(comparison, right);
  return border.maps.flatMap((map, side) => {
    const steps = border.pairs.filter(
      (pair) => truth[pair[0]] === truth[pair[1]] && isStep(pair[side], pair[1 - side]),
    );
    const alike = border.pairs.filter(([a, b]) => truth[a] === truth[b] && truth[a] === truth[steps[0]?.[0]]);
    // Acne on both sides has clean pixels beside spoilt ones too, but there the other side is as bad.
    const beyond = alike.filter((pair) => spoilt.has(pair[1 - side]));
    const endsHere =
      steps.length >= Math.max(LEAST_STEPS, LEAST_BORDER_SHARE * alike.length, LEAST_ONE_SIDEDNESS * beyond.length);
    const neighbour = neighbourAt(comparison, border.maps[1 - side], border.pairs[0][0]);
    const isPart = ({ suspect, cause }: ShadowError): boolean => {
      if (suspect.map !== map || !isInBand(comparison, border, suspect.pixel)) return false;
      const hugsSide = !isWithinSides(map, surface.positionAt(suspect.pixel), map.supportTexels + 1);
      // The faces of a cube share their settings, so a fault that has a cause of its own is no seam between them.
      return isUnexplained(cause) ? endsHere || hugsSide : endsHere && comparison.light.type !== 'point';
    };
    return errors
      .filter(isPart)
      .map(({ suspect, pixels }): ShadowError => ({ suspect, pixels, cause: 'seam/visibility', neighbour }));
  });
}

/** The errors with their seams added. A seam is the better name for those that had no other explanation. */
export function withSeams(comparison: Comparison, errors: ShadowError[]): ShadowError[] {
  if (comparison.light.maps.length < 2) return errors;
  const mapIndices = Int16Array.from(comparison.truth, (_, pixel) =>
    comparison.isChecked(pixel) ? comparison.mapIndexAt(pixel) : -1,
  );
  const seams = new Map<number, ShadowError>();
  for (const border of findBorders(comparison, mapIndices)) {
    let known: number[][] | undefined;
    const bands = (): number[][] => {
      known ??= bandsOf(comparison, border, mapIndices);
      return known;
    };
    const found = [
      ...visibilityJump(comparison, border, errors),
      ...depthJump(comparison, border, bands),
      ...softnessJump(comparison, border, bands),
    ];
    for (const seam of found) seams.set(seam.suspect.pixel, seam);
  }
  const jumps = new Set(
    [...seams.values()].filter(({ cause }) => cause === 'seam/visibility').map(({ suspect }) => suspect.map),
  );
  const kept = errors.filter(({ cause, suspect }) => !(isUnexplained(cause) && jumps.has(suspect.map)));
  return [...kept, ...seams.values()];
}
