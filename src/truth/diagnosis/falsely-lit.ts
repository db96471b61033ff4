import type { Cause } from '../../model/evidence/truth.ts';
import type { ObjectFacts } from '../../model/evidence/truth-sample.ts';
import { clipOf } from '../../model/geometry/light-facts.ts';
import { dot, length, minus } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import type { Hit } from '../rays/hit.ts';
import { absenceOf } from './absence.ts';
import type { Explanation, Hypothesis } from './hypothesis.ts';
import { farFromOrigin } from './precision.ts';
import { hasReturned, mayBeStale, staleLight } from './staleness.ts';
import { type Clues, hasLargeBias, hasLargeNormalBias } from './suspect.ts';
import { isAtContact } from './tolerance.ts';

const BOUND_SLACK = threshold('truth.boundSlack');

interface BlockerClues extends Clues {
  /** Of the blockers that are in the map, the one nearest to the light, which is the one that the map keeps. */
  hit: Hit;
  object: ObjectFacts;
  /** Why `hit` is not in the map, where no blocker is. */
  absence: Cause | null;
}

export function withBlocker(clues: Clues): BlockerClues {
  const { comparison, suspect } = clues;
  const blockers = comparison.rays.tracer
    .blockers(suspect.ray, suspect.outcome)
    .map((hit) => ({ hit, absence: absenceOf(hit, clues) }));
  const [kept] = blockers.filter(({ absence }) => !absence).sort((a, b) => b.hit.distance - a.hit.distance);
  // One side of every closed mesh is left out of the map, so that is the cause only if nothing else is.
  const blocker = kept ?? blockers.find(({ absence }) => absence !== 'missing/face') ?? blockers[0];
  return { ...clues, ...blocker, object: comparison.sample.objects[blocker.hit.draw.object] };
}

const blamed = (cause: Cause, { draw }: Hit): Explanation => ({ cause, caster: draw.object });
const leftOut = (cause: Cause, hit: Hit): Explanation => ({ ...blamed(cause, hit), point: hit.point });

function detachment({ suspect: { depthBiasMetres, cosine, outcome }, map, hit }: BlockerClues): Explanation {
  const gapMetres = (outcome.hit ?? hit).distance * Math.sqrt(1 - Math.min(1, cosine ** 2));
  const offset = Math.abs(map.normalBiasMetres);
  if (map.depthBias === null) return { ...blamed('detachment/bias-node', hit), gapMetres };
  if (depthBiasMetres >= offset) return { ...blamed('detachment/depth-bias', hit), gapMetres };
  return { ...blamed('detachment/normal-bias', hit), gapMetres: Math.min(gapMetres, offset / cosine) };
}

/** Why a pixel that should be in shadow is lit, the surest reason first. */
export const FALSELY_LIT: Record<string, Hypothesis<BlockerClues>> = {
  farFromOrigin,
  staleLight,

  outsideTheSides: ({ suspect }) => !suspect.isCovered && leftOut('missing/sides', suspect.outcome.hit as Hit),

  receiverBeyondFar: ({ suspect, map }) =>
    clipOf(map, suspect.ray.origin)[2] > 1 && leftOut('missing/far', suspect.outcome.hit as Hit),

  noBlockerInTheMap: ({ absence, hit }) => absence !== null && leftOut(absence, hit),

  biasedPastTheBlocker(clues) {
    const { suspect, map, hit, biased } = clues;
    if (isAtContact(suspect) && !hasLargeBias(suspect, map)) return false;
    const behindMetres = dot(minus(hit.point, suspect.lookup), suspect.ray.direction);
    const isPast = behindMetres <= suspect.depthBiasMetres + suspect.supportMetres;
    return (isPast || (hasLargeNormalBias(suspect, map) && biased.state !== 'blocked')) && detachment(clues);
  },

  nodeCastsNothing: ({ hit }) => hit.draw.opacity === 'authored' && blamed('missing/cast-shadow-node', hit),

  casterHasReturned: (clues) => hasReturned(clues.object, clues) && blamed('stale/returned-pose', clues.hit),

  casterHasTwoShapes: ({ object, hit }) => object.shapeTrap && blamed(`parity/${object.shapeTrap}`, hit),

  receiverMovesLookup: ({ comparison, suspect, hit }) =>
    comparison.receiverAt(suspect.pixel).movesLookup && blamed('parity/receiver-position', hit),

  casterMayHaveChanged: (clues) =>
    mayBeStale(clues.object, clues) && {
      ...blamed('stale/caster', clues.hit),
      otherwise: clues.map.ageFrames ? undefined : 'missing/unexplained',
    },

  /** One of several maps may have culled what another drew. */
  outsideItsBounds: ({ comparison, object: { cullSphere }, hit }) =>
    cullSphere &&
    comparison.light.maps.length > 1 &&
    length(minus(hit.point, cullSphere.centre)) > cullSphere.radius * (1 + BOUND_SLACK) &&
    blamed('missing/culled', hit),

  /** A map holds a wall's far side, or is too coarse to tell the wall from what it stands on. */
  leaksAtAJoint: ({ suspect, map, hit }) =>
    isAtContact(suspect) &&
    !hasLargeBias(suspect, map) &&
    blamed(hit.draw.shadowSide === 'back' ? 'missing/joint' : 'missing/thin-joint', hit),

  varianceBleeds: ({ comparison, hit }) => comparison.light.filter === 'vsm' && blamed('missing/bleed', hit),

  largeOrUnknownBias: (clues) =>
    (hasLargeNormalBias(clues.suspect, clues.map) || clues.map.depthBias === null) && detachment(clues),

  casterIsDeformed: ({ object, hit }) =>
    object.isShaderDriven && hit.draw.opacity === 'solid' && blamed('parity/deformation', hit),

  cutOutDiffers: ({ hit }) => hit.draw.cutOut && blamed(`parity/${hit.draw.cutOut}`, hit),

  unexplained: ({ hit }) => blamed('missing/unexplained', hit),
};
