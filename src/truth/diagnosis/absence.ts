import type { Cause } from '../../model/evidence/truth.ts';
import { clipOf } from '../../model/geometry/light-facts.ts';
import { type Hit, litSideOf } from '../rays/hit.ts';
import type { Comparison } from './comparison.ts';
import { isNewerThanMap } from './staleness.ts';
import type { Clues, Suspect } from './suspect.ts';

/** Why this blocker is not in the map, or null if it should be. */
export function absenceOf(hit: Hit, clues: Omit<Clues, 'biased'>): Cause | null {
  const { map, suspect } = clues;
  const { light, lightIndex, sample } = clues.comparison;
  const object = sample.objects[hit.draw.object];
  const depth = clipOf(map, hit.point)[2];
  if (object.flaggedGroups.castShadow) return 'missing/group-cast-flag';
  if (light.layersMask !== 0 && (object.layersMask & light.layersMask) === 0) return 'missing/layers';
  if (depth < 0) return 'missing/near';
  if (depth > 1) return 'missing/far';
  if (!['both', litSideOf(hit, suspect.ray.direction)].includes(hit.draw.shadowSide)) return 'missing/face';
  if (isNewerThanMap(object, clues)) return 'stale/caster';
  const drawnAgo = object.drawnAgo[lightIndex];
  const isWhole = map.ageFrames !== undefined && light.topology !== 'custom';
  const wasDrawn = drawnAgo !== null && (!isWhole || drawnAgo <= (map.ageFrames ?? 0));
  return wasDrawn ? null : 'missing/culled';
}

/** Whether none of the pixel's blockers can be in the map at all. No filter or texel size excuses that. */
export function hasNoBlockerInMap(comparison: Comparison, suspect: Suspect): boolean {
  const { map, ray, isCovered } = suspect;
  if (!map) return false;
  if (!isCovered || clipOf(map, ray.origin)[2] > 1) return true;
  // A cache may leave out what is smaller than a texel, and a caster may have moved by less than one.
  const doubtful = [null, 'stale/caster', ...(map.ageFrames === undefined ? ['missing/culled'] : [])];
  const crossed = comparison.rays.tracer.crossings(ray);
  return crossed.every((hit) => !doubtful.includes(absenceOf(hit, { comparison, suspect, map })));
}
