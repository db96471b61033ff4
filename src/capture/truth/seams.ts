import { isWithinSides, type MapFacts, texelWidthAt } from '../../model/light-facts.ts';
import { dot, minus } from '../../model/vector.ts';
import { confirm, isWrong, type ShadowError, suspectsAmong } from './errors.ts';
import type { Reference } from './reference.ts';

/** The usual splits give neighbours two to four times each other's texel, which nobody notices. A fade hides more. */
const MAX_SOFTNESS_RATIO = { hard: 5, faded: 8 };
const LEAST_FADE = 0.05;
/** The band on each side of a border in which the eye compares the two maps, as a factor of its depth or extent. */
const BAND = 1.6;
const LEAST_STEPS = 12;

/** Neighbouring pixels of one surface that sample different maps, the finer map's pixel first. */
interface Border {
  maps: [MapFacts, MapFacts];
  pairs: [number, number][];
}

function findBorders(reference: Reference, mapIndices: Int16Array): Border[] {
  const { surface, light } = reference;
  const borders = new Map<string, Border>();
  for (let pixel = 0; pixel < surface.pixels; pixel++) {
    for (const other of [pixel + 1, pixel + surface.width]) {
      if (!(mapIndices[pixel] >= 0 && mapIndices[other] >= 0) || mapIndices[pixel] === mapIndices[other]) continue;
      const rise = dot(minus(surface.positionAt(other), surface.positionAt(pixel)), surface.faceNormalAt(pixel));
      if (Math.abs(rise) > surface.pixelWidthAt(pixel) || other % surface.width < pixel % surface.width) continue;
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

/** Where one map is far coarser than its neighbour, its pixels near the border are held to the neighbour's tolerance. */
async function softnessJump(reference: Reference, border: Border, mapIndices: Int16Array): Promise<ShadowError[]> {
  const [onBorder] = border.pairs[0];
  const point = reference.surface.positionAt(onBorder);
  const blur = (map: MapFacts): number => map.supportTexels * texelWidthAt(map, point);
  const [fine, coarse] = border.maps.toSorted((a, b) => blur(a) - blur(b));
  if (blur(coarse) / blur(fine) <= MAX_SOFTNESS_RATIO[(fine.fade ?? 0) >= LEAST_FADE ? 'faded' : 'hard']) return [];
  const near = [...reference.traces.keys()].filter((pixel) => isInBand(reference, border, pixel));
  const on = (map: MapFacts): number[] => near.filter((pixel) => reference.light.maps[mapIndices[pixel]] === map);
  // With no edge on the crisp side there is nothing to compare the blur with.
  if (on(fine).length === 0) return [];
  const blurred = await confirm(reference, suspectsAmong(reference, on(coarse), fine));
  const asCoarse = { map: coarse, texelMetres: texelWidthAt(coarse, point) };
  const neighbour = neighbourAt(reference, fine, onBorder);
  return blurred.map(({ suspect, pixels }) => ({
    suspect: { ...suspect, ...asCoarse },
    pixels,
    cause: 'seam/softness',
    neighbour,
  }));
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
      return endsHere || (hugsSide && /unexplained|unseen/.test(cause));
    };
    return errors
      .filter(isPart)
      .map(({ suspect, pixels }): ShadowError => ({ suspect, pixels, cause: 'seam/visibility', neighbour }));
  });
}

/** The errors with their seams added. A seam is the better name for those that had no other explanation. */
export async function withSeams(reference: Reference, errors: ShadowError[]): Promise<ShadowError[]> {
  if (reference.light.maps.length < 2) return errors;
  const mapIndices = Int16Array.from(reference.truth, (_, pixel) =>
    reference.isChecked(pixel) ? reference.mapIndexAt(pixel) : -1,
  );
  const seams = new Map<number, ShadowError>();
  for (const border of findBorders(reference, mapIndices)) {
    const found = [
      ...visibilityJump(reference, border, errors),
      ...(await softnessJump(reference, border, mapIndices)),
    ];
    for (const seam of found) seams.set(seam.suspect.pixel, seam);
  }
  const jumps = new Set(
    [...seams.values()].filter(({ cause }) => cause === 'seam/visibility').map(({ suspect }) => suspect.map),
  );
  const kept = errors.filter(({ cause, suspect }) => !(/unexplained|unseen/.test(cause) && jumps.has(suspect.map)));
  return [...kept, ...seams.values()];
}
