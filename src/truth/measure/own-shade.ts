import { TRUTH } from '../../model/truth-thresholds.ts';
import type { Comparison } from './comparison.ts';
import type { PixelFacts } from './pixel-facts.ts';
import { patchesOf } from './shadows.ts';

/**
 * A thing's small shadow on its own side is not missed where none of it shows: no edge gives it away, and the thing looks
 * like any that receives no shadow. On level ground it is missed, even if all is one mesh.
 */
export function withoutUnmissedShade(comparison: Comparison, errors: PixelFacts[]): PixelFacts[] {
  const { rays, seen, light } = comparison;
  const isLostOwn = (pixel: number): boolean =>
    seen[pixel] > 0.5 && rays.casterAt(pixel)?.object === comparison.receiverAt(pixel).object;
  if (light.maps.length === 0 || !errors.some(({ pixel, isBlocked }) => isBlocked && isLostOwn(pixel))) return errors;
  const isUnmissed = (shadow: number[]): boolean =>
    shadow.reduce((area, pixel) => area + comparison.contrastAt(pixel), 0) < comparison.areaOf(2 * TRUTH.largeShadow) &&
    shadow.filter(isLostOwn).length > TRUTH.nearlyAll * shadow.length &&
    shadow.filter((pixel) => comparison.isLevel(pixel)).length < shadow.length / 2;
  const shadows = patchesOf(comparison, (pixel) => comparison.isCast(pixel));
  const unmissed = new Set(shadows.filter(isUnmissed).flat());
  return errors.filter(({ pixel }) => !unmissed.has(pixel));
}
