import type { ObjectFacts } from '../../model/evidence/truth-sample.ts';
import { clipOf, metresPerDepth } from '../../model/geometry/light-facts.ts';
import { passesThrough, scaled } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import type { Comparison } from './comparison.ts';
import { type Explanation, type Hypothesis, NO_FAULT } from './hypothesis.ts';
import { farFromOrigin } from './precision.ts';
import { hasReturned, isNewerThanMap, mayBeStale, staleLight } from './staleness.ts';
import { type Clues, hasLargeNormalBias } from './suspect.ts';

const LEAST_STIPPLE = threshold('truth.leastStipple');
const TRAP_RADII = threshold('truth.trapReach');

/** One step of a 24-bit depth buffer, or of the half floats that a variance map keeps. */
const depthStep = (filter: string): number => (filter === 'vsm' ? 2 ** -11 : 2 ** -23);

/** Acne is a stipple; a shadow that does not belong is solid. */
const isStipple = ({ comparison, suspect }: Clues): boolean => comparison.seen[suspect.pixel] > LEAST_STIPPLE;

const doubtfulCasters = new WeakMap<Comparison, [index: number, ObjectFacts][]>();

/** Blames the first of the casters that can cast where rays do not find them: those that change, or have two shapes. */
function blame(
  { comparison }: Clues,
  fits: (object: ObjectFacts) => unknown,
  explain: (object: ObjectFacts) => Explanation,
): Explanation | undefined {
  const doubtful =
    doubtfulCasters.get(comparison) ??
    [...comparison.sample.objects.entries()].filter(
      ([, { drawnAgo, changedAgo, isShaderDriven, shapeTrap, isUntraceable }]) =>
        drawnAgo[comparison.lightIndex] !== null &&
        (changedAgo !== undefined || isShaderDriven || shapeTrap || isUntraceable),
    );
  doubtfulCasters.set(comparison, doubtful);
  const found = doubtful.find(([, object]) => fits(object));
  return found && { ...explain(found[1]), caster: found[0] };
}

/** Whether the suspect's ray passes where the object has been, widened by this many of its radii. */
const liesOver = ({ places }: ObjectFacts, { suspect: { ray, reachMetres } }: Clues, radii = 0): boolean =>
  places.some((place) => passesThrough(ray.origin, ray.direction, place, reachMetres + radii * place.radius));

const byTrap = ({ shapeTrap }: ObjectFacts): Explanation => ({ cause: `parity/${shapeTrap ?? 'deformation'}` });

const underTrap = (clues: Clues, radii: number): Explanation | undefined =>
  blame(clues, (object) => object.shapeTrap && liesOver(object, clues, radii), byTrap);

/** The receiver is in the map, and its bias is less than the slope across the filter's support asks for. */
function shortBias({ comparison, suspect, map }: Clues): Explanation | undefined {
  const { pixel, cosine, supportMetres, depthBiasMetres, ray } = suspect;
  const receiver = comparison.receiverAt(pixel);
  const clearance = depthBiasMetres + map.normalBiasMetres / cosine;
  const slope = (supportMetres * Math.sqrt(1 - Math.min(1, cosine ** 2))) / cosine;
  const rounding = depthStep(comparison.light.filter) * metresPerDepth(map, ray.origin, ray.direction);
  const isShort = receiver.castsLitFaces ? clearance < slope + rounding : receiver.casts && clearance < 0;
  if (!isShort) return undefined;
  return { cause: rounding > slope && clearance >= 0 ? 'acne/precision' : 'acne/bias', caster: receiver.object };
}

const largeNormalBias = ({ suspect, map, biased }: Clues): Explanation | false =>
  hasLargeNormalBias(suspect, map) && {
    cause: 'detachment/normal-bias',
    caster: biased.hit?.draw.object,
    gapMetres: Math.abs(map.normalBiasMetres) / suspect.cosine,
  };

