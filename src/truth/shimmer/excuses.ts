import type { HeldFrame } from '../../model/geometry/held-frame.ts';
import { mapIndexAt, rayToLight, texelWidthAt } from '../../model/geometry/light-facts.ts';
import { passesThrough, type Sphere } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import { gridChange } from './grid-change.ts';

/** The changed pixels that no caster within these bounds could shade. */
export function awayFrom(movers: Sphere[], { surface, lights }: HeldFrame, index: number, changed: number[]): number[] {
  const light = lights[index];
  return changed.filter((pixel) => {
    const point = surface.positionAt(pixel);
    const map = light.maps[mapIndexAt(light, point, surface.depthAt(pixel))];
    const margin = map ? (map.supportTexels + threshold('shimmer.moverMargin')) * texelWidthAt(map, point) : 0;
    const { direction } = rayToLight(light, point);
    return !movers.some((sphere) => passesThrough(point, direction, sphere, margin));
  });
}

/** So many pixels of an edge tell what share of it is still. */
const EDGE_SAMPLES = 200;

/** Whether these casters could shade so much of the shadows' edges that a calm remainder says nothing. */
export function hideEdges(movers: Sphere[], frame: HeldFrame, index: number, judged: number[]): boolean {
  if (movers.length === 0) return false;
  const edges = edgePixels(frame, index, judged).filter(
    (_, at, all) => at % Math.ceil(all.length / EDGE_SAMPLES) === 0,
  );
  return awayFrom(movers, frame, index, edges).length < threshold('shimmer.leastStill') * edges.length;
}

/** Those of `pixels` that lie on the edge of a shadow, where alone it can crawl. */
export function edgePixels({ surface, lights }: HeldFrame, index: number, pixels: number[]): number[] {
  const leastStep = threshold('shimmer.leastChange') * lights[index].shadowIntensity;
  const differ = (pixel: number, other: number): boolean =>
    Math.abs(surface.visibilityAt(pixel, index) - surface.visibilityAt(other, index)) > leastStep;
  return pixels.filter((pixel) => differ(pixel, pixel + 1) || differ(pixel, pixel + surface.width));
}

/**
 * A rasteriser rounds vertices to a fraction of a texel, and where the map's side cuts a triangle it rounds them anew
 * after each snap. A few edge texels then flip in a map that is perfectly on its grid, and no scene can prevent it.
 * Returns the changed pixels that this does not explain.
 */
export function withoutRounding(
  before: HeldFrame,
  after: HeldFrame,
  index: number,
  judged: number[],
  changed: number[],
): number[] {
  const [was, is] = [before.lights[index], after.lights[index]];
  if (changed.length === 0 || gridChange(was, is, after.surface.positionAt(changed[0])) !== 'unknown') return changed;
  const hasPopped = (pixel: number): boolean =>
    is.filter !== 'basic' &&
    Math.abs(before.surface.visibilityAt(pixel, index) - after.surface.visibilityAt(pixel, index)) >
      threshold('shimmer.outrightFlip') * is.shadowIntensity;
  const explained = threshold('shimmer.roundedEdges') * edgePixels(before, index, judged).length;
  return changed.length > explained ? changed : changed.filter(hasPopped);
}
