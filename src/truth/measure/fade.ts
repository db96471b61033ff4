import { linearRegression, sampleCorrelation } from 'simple-statistics';
import { clipOf } from '../../model/geometry/light-facts.ts';
import { threshold } from '../../model/thresholds.ts';
import { type Comparison, LEAST_DIFFERENCE } from './comparison.ts';
import type { PixelFacts } from './pixel-facts.ts';

const SMOOTH_FADE = threshold('truth.smoothFade');
const LOST_DARKNESS = threshold('truth.lostDarkness');
const NEARLY_ALL = threshold('truth.nearlyAll');
const LEAST_PIXELS = 12;

/** What a shader may fade shadows out by: depth, distance from the camera, or nearness to the sides of the last map. */
function distancesOf(comparison: Comparison): ((facts: PixelFacts) => number)[] {
  const { surface, light } = comparison;
  const map = light.maps.at(-1);
  const across = ({ ray }: PixelFacts): number[] => (map ? clipOf(map, ray.origin).slice(0, 2).map(Math.abs) : [0]);
  return [
    ({ pixel }) => surface.depthAt(pixel),
    ({ ray }) => comparison.distanceFromCamera(ray.origin),
    (facts) => Math.max(...across(facts)),
    (facts) => Math.hypot(...across(facts)),
  ];
}

/**
 * The errors that are not part of a smooth fade with distance. A fade shows as shadows that are pale right through, and
 * ever paler over a long stretch. Past its end, no shadow is missed.
 */
export function withoutFade(comparison: Comparison, errors: PixelFacts[]): PixelFacts[] {
  const pale = errors.filter(({ seen, isBlocked }) => isBlocked && seen < 1 - LEAST_DIFFERENCE / 2);
  if (pale.length < LEAST_PIXELS) return errors;
  const levels = pale.map(({ seen }) => seen);
  const fits = distancesOf(comparison).map((distanceOf) => {
    const distances = pale.map(distanceOf);
    const { m, b } = linearRegression(distances.map((distance, index) => [distance, levels[index]]));
    return { distanceOf, m, b, correlation: sampleCorrelation(distances, levels) || 0 };
  });
  const [{ distanceOf, m, b, correlation }] = fits.sort((one, other) => other.correlation - one.correlation);
  const [start, end] = [-b / m, (1 - b) / m];
  if (correlation < NEARLY_ALL ** 3 || start < 0 || end - start < SMOOTH_FADE * end) return errors;
  return errors.filter((facts) => !facts.isBlocked || facts.seen > m * distanceOf(facts) + b + LOST_DARKNESS);
}