/** Why a pixel that should be lit is in shadow, the surest reason first. */
export const FALSELY_DARK: Record<string, Hypothesis<Clues>> = {
  farFromOrigin,
  staleLight,

  beyondReversedFar: ({ comparison, suspect, map }) =>
    comparison.light.reversedDepth && clipOf(map, suspect.ray.origin)[2] > 1 && { cause: 'missing/reversed-far' },

  stippleOfShortBias: (clues) => isStipple(clues) && shortBias(clues),

  lookupMovedIntoShadow(clues) {
    const { biased, comparison, suspect } = clues;
    return (
      biased.hit && biased.hit.draw.object !== comparison.receiverAt(suspect.pixel).object && largeNormalBias(clues)
    );
  },

  /** Rays cannot meet lines and points, which may rightly shade the pixel. */
  underLinesOrPoints: (clues) =>
    !shortBias(clues) &&
    !underTrap(clues, 0) &&
    blame(clues, (object) => object.isUntraceable && liesOver(object, clues), byTrap) &&
    NO_FAULT,

  casterHasLeft: (clues) =>
    blame(
      clues,
      (object) => isNewerThanMap(object, clues) && liesOver(object, clues),
      () => ({ cause: 'stale/caster' }),
    ),

  glassCasts: ({ suspect: { outcome } }) =>
    outcome.isGlass && { cause: 'parity/glass', caster: outcome.hole?.draw.object },

  holeIsFilled(clues) {
    const cut = clues.suspect.outcome.hole?.draw;
    const holed = cut && clues.comparison.sample.objects[cut.object];
    // Both passes obey a plain alpha test, so there an old map is the likelier cause.
    if (!holed || (!holed.shapeTrap && cut.cutOut === 'alpha' && mayBeStale(holed, clues))) return undefined;
    return { cause: `parity/${holed.shapeTrap ?? cut.cutOut ?? 'alpha'}`, caster: cut.object };
  },

  casterHasReturned: (clues) =>
    !isStipple(clues) &&
    blame(
      clues,
      (object) => hasReturned(object, clues) && liesOver(object, clues),
      () => ({ cause: 'stale/returned-pose' }),
    ),

  casterHasTwoShapes: (clues) => underTrap(clues, 0) ?? underTrap(clues, TRAP_RADII),

  casterMayHaveChanged: (clues) =>
    blame(
      clues,
      (object) => mayBeStale(object, clues) && liesOver(object, clues, Number(object.isShaderDriven)),
      () => ({ cause: 'stale/caster', otherwise: clues.map.ageFrames ? undefined : 'acne/bias' }),
    ),

  receiverMovesLookup: ({ comparison, suspect }) =>
    comparison.receiverAt(suspect.pixel).movesLookup && { cause: 'parity/receiver-position' },

  shortBias,
  largeNormalBias,

  stippleOnACaster(clues) {
    const { casts, object } = clues.comparison.receiverAt(clues.suspect.pixel);
    return casts && isStipple(clues) && { cause: 'acne/bias', caster: object };
  },

  /** A shadow position, a vertex node and a vertex shader can put a caster anywhere. */
  casterIsDeformed: (clues) =>
    blame(
      clues,
      (object) =>
        ['shadow-position', 'vertex-node', 'depth-material'].includes(object.shapeTrap ?? '') ||
        (object.isShaderDriven && liesOver(object, clues)),
      byTrap,
    ),

  /** As a floor lies under a rug. */
  casterJustBeneath({ comparison, suspect: { pixel, ray, contactMetres, cosine } }) {
    if (comparison.receiverAt(pixel).casts) return undefined;
    const down = { ...ray, direction: scaled(ray.direction, -1), distance: contactMetres / cosine };
    const [hit] = comparison.rays.tracer.crossings(down);
    return hit && { cause: 'acne/bias', caster: hit.draw.object };
  },

  unseenCaster: () => ({ cause: 'parity/unseen' }),
};
