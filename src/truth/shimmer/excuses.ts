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
  const visibilityAt = (pixel: number): number => before.surface.visibilityAt(pixel, index);
  const differs = (a: number, b: number, by: number): boolean => Math.abs(a - b) > by * is.shadowIntensity;
  const isEdge = (pixel: number): boolean =>
    [1, before.surface.width].some((next) =>
      differs(visibilityAt(pixel), visibilityAt(pixel + next), threshold('shimmer.leastChange')),
    );
  const hasPopped = (pixel: number): boolean =>
    is.filter !== 'basic' &&
    differs(visibilityAt(pixel), after.surface.visibilityAt(pixel, index), threshold('shimmer.outrightFlip'));
  const explained = threshold('shimmer.roundedEdges') * judged.filter(isEdge).length;
  return changed.length > explained ? changed : changed.filter(hasPopped);
}
