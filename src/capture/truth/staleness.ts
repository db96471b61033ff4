import type { Cause } from '../../model/evidence/truth.ts';
import type { MapFacts } from '../../model/light-facts.ts';
import type { Triple } from '../../model/plan.ts';
import type { ObjectFacts, TruthLight } from '../../model/truth-sample.ts';
import { dot, unit } from '../../model/vector.ts';

export interface Explanation {
  cause: Cause;
  /** Index of the object at fault. */
  caster?: number;
  /** A point of it that the map should have held. */
  point?: Triple;
  gapMetres?: number;
}

/** Whether the whole map is older than the light's present pose, or was never drawn at all. */
export function staleLight(light: TruthLight, map: MapFacts | undefined): Explanation | null {
  if (!map) return { cause: 'stale/never-drawn' };
  const m = map.worldToClip;
  const hasTurned = light.type === 'directional' && dot(unit([m[2], m[6], m[10]]), light.towardsLight) > -1 + 1e-7;
  const hasMovedSince = light.movedAgo !== undefined && light.movedAgo < (map.ageFrames ?? 0);
  return hasTurned || hasMovedSince ? { cause: 'stale/light' } : null;
}

/** Whether the object has changed since the map last saw it. A shader may have changed it in any frame. */
export function isNewerThanMap(object: ObjectFacts, map: MapFacts, lightIndex: number): boolean {
  const changedAgo = object.isShaderDriven ? 0 : object.changedAgo;
  if (changedAgo === undefined) return false;
  const drawnAgo = object.drawnAgo[lightIndex];
  // A cache that draws only some casters in a frame leaves the others as old as their own last draw.
  return changedAgo < Math.max(map.ageFrames ?? drawnAgo ?? Number.POSITIVE_INFINITY, 0);
}

/** A cache that redraws regions can draw a caster anew and still keep an old shadow of it, or only part of the new. */
export const mayLinger = (object: ObjectFacts, map: MapFacts, light: TruthLight): boolean =>
  object.changedAgo !== undefined && (map.ageFrames === undefined || light.topology === 'custom');
