import type { ObjectFacts, ReceiverDraw, TruthLight } from '../../model/evidence/truth-sample.ts';
import { clipOf, type MapFacts } from '../../model/geometry/light-facts.ts';
import { passesThrough } from '../../model/geometry/vector.ts';
import type { Comparison } from '../measure/comparison.ts';
import type { Measure } from '../measure/measure-light.ts';
import { COARSE_TEXEL, clearanceOf, type PixelFacts, PLAIN_TEXELS } from '../measure/pixel-facts.ts';
import { SHAPELESS } from '../measure/resolution.ts';
import { type Hit, litSideOf } from '../rays/hit.ts';
import { FINE_TEXEL } from './fit-map.ts';

/** Stands in where a light has no map at all. */
const NO_MAP: MapFacts = {
  name: 'map',
  worldToClip: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
  width: 1,
  height: 1,
  supportTexels: 0,
  depthBias: 0,
  normalBiasMetres: 0,
};

/** The blame for an error that is no caster's. */
export const RECEIVER = { caster: undefined };

/** Why a blocker is not in the map. */
export type Absence = 'group' | 'layers' | 'near' | 'far' | 'face' | 'newer' | 'culled';

/** What a cause may know of one error. It can read the measure and cannot change it. */
export interface ErrorFacts extends PixelFacts {
  comparison: Comparison;
  light: TruthLight;
  map: MapFacts;
  hasMap: boolean;
  receiver: ReceiverDraw;
  seen: number;
  implied: number;
  unresolved: number;
  /** Whether texels as large as these are enough to explain an error. */
  isCoarse: boolean;
  /** Of the blockers in the map, the one nearest to the light, which the map keeps. If none is in it, any, and why not. */
  blocker?: { hit: Hit; object: ObjectFacts; absence?: Absence };
  /** The casters that may cast where rays do not find them: those that change, or have two shapes. */
  doubtfulCasters: [index: number, ObjectFacts][];
}

type MapAndLight = Pick<ErrorFacts, 'comparison' | 'map'>;

/** A cache that draws only some casters in a frame leaves each as old as its own last draw. */
export const ageOf = (object: ObjectFacts, { comparison, map }: MapAndLight): number =>
  map.ageFrames ?? object.drawnAgo[comparison.lightIndex] ?? Number.POSITIVE_INFINITY;

/** Whether the object is known to have changed since the map last saw it. */
export const isNewerThanMap = (object: ObjectFacts, facts: MapAndLight): boolean =>
  object.changedAgo !== undefined && object.changedAgo < ageOf(object, facts);

function absenceOf(hit: Hit, { ray }: PixelFacts, { comparison, map }: MapAndLight): Absence | undefined {
  const { light, lightIndex, sample } = comparison;
  const object = sample.objects[hit.draw.object];
  const depth = clipOf(map, hit.point)[2];
  if (object.flaggedGroups.castShadow) return 'group';
  if (light.layersMask !== 0 && (object.layersMask & light.layersMask) === 0) return 'layers';
  if (depth < 0) return 'near';
  if (depth > 1) return 'far';
  if (!['both', litSideOf(hit, ray.direction)].includes(hit.draw.shadowSide)) return 'face';
  if (isNewerThanMap(object, { comparison, map })) return 'newer';
  const drawnAgo = object.drawnAgo[lightIndex];
  const isWhole = map.ageFrames !== undefined && light.topology !== 'custom';
  return drawnAgo !== null && (!isWhole || drawnAgo <= (map.ageFrames ?? 0)) ? undefined : 'culled';
}

function blockerOf(facts: PixelFacts, where: MapAndLight): ErrorFacts['blocker'] {
  const { rays, sample } = where.comparison;
  if (!facts.outcome.hit) return undefined;
  const all = rays.tracer
    .blockers(facts.ray, facts.outcome)
    .map((hit) => ({ hit, object: sample.objects[hit.draw.object], absence: absenceOf(hit, facts, where) }));
  const [kept] = all.filter(({ absence }) => !absence).sort((a, b) => b.hit.distance - a.hit.distance);
  // One side of every closed mesh is left out of the map, so that is the cause only if nothing else is.
  return kept ?? all.find(({ absence }) => absence !== 'face') ?? all[0];
}

/** Returns what gathers the facts of each of a measure's errors. */
export function errorFactsOf({ comparison, unresolved }: Measure): (facts: PixelFacts) => ErrorFacts {
  const { sample, light, lightIndex } = comparison;
  const doubtfulCasters = [...sample.objects.entries()].filter(
    ([, { drawnAgo, changedAgo, isShaderDriven, shapeTrap }]) =>
      drawnAgo[lightIndex] !== null && (changedAgo !== undefined || isShaderDriven || shapeTrap),
  );
  const coarseTexel = unresolved.includes(SHAPELESS) ? FINE_TEXEL : (FINE_TEXEL + COARSE_TEXEL) / 2;
  return (facts) => {
    const { pixel, map = NO_MAP, texelMetres, viewMetres } = facts;
    return {
      ...facts,
      comparison,
      light,
      map,
      hasMap: map !== NO_MAP,
      receiver: comparison.receiverAt(pixel),
      seen: comparison.seen[pixel],
      implied: comparison.implied[pixel],
      unresolved: unresolved[pixel],
      isCoarse: unresolved[pixel] === SHAPELESS || texelMetres >= coarseTexel * viewMetres,
      blocker: blockerOf(facts, { comparison, map }),
      doubtfulCasters,
    };
  };
}

/** Acne is a stipple; a shadow that does not belong is solid. */
export const isStipple = ({ isBlocked, seen }: ErrorFacts): boolean => !isBlocked && seen > 0.05;

/** So near its blocker that a map can hardly tell them apart. */
export const isAtContact = (facts: ErrorFacts): boolean =>
  clearanceOf(facts) <= facts.supportMetres + facts.pixelMetres + PLAIN_TEXELS * facts.texelMetres;

/**
 * The first doubtful caster that fits, and that has been where a falsely dark pixel's ray passes, give or take so many
 * of its radii.
 */
export function casterOver(
  { doubtfulCasters, ray, toleranceMetres, isBlocked }: ErrorFacts,
  fits: (object: ObjectFacts) => unknown,
  radii = 0,
): { caster: number } | undefined {
  const isOver = ({ places }: ObjectFacts): boolean =>
    places.some((place) => passesThrough(ray.origin, ray.direction, place, toleranceMetres + radii * place.radius));
  const found = !isBlocked && doubtfulCasters.find(([, object]) => fits(object) && isOver(object));
  return found ? { caster: found[0] } : undefined;
}

/** The blocker of a falsely lit pixel if it fits, or such a caster over a falsely dark one. */
export const casterThat = (facts: ErrorFacts, fits: (object: ObjectFacts) => unknown, radii = 0) =>
  facts.blocker ? Boolean(fits(facts.blocker.object)) : casterOver(facts, fits, radii);
