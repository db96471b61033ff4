import { quantile } from 'simple-statistics';
import type { Cause } from '../../model/evidence/truth.ts';
import { isWithinSides, type MapFacts, texelWidthAt } from '../../model/geometry/light-facts.ts';
import { threshold } from '../../model/thresholds.ts';
import { isWrong, type ShadowError } from './errors.ts';
import { BLOCKED, type Reference } from './reference.ts';
import { suspectAt } from './suspect.ts';
import { isBesideEdge } from './tolerance.ts';

const MAX_SOFTNESS_RATIO = { hard: threshold('truth.seamSoftness'), faded: threshold('truth.fadedSeamSoftness') };
const LEAST_FADE = 0.05;
/** The band on each side of a border in which the eye compares the two maps, as a factor of its depth or extent. */
const BAND = 1.6;
const LEAST_STEPS = 12;
const LEAST_PALING = threshold('truth.seamPaling');

/** Neighbouring pixels of one surface that sample different maps, the finer map's pixel first. */
interface Border {
  maps: [MapFacts, MapFacts];
  pairs: [number, number][];
}

const isUnexplained = (cause: Cause): boolean => /unexplained|unseen/.test(cause);

function findBorders(reference: Reference, mapIndices: Int16Array): Border[] {
  const { surface, light } = reference;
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

function isInBand({ surface }: Reference, { maps, pairs }: Border, pixel: number): boolean {
  if (maps[0].viewDepthMetres) {
    const ratio = surface.depthAt(pixel) / surface.depthAt(pairs[0][0]);
    return ratio < BAND && ratio > 1 / BAND;
  }
  return maps.every((map) => isWithinSides(map, surface.positionAt(pixel), (map.width * (1 - BAND)) / 2));
}

function neighbourAt({ surface }: Reference, map: MapFacts, pixel: number): ShadowError['neighbour'] {
  return {
    map: map.name,
    texelMetres: texelWidthAt(map, surface.positionAt(pixel)),
    viewDepthMetres: surface.depthAt(pixel),
  };
}

/** The checked pixels on each side of a border, near it. */
function bandsOf(reference: Reference, border: Border, mapIndices: Int16Array): number[][] {
  return border.maps.map((map) => {
    const index = reference.light.maps.indexOf(map);
    const pixels: number[] = [];
    for (let pixel = 0; pixel < mapIndices.length; pixel++) {
      if (mapIndices[pixel] === index && isInBand(reference, border, pixel)) pixels.push(pixel);
    }
    return pixels;
  });
}

/** Every pixel on one side of a border that differs from truth, whatever its own map's tolerance. */
function seamOn(reference: Reference, border: Border, side: number, band: number[], cause: Cause): ShadowError[] {
  const neighbour = neighbourAt(reference, border.maps[1 - side], border.pairs[0][0]);
  const wrong = band.filter((pixel) => reference.traces.has(pixel) && !isBesideEdge(reference, pixel));
  return wrong.map((pixel) => ({ suspect: suspectAt(reference, pixel), pixels: [pixel], cause, neighbour }));
}

function softnessJump(reference: Reference, border: Border, bands: () => number[][]): ShadowError[] {
  const point = reference.surface.positionAt(border.pairs[0][0]);
  const blurs = border.maps.map((map) => map.supportTexels * texelWidthAt(map, point));
  const [fine, coarse] = blurs[0] < blurs[1] ? [0, 1] : [1, 0];
  if (blurs[coarse] / blurs[fine] <= MAX_SOFTNESS_RATIO[(border.maps[fine].fade ?? 0) >= LEAST_FADE ? 'faded' : 'hard'])
    return [];
  // With no edge on the crisp side there is nothing to compare the blur with.
  const hasEdge = bands()[fine].some((pixel) => isBesideEdge(reference, pixel));
  return hasEdge ? seamOn(reference, border, coarse, bands()[coarse], 'seam/softness') : [];
}

/** Blur lightens a thin shadow unevenly. Shadows that all stop at one level of grey are paler than their neighbours'. */
function depthJump(reference: Reference, border: Border, bands: () => number[][]): ShadowError[] {
  const { truth, seen } = reference;
  const crossing = border.pairs.filter(([a, b]) => truth[a] === BLOCKED && truth[b] === BLOCKED);
  if (!crossing.some(([a, b]) => Math.abs(seen[a] - seen[b]) > LEAST_PALING)) return [];
  const levels = bands().map((band) => band.filter((pixel) => truth[pixel] === BLOCKED).map((pixel) => seen[pixel]));
  if (levels.some(({ length }) => length < LEAST_STEPS)) return [];
  return [0, 1].flatMap((side) => {
    const [darkest, common] = quantile(levels[side], [0.05, 0.4]);
    const isPale =
      darkest - quantile(levels[1 - side], 0.05) > LEAST_PALING && common - darkest < 0.02 && common < 0.99;
    return isPale ? seamOn(reference, border, side, bands()[side], 'seam/visibility') : [];
  });
}

/** Errors that end exactly at a border, or that hug it, show as a line whatever else causes them. */
function visibilityJump(reference: Reference, border: Border, errors: ShadowError[]): ShadowError[] {
  const { truth, surface } = reference;
  const spoilt = new Set(errors.flatMap(({ pixels }) => pixels));
  const isStep = (wrong: number, right: number): boolean => spoilt.has(wrong) && !isWrong(reference, right);
  return border.maps.flatMap((map, side) => {
    const steps = border.pairs.filter(
      (pair) => truth[pair[0]] === truth[pair[1]] && isStep(pair[side], pair[1 - side]),
    );
    const alike = border.pairs.filter(([a, b]) => truth[a] === truth[b] && truth[a] === truth[steps[0]?.[0]]);
    // Acne on both sides has clean pixels beside spoilt ones too, but there the other side is as bad.
    const beyond = alike.filter((pair) => spoilt.has(pair[1 - side]));
    const endsHere = steps.length >= Math.max(LEAST_STEPS, 0.25 * alike.length, 4 * beyond.length);
    const neighbour = neighbourAt(reference, border.maps[1 - side], border.pairs[0][0]);
    const isPart = ({ suspect, cause }: ShadowError): boolean => {
      if (suspect.map !== map || !isInBand(reference, border, suspect.pixel)) return false;
      const hugsSide = !isWithinSides(map, surface.positionAt(suspect.pixel), map.supportTexels + 1);
      // The faces of a cube share their settings, so a fault that has a cause of its own is no seam between them.
      return isUnexplained(cause) ? endsHere || hugsSide : endsHere && reference.light.type !== 'point';
    };
    return errors
      .filter(isPart)
      .map(({ suspect, pixels }): ShadowError => ({ suspect, pixels, cause: 'seam/visibility', neighbour }));
  });
}

/** The errors with their seams added. A seam is the better name for those that had no other explanation. */
export function withSeams(reference: Reference, errors: ShadowError[]): ShadowError[] {
  if (reference.light.maps.length < 2) return errors;
  const mapIndices = Int16Array.from(reference.truth, (_, pixel) =>
    reference.isChecked(pixel) ? reference.mapIndexAt(pixel) : -1,
  );
  const seams = new Map<number, ShadowError>();
  for (const border of findBorders(reference, mapIndices)) {
    let known: number[][] | undefined;
    const bands = (): number[][] => {
      known ??= bandsOf(reference, border, mapIndices);
      return known;
    };
    const found = [
      ...visibilityJump(reference, border, errors),
      ...depthJump(reference, border, bands),
      ...softnessJump(reference, border, bands),
    ];
    for (const seam of found) seams.set(seam.suspect.pixel, seam);
  }
  const jumps = new Set(
    [...seams.values()].filter(({ cause }) => cause === 'seam/visibility').map(({ suspect }) => suspect.map),
  );
  const kept = errors.filter(({ cause, suspect }) => !(isUnexplained(cause) && jumps.has(suspect.map)));
  return [...kept, ...seams.values()];
}
