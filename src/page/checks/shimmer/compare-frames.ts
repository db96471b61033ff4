import type { Triple } from '../../../model/config/plan.ts';
import type { Motion, ShimmerStep } from '../../../model/evidence/shimmer.ts';
import {
  clipOf,
  isWithinSides,
  type LightFacts,
  type MapFacts,
  mapIndexAt,
  rayToLight,
  shareOfLight,
  texelWidthAt,
} from '../../../model/geometry/light-facts.ts';
import type { Surface } from '../../../model/geometry/surface.ts';
import { dot, minus, passesThrough, type Sphere } from '../../../model/geometry/vector.ts';
import { threshold } from '../../../model/thresholds.ts';
import { hasTurned } from './light-motion.ts';

/** The same view of the same points, under the maps of one step. */
export interface HeldFrame {
  surface: Surface;
  lights: LightFacts[];
}

const LEAST_CHANGE = threshold('shimmer.leastChange');

/** Pixels that read this light's shadow and get enough of its light to show it. */
export function judgedPixels({ surface, lights }: HeldFrame, index: number): number[] {
  const pixels: number[] = [];
  for (let pixel = 0; pixel < surface.pixels; pixel++) {
    if (!Number.isNaN(surface.visibilityAt(pixel, index)) && shareOfLight(lights[index], surface, pixel) > 0)
      pixels.push(pixel);
  }
  return pixels;
}

export function finestTexel({ surface, lights }: HeldFrame, index: number, pixels: number[]): number {
  let finest = Number.POSITIVE_INFINITY;
  for (let at = 0; at < pixels.length; at += 17) {
    const point = surface.positionAt(pixels[at]);
    const map = lights[index].maps[mapIndexAt(lights[index], point, surface.depthAt(pixels[at]))];
    if (map) finest = Math.min(finest, texelWidthAt(map, point));
  }
  return finest;
}

function gridChange(before: MapFacts, after: MapFacts, point: Triple): 'resized' | 'slid' | null {
  if (Math.abs(texelWidthAt(before, point) / texelWidthAt(after, point) - 1) * before.width > 0.1) return 'resized';
  const [x, y] = minus(clipOf(before, point), clipOf(after, point));
  const shifts = [(x * before.width) / 2, (y * before.height) / 2];
  return shifts.some((texels) => Math.abs(texels - Math.round(texels)) > 0.02) ? 'slid' : null;
}

export function causeOf(before: LightFacts, after: LightFacts, point: Triple): ShimmerStep['cause'] {
  if (hasTurned(before, after)) return 'turned';
  const changes = before.maps
    .slice(0, after.maps.length)
    .map((map, index) => gridChange(map, after.maps[index], point));
  return changes.find((change) => change !== null) ?? 'unknown';
}

const ROUNDED_SHARE_OF_EDGES = threshold('shimmer.roundedEdges');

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
  if (changed.length === 0 || causeOf(was, is, after.surface.positionAt(changed[0])) !== 'unknown') return changed;
  const { surface } = before;
  const differs = (a: number, b: number, by: number): boolean => Math.abs(a - b) > by * is.shadowIntensity;
  const isEdge = (pixel: number): boolean =>
    [1, surface.width].some((next) =>
      differs(surface.visibilityAt(pixel, index), surface.visibilityAt(pixel + next, index), LEAST_CHANGE),
    );
  // A filter spreads one texel over its neighbours, so a pixel that flips outright has lost or gained a caster.
  const hasPopped = (pixel: number): boolean =>
    is.filter !== 'basic' &&
    differs(surface.visibilityAt(pixel, index), after.surface.visibilityAt(pixel, index), 0.95);
  return changed.length > ROUNDED_SHARE_OF_EDGES * judged.filter(isEdge).length ? changed : changed.filter(hasPopped);
}

/** A point that passes from one map to another, or out of them all, changes for a reason that `truth` judges. */
function staysInOneMap(lights: LightFacts[], point: Triple, viewDepth: number, avoidsFades: boolean): boolean {
  if (lights.some(({ maps, type }) => maps.length === 0 || type === 'point')) return true;
  const [first, second] = lights.map((light) => mapIndexAt(light, point, viewDepth));
  if (first < 0 || first !== second) return false;
  return lights.every(({ maps }) => {
    const map = maps[first];
    const fade = avoidsFades && !map.viewDepthMetres ? (map.fade ?? 0) : 0;
    const depth = clipOf(map, point)[2];
    return depth >= 0 && depth <= 1 && isWithinSides(map, point, map.supportTexels + 1 + fade * map.width);
  });
}

/** The pixels whose visibility changed although their point, and every caster that could shade it, stood still. */
export function changedPixels(
  before: HeldFrame,
  after: HeldFrame,
  index: number,
  pixels: number[],
  movers: Sphere[],
  motion: Motion,
): number[] {
  const lights = [before.lights[index], after.lights[index]];
  const { surface } = after;
  return pixels.filter((pixel) => {
    const change = Math.abs(surface.visibilityAt(pixel, index) - before.surface.visibilityAt(pixel, index));
    if (!(change > LEAST_CHANGE * lights[1].shadowIntensity)) return false;
    const depth = surface.depthAt(pixel);
    if (Math.abs(depth - before.surface.depthAt(pixel)) > surface.pixelWidthAt(pixel) / 100) return false;
    if (dot(surface.faceNormalAt(pixel), before.surface.faceNormalAt(pixel)) < 0.999) return false;
    const point = surface.positionAt(pixel);
    if (!staysInOneMap(lights, point, depth, motion === 'long pan')) return false;
    const map = lights[1].maps[mapIndexAt(lights[1], point, depth)];
    const margin = map ? (map.supportTexels + 3) * texelWidthAt(map, point) : 0;
    const { direction } = rayToLight(lights[1], point);
    return !movers.some((sphere) => passesThrough(point, direction, sphere, margin));
  });
}
