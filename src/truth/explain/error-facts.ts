import type { ObjectFacts, TruthLight } from '../../model/evidence/truth-sample.ts';
import { clipOf, type MapFacts } from '../../model/geometry/light-facts.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { type Comparison, SHAPELESS } from '../measure/comparison.ts';
import { clearanceOf, isOver, type PixelFacts } from '../measure/pixel-facts.ts';
import { type Hit, litSideOf } from '../rays/hit.ts';

/** Stands in where a light has no map at all. */
const NO_MAP: MapFacts = {
  ...{ name: 'map', width: 1, height: 1, supportTexels: 0, depthBias: 0, normalBiasMetres: 0 },
  worldToClip: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
};

/** The blame for an error that is no caster's. */
export const RECEIVER = { caster: undefined };

/** Why a blocker is not in the map. */
export type Absence = 'group' | 'layers' | 'near' | 'far' | 'face' | 'newer' | 'culled';

/** What a cause may know of one error. It can read the measure and cannot change it. */
export interface ErrorFacts extends PixelFacts {
  light: TruthLight;
  map: MapFacts;
  implied: number;
  /** Whether texels as large as these are enough to explain an error. */
  isCoarse: boolean;
  /** Of the blockers in the map, the one nearest to the light, which the map keeps. If none is in it, any, and why not. */
  blocker?: { hit: Hit; object: ObjectFacts; absence?: Absence };
  /** The casters that may cast where rays do not find them: those that change, or have two shapes. */
  doubtfulCasters: [index: number, ObjectFacts][];
}

type MapAndLight = Pick<ErrorFacts, 'comparison' | 'map' | 'ray'>;

/** A cache that draws only some casters in a frame leaves each as old as its own last draw. */
export const ageOf = (object: ObjectFacts, { comparison, map }: MapAndLight): number =>
  map.ageFrames ?? object.drawnAgo[comparison.lightIndex] ?? Number.POSITIVE_INFINITY;

/** Whether the object is known to have changed since the map last saw it. */
export const isNewerThanMap = (object: ObjectFacts, facts: MapAndLight): boolean =>
  object.changedAgo !== undefined && object.changedAgo < ageOf(object, facts);

function absenceOf(hit: Hit, object: ObjectFacts, facts: MapAndLight): Absence | undefined {
  const [{ map, ray }, { light, lightIndex }] = [facts, facts.comparison];
  const depth = clipOf(map, hit.point)[2];
  if (object.flaggedGroups.castShadow) return 'group';
  if (light.layersMask !== 0 && (object.layersMask & light.layersMask) === 0) return 'layers';
  if (depth < 0) return 'near';
  if (depth > 1) return 'far';
  if (!['both', litSideOf(hit, ray.direction)].includes(hit.draw.shadowSide)) return 'face';
  if (isNewerThanMap(object, facts)) return 'newer';
  const drawnAgo = object.drawnAgo[lightIndex];
  const isWhole = map.ageFrames !== undefined && light.topology !== 'custom';
  return drawnAgo !== null && (!isWhole || drawnAgo <= (map.ageFrames ?? 0)) ? undefined : 'culled';
}

function blockerOf(facts: MapAndLight, nearest: Hit): ErrorFacts['blocker'] {
  const { rays, sample } = facts.comparison;
  const solid = rays.tracer.crossings(facts.ray).filter(({ draw }) => draw.opacity === 'solid');
  const all = (nearest.draw.opacity === 'solid' && solid.length > 0 ? solid : [nearest, ...solid]).map((hit) => {
    const object = sample.objects[hit.draw.object];
    return { hit, object, absence: absenceOf(hit, object, facts) };
  });
  const [kept] = all.filter(({ absence }) => !absence).sort((a, b) => b.hit.distance - a.hit.distance);
  // One side of every closed mesh is left out of the map, so that is the cause only if nothing else is.
  return kept ?? all.find(({ absence }) => absence !== 'face') ?? all[0];
}

/** Returns what gathers the facts of each of a measure's errors. */
export function errorFactsOf(comparison: Comparison): (facts: PixelFacts) => ErrorFacts {
  const { sample, light, lightIndex, implied, unresolved } = comparison;
  const doubtfulCasters = [...sample.objects.entries()].filter(
    ([, { drawnAgo, changedAgo, isShaderDriven, shapeTrap }]) =>
      drawnAgo[lightIndex] !== null && (changedAgo !== undefined || isShaderDriven || shapeTrap),
  );
  const coarseTexel = unresolved.includes(SHAPELESS) ? TRUTH.fineTexel : (TRUTH.fineTexel + TRUTH.coarseTexel) / 2;
  return (facts) => {
    const { pixel, map = NO_MAP, texelMetres, viewMetres, outcome, ray } = facts;
    const isCoarse = unresolved[pixel] === SHAPELESS || texelMetres >= coarseTexel * viewMetres;
    const blocker = outcome.hit && blockerOf({ comparison, map, ray }, outcome.hit);
    return { ...facts, light, map, implied: implied[pixel], isCoarse, blocker, doubtfulCasters };
  };
}

/** Acne is a stipple; a shadow that does not belong is solid. */
export const isStipple = ({ isBlocked, seen }: ErrorFacts): boolean => !isBlocked && seen > 0.05;

/** So near its blocker that a map can hardly tell them apart. */
export const isAtContact = (facts: ErrorFacts): boolean =>
  clearanceOf(facts) <= facts.supportMetres + facts.pixelMetres + TRUTH.plainTexels * facts.texelMetres;

type Fits = (object: ObjectFacts) => unknown;

/** The first doubtful caster that fits, and that has been over a falsely dark pixel, give or take so many of its radii. */
export function casterOver(facts: ErrorFacts, fits: Fits, radii = 0): { caster: number } | undefined {
  const found = !facts.isBlocked && facts.doubtfulCasters.find(([, own]) => fits(own) && isOver(facts, own, radii));
  return found ? { caster: found[0] } : undefined;
}

/** The blocker of a falsely lit pixel if it fits, or such a caster over a falsely dark one. */
export const casterThat = (facts: ErrorFacts, fits: Fits, radii = 0): boolean | ReturnType<typeof casterOver> =>
  facts.blocker ? Boolean(fits(facts.blocker.object)) : casterOver(facts, fits, radii);
