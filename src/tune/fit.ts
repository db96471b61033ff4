import type { Cause, LightResult, Needs } from '../model/evidence/truth.ts';
import type { Change } from '../model/result/change.ts';
import { threshold } from '../model/thresholds.ts';
import { boxProperties, onLight, round, roundOutwards } from '../truth/explain/changes.ts';
import { boxFor, growthUnder, largestMapOf, unionOf, WHOLE_MAP, withinMap } from '../truth/explain/fit-map.ts';

type Reach = NonNullable<LightResult['reach']>;
type Fittable = LightResult & { reach: Reach; settings: NonNullable<LightResult['settings']> };

const UNSEEN_TEXEL = threshold('tune.unseenTexel');
const COARSE_TEXEL = threshold('truth.fineTexel');
const WORTH_REFITTING = threshold('tune.worthRefitting');
const SMALLEST_MAP = 256;
/** Of the filter's reach. All of it clears any slope; this much clears the usual ones, and a trial tells. */
const FIRST_BIAS = 0.6;
/** Casters out of view are kept in the map while that makes it no more than this much wider. */
const OUT_OF_VIEW_FACTOR = 2;

/** Those whose maps follow `light.shadow`. Other nodes take their sizes as options. */
export const isFittable = (light: LightResult): light is Fittable =>
  ['single', 'csm', 'sun'].includes(light.topology) && light.reach !== undefined && light.settings !== undefined;

/** Cascades fit themselves, and a lamp's frustum is its cone. */
const hasSides = ({ type, topology }: LightResult): boolean => type === 'directional' && topology === 'single';

const widthOf = ({ x, y }: Needs): number => Math.max(x[1] - x[0], y[1] - y[0]);

/** Where things move, the author's frustum may know of places that no sample has seen, so it only grows. */
function neededOf(
  { reach: { shadows, casters }, hasMoved, hasMovers }: Fittable,
  has: (cause: Cause) => boolean,
): Needs {
  const all = unionOf([shadows, casters]);
  const held = unionOf([has('missing/sides') ? shadows : withinMap(shadows), withinMap(casters)]);
  const needed = has('missing/sides') && widthOf(all) <= OUT_OF_VIEW_FACTOR * widthOf(held) ? all : held;
  return (hasMoved || hasMovers) && !has('coarse/texels') ? unionOf([needed, WHOLE_MAP]) : needed;
}

/** The changes that give a map another frustum and size, with the same softness and a bias for its new texels. */
function resized(
  light: Fittable,
  needs: Needs,
  size: number,
  isSoftnessMeant: boolean,
): { changes: Change[]; factor: number; radius: number } {
  const { mapSize, radius: oldRadius } = light.settings;
  const box = hasSides(light) ? boxFor(light, needs) : undefined;
  const factor = ((box ? growthUnder(light, box) : 1) * Math.max(...mapSize)) / size;
  const radius = isSoftnessMeant && oldRadius > 1 && factor !== 1 ? Math.max(1, round(oldRadius / factor)) : oldRadius;
  const sizeWhy =
    size < Math.max(...mapSize) ? 'a larger map would look no sharper' : 'a smaller map is too coarse for the view';
  const changes = [
    ...(box ? onLight(light, boxProperties(box), 'the frustum holds the casters, and spends no texels elsewhere') : []),
    ...(size === Math.max(...mapSize)
      ? []
      : onLight(light, { 'shadow.mapSize.width': size, 'shadow.mapSize.height': size }, sizeWhy)),
    ...onLight(light, { 'shadow.radius': radius }, 'the blur stays as wide in the world'),
  ];
  return { changes, factor, radius };
}

/** The smallest size, down from the present one, at which texels grow by at most `mostFactor`. */
function smallestSize({ settings }: Fittable, growth: number, mostFactor: number): number {
  const present = Math.max(...settings.mapSize);
  let size = present;
  while (size / 2 >= SMALLEST_MAP && (growth * present) / (size / 2) <= mostFactor) size /= 2;
  return size;
}

const growthFor = (light: Fittable, needs: Needs): number =>
  hasSides(light) ? growthUnder(light, boxFor(light, needs)) : 1;

export const biased = (light: LightResult, normalBias: number): Change[] =>
  onLight(
    light,
    { 'shadow.normalBias': roundOutwards(normalBias) },
    'this clears acne with a margin, and lifts no shadow',
  );

/** For a light with faults: the frustum, size and biases that its scene's geometry asks for. */
export function refitted(light: Fittable, failing: Cause[]): Change[] {
  const has = (cause: Cause): boolean => failing.includes(cause);
  const { reach, settings } = light;
  const isCoarse = has('coarse/texels');
  // A wide blur over fewer texels is a wider radius, which grows grainy.
  const keepsSides = settings.radius > 1 && !isCoarse && !has('missing/sides');
  const needs = keepsSides ? WHOLE_MAP : neededOf(light, has);
  const growth = growthFor(light, needs);
  // A light that moves may be snapped to its texels, and an author's map is never made coarser than it was.
  const mostFactor = light.hasMoved ? 0 : Math.min(UNSEEN_TEXEL / reach.texelShare, isCoarse ? 1 : 0.9);
  let size = smallestSize(light, growth, mostFactor);
  const shareAt = (wanted: number): number => (reach.texelShare * growth * Math.max(...settings.mapSize)) / wanted;
  while (
    (isCoarse || growth > 1) &&
    shareAt(size) > COARSE_TEXEL * (isCoarse ? 0.7 : 1.5) &&
    size < largestMapOf(light)
  )
    size *= 2;

  const { changes, factor, radius } = resized(light, needs, size, !isCoarse);
  // One bias serves cascades of every texel, so only a finding can say what it should be.
  if (light.topology !== 'single') return changes;
  const support = reach.supportTexels + radius - settings.radius;
  return [
    ...changes,
    ...biased(light, FIRST_BIAS * support * reach.texelMetres * factor),
    ...onLight(
      light,
      light.filter === 'vsm' ? {} : { 'shadow.bias': 0 },
      'a depth bias lifts shadows off their casters',
    ),
  ];
}

/** A map of half the side, or less, with everything that goes with its texels. */
export function shrunk(light: Fittable, size: number, needs = WHOLE_MAP): Change[] {
  const { changes, factor, radius } = resized(light, needs, size, true);
  const { normalBias } = light.settings;
  const fitting = (light.reach.supportTexels + radius - light.settings.radius) * light.reach.texelMetres * factor;
  return [
    ...changes,
    ...(factor > 1 && normalBias > 0 && normalBias < fitting
      ? biased(light, Math.min(fitting, normalBias * factor))
      : []),
  ];
}

/** For a light with no fault: a smaller map, if one would look the same; else a frustum that spends it on the casters. */
export function lessWasteful(light: Fittable): Change[] {
  if (light.hasMoved) return [];
  const present = Math.max(...light.settings.mapSize);
  const mostFactor = Math.max(UNSEEN_TEXEL / light.reach.texelShare, 1);
  const needs = neededOf(light, () => false);
  const [asItIs, fitted] = [
    smallestSize(light, 1, mostFactor),
    smallestSize(light, growthFor(light, needs), mostFactor),
  ];
  if (fitted * WORTH_REFITTING <= present && fitted < asItIs) return shrunk(light, fitted, needs);
  if (asItIs < present) return shrunk(light, asItIs);
  const wouldShow = light.settings.radius <= 1 && light.reach.texelShare >= WORTH_REFITTING * UNSEEN_TEXEL;
  return wouldShow && growthFor(light, needs) * WORTH_REFITTING <= 1 ? refitted(light, []) : [];
}
