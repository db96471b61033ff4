import { linearRegression, sampleCorrelation } from 'simple-statistics';
import { clipOf } from '../../model/geometry/light-facts.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import type { Comparison } from './comparison.ts';
import type { PixelFacts } from './pixel-facts.ts';

const LEAST_PIXELS = 12;

/**
 * The errors that are not part of a smooth fade with distance. A fade shows as shadows that are pale right through, and
 * ever paler over a long stretch. Past its end, no shadow is missed.
 */
export function withoutFade(comparison: Comparison, errors: PixelFacts[]): PixelFacts[] {
  const pale = errors.filter(({ seen, isBlocked }) => isBlocked && seen < 1 - TRUTH.leastDifference / 2);
  if (pale.length < LEAST_PIXELS) return errors;
  const levels = pale.map(({ seen }) => seen);
  const map = comparison.light.maps.at(-1);
  const across = ({ ray }: PixelFacts): number[] => (map ? clipOf(map, ray.origin).slice(0, 2).map(Math.abs) : [0]);
  // A shader may fade by depth, by distance from the camera, or by nearness to the sides of the last map.
  const fits = [
    ({ pixel }: PixelFacts): number => comparison.surface.depthAt(pixel),
    ({ ray }: PixelFacts): number => comparison.distanceFromCamera(ray.origin),
    ...[Math.max, Math.hypot].map((norm) => (facts: PixelFacts) => norm(...across(facts))),
  ].map((distanceOf) => {
    const distances = pale.map(distanceOf);
    const { m, b } = linearRegression(distances.map((distance, index) => [distance, levels[index]]));
    return { distanceOf, m, b, correlation: sampleCorrelation(distances, levels) || 0 };
  });
  const [{ distanceOf, m, b, correlation }] = fits.sort((one, other) => other.correlation - one.correlation);
  const [start, end] = [-b / m, (1 - b) / m];
  if (correlation < TRUTH.nearlyAll ** 3 || start < 0 || end - start < TRUTH.smoothFade * end) return errors;
  return errors.filter((facts) => !facts.isBlocked || facts.seen > m * distanceOf(facts) + b + TRUTH.lostDarkness);
}
