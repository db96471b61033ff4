import { groupBy } from '../../model/collections.ts';
import type { Triple } from '../../model/config/plan.ts';
import { length, moved } from '../../model/geometry/vector.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { BLOCKED, type Comparison } from './comparison.ts';
import { clearanceOf } from './pixel-facts.ts';
import { isInClutter } from './tolerance.ts';

/** A shadow that fails by itself, whatever else is in view, with those of its pixels that make it so. */
export type WrongShadow = { how: 'mostly-wrong' | 'detached'; pixels: number[] };

/** The sets of pixels that pass the test and touch one another. */
export function patchesOf({ surface: { width, pixels } }: Comparison, isPart: (pixel: number) => boolean): number[][] {
  const isTaken = new Uint8Array(pixels);
  const patches: number[][] = [];
  let patch: number[] = [];
  const take = (pixel: number): void => {
    if (isTaken[pixel] || !isPart(pixel)) return;
    isTaken[pixel] = 1;
    patch.push(pixel);
  };
  for (let first = 0; first < pixels; first++) {
    take(first);
    if (patch.length === 0) continue;
    for (const pixel of patch) {
      if (pixel % width > 0) take(pixel - 1);
      if (pixel % width < width - 1) take(pixel + 1);
      if (pixel >= width) take(pixel - width);
      if (pixel + width < pixels) take(pixel + width);
    }
    patches.push(patch);
    patch = [];
  }
  return patches;
}

/** In widths of a thin line, how far the pixel lies from the foot of its caster. Infinite where that is far, or the pixel its own. */
function linesFromFoot(comparison: Comparison, pixel: number): number {
  const { rays, surface } = comparison;
  const line = Math.max(surface.pixelWidthAt(pixel), TRUTH.thinLine * comparison.viewMetresAt(pixel));
  // A ray that grazes a distant blocker has little clearance too.
  if (!comparison.isCast(pixel) || rays.met.distances[pixel] > 8 * line) return Infinity;
  const outcome = rays.outcomeAt(pixel);
  const isOwn = outcome.hit?.draw.object === comparison.receiverAt(pixel).object;
  return isOwn ? Infinity : clearanceOf({ outcome, ray: rays.rayAt(pixel) }) / line;
}

/** On folds, bumps and leaves, nobody knows where a small shadow should lie. */
function isOnFlatGround(comparison: Comparison, pixels: number[]): boolean {
  const sum = pixels.reduce((all: Triple, pixel) => moved(all, comparison.surface.faceNormalAt(pixel), 1), [0, 0, 0]);
  return length(sum) > TRUTH.nearlyAll * pixels.length && !isInClutter(comparison, pixels[pixels.length >> 1]);
}

function judgeShadow(comparison: Comparison, error: Float32Array, shadow: number[]): WrongShadow | [] {
  const errorOf = (pixels: number[]): number => pixels.reduce((sum, pixel) => sum + error[pixel], 0);
  const wrong = shadow.filter((pixel) => error[pixel] > 0);
  const [total, leastGap] = [errorOf(wrong), comparison.areaOf(TRUTH.noticeableShadow / 3)];
  if (total < leastGap) return [];
  const area = shadow.reduce((sum, pixel) => sum + comparison.contrastAt(pixel), 0);
  if (area < Math.max(comparison.areaOf(TRUTH.noticeableShadow), TRUTH.leastDifference * shadow.length)) return [];
  if (total > area / 2) return isOnFlatGround(comparison, wrong) ? { how: 'mostly-wrong', pixels: wrong } : [];

  const isGap = (pixel: number): boolean => error[pixel] > 0 && comparison.seen[pixel] > 0.5;
  const bands = groupBy(shadow, (pixel) => Math.floor(linesFromFoot(comparison, pixel)));
  // The band just past the thin line says whether it has left, and all that is near the foot whether that shows.
  const foot = bands.get(1) ?? [];
  const gap = [...bands].flatMap(([lines, pixels]) => (Number.isFinite(lines) ? pixels.filter(isGap) : []));
  const hasLeft = foot.filter(isGap).length > foot.length / 2 && errorOf(gap) > leastGap;
  return hasLeft && isOnFlatGround(comparison, gap) ? { how: 'detached', pixels: gap } : [];
}

/**
 * Sums the error for each shadow. The eye takes for one shadow both what one caster casts, though it touches others, and
 * what hangs together in the picture, though several parts cast it or nothing should.
 */
export function wrongShadowsOf(comparison: Comparison, error: Float32Array): WrongShadow[] {
  const { truth, rays } = comparison;
  const shadows = [
    ...patchesOf(comparison, (pixel) => truth[pixel] === BLOCKED || error[pixel] > 0),
    ...groupBy(comparison.pixelsThatAre(BLOCKED), (pixel) => rays.instanceAt(pixel)).values(),
  ];
  const isCounted = new Uint8Array(truth.length);
  return shadows
    .flatMap((shadow) => judgeShadow(comparison, error, shadow))
    .filter(({ pixels }) => {
      const isNew = !pixels.some((pixel) => isCounted[pixel]);
      for (const pixel of pixels) isCounted[pixel] = 1;
      return isNew;
    });
}
