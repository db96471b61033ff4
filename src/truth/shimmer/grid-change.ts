import type { Triple } from '../../model/config/plan.ts';
import type { ShimmerStep } from '../../model/evidence/shimmer.ts';
import { clipOf, type LightFacts, type MapFacts, texelWidthAt } from '../../model/geometry/light-facts.ts';
import { minus } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import { hasTurned } from './light-motion.ts';

function mapChange(before: MapFacts, after: MapFacts, point: Triple): 'resized' | 'slid' | null {
  const growthTexels = Math.abs(texelWidthAt(before, point) / texelWidthAt(after, point) - 1) * before.width;
  if (growthTexels > threshold('shimmer.leastResize')) return 'resized';
  const [x, y] = minus(clipOf(before, point), clipOf(after, point));
  const shifts = [(x * before.width) / 2, (y * before.height) / 2];
  const isOffGrid = (texels: number): boolean =>
    Math.abs(texels - Math.round(texels)) > threshold('shimmer.leastSlide');
  return shifts.some(isOffGrid) ? 'slid' : null;
}

/** What a step did to the grid of texels at this point. */
export function gridChange(before: LightFacts, after: LightFacts, point: Triple): ShimmerStep['cause'] {
  if (hasTurned(before, after)) return 'turned';
  const changes = before.maps.slice(0, after.maps.length).map((map, index) => mapChange(map, after.maps[index], point));
  return changes.find((change) => change !== null) ?? 'unknown';
}
