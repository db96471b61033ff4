import type { Triple } from '../../model/config/plan.ts';
import type { Cause } from '../../model/evidence/truth.ts';
import type { ObjectFacts, TruthLight } from '../../model/evidence/truth-sample.ts';
import type { MapFacts } from '../../model/geometry/light-facts.ts';
import { dot, unit } from '../../model/geometry/vector.ts';
import type { Reference } from './reference.ts';

export interface Explanation {
  cause: Cause;
  /** Index of the object at fault. */
  caster?: number;
  /** A point of it that the map should have held. */
  point?: Triple;
  gapMetres?: number;
  /** For a cause that is only suspected: what to call the error if no pixel of this caster's is wholly wrong. */
  otherwise?: Cause;
}

/** Whether the whole map is older than the light's present pose, or was never drawn at all. */
export function staleLight(light: TruthLight, map: MapFacts | undefined): Explanation | null {
  if (!map) return { cause: 'stale/never-drawn' };
  const m = map.worldToClip;
  const hasTurned = light.type === 'directional' && dot(unit([m[2], m[6], m[10]]), light.towardsLight) > -1 + 1e-7;
  const hasMovedSince = light.movedAgo !== undefined && light.movedAgo < (map.ageFrames ?? 0);
  return hasTurned || hasMovedSince ? { cause: 'stale/light' } : null;
}

/** A cache that draws only some casters in a frame leaves each as old as its own last draw. */
const ageOf = (object: ObjectFacts, map: MapFacts, lightIndex: number): number =>
  map.ageFrames ?? object.drawnAgo[lightIndex] ?? Number.POSITIVE_INFINITY;

/** Whether the object is known to have changed since the map last saw it. */
export const isNewerThanMap = (object: ObjectFacts, map: MapFacts, lightIndex: number): boolean =>
  object.changedAgo !== undefined && object.changedAgo < ageOf(object, map, lightIndex);

/**
 * The weaker case, for when nothing else explains an error: a shader may have changed the object since it was drawn,
 * and a cache that redraws regions can draw a caster anew yet keep its old shadow.
 */
export function mayBeStale(object: ObjectFacts, map: MapFacts, { light, lightIndex }: Reference): boolean {
  const isRegional = map.ageFrames === undefined || light.topology === 'custom';
  return (
    (object.isShaderDriven && ageOf(object, map, lightIndex) > 0) || (isRegional && object.changedAgo !== undefined)
  );
}
