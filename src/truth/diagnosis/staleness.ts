import type { ObjectFacts } from '../../model/evidence/truth-sample.ts';
import { dot, unit } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import type { Explanation } from './hypothesis.ts';
import type { Clues } from './suspect.ts';

type MapClues = Pick<Clues, 'comparison' | 'map'>;

const TURNED_COSINE = Math.cos((threshold('truth.leastTurn') * Math.PI) / 180);

/** The whole map is older than the light's present pose. */
export function staleLight({ comparison: { light }, map }: MapClues): Explanation | false {
  const m = map.worldToClip;
  const hasTurned = light.type === 'directional' && -dot(unit([m[2], m[6], m[10]]), light.towardsLight) < TURNED_COSINE;
  const hasMovedSince = light.movedAgo !== undefined && light.movedAgo < (map.ageFrames ?? 0);
  return (hasTurned || hasMovedSince) && { cause: 'stale/light' };
}

/** One pass has drawn the object where it was before its last move. */
export const hasReturned = (object: ObjectFacts, { map }: MapClues): boolean =>
  object.isBackUnnoticed && map.ageFrames === 0;

/** A cache that draws only some casters in a frame leaves each as old as its own last draw. */
const ageOf = (object: ObjectFacts, { comparison, map }: MapClues): number =>
  map.ageFrames ?? object.drawnAgo[comparison.lightIndex] ?? Number.POSITIVE_INFINITY;

/** Whether the object is known to have changed since the map last saw it. */
export const isNewerThanMap = (object: ObjectFacts, clues: MapClues): boolean =>
  object.changedAgo !== undefined && object.changedAgo < ageOf(object, clues);

/**
 * The weaker case, for when nothing else explains an error: a shader may have changed the object since it was drawn,
 * and a cache that redraws regions can draw a caster anew yet keep its old shadow.
 */
export function mayBeStale(object: ObjectFacts, clues: MapClues): boolean {
  const isRegional = clues.map.ageFrames === undefined || clues.comparison.light.topology === 'custom';
  return (object.isShaderDriven && ageOf(object, clues) > 0) || (isRegional && object.changedAgo !== undefined);
}
