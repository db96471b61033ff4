import type { Triple } from '../config/plan.ts';
import { threshold } from '../thresholds.ts';
import { clipOf, facesLight, isWithinSides, type LightFacts, mapIndexAt, rayToLight } from './light-facts.ts';
import type { Surface } from './surface.ts';
import { dot } from './vector.ts';

/** A view from a camera that is held in place, so that each pixel shows the same point under the maps of any frame. */
export interface HeldFrame {
  surface: Surface;
  lights: LightFacts[];
}

const LEAST_CHANGE = threshold('shimmer.leastChange');
const SAME_DEPTH_PIXELS = threshold('shimmer.sameDepth');
const SAME_FACE_COSINE = threshold('shimmer.sameFace');

function isLit(light: LightFacts, surface: Surface, pixel: number): boolean {
  if (light.type === 'directional') return facesLight(light, surface, pixel);
  const { direction, distance } = rayToLight(light, surface.positionAt(pixel));
  const isInCone = dot(direction, light.towardsLight) >= (light.coneCosine ?? -2);
  return isInCone && distance <= (light.range || Number.POSITIVE_INFINITY) && facesLight(light, surface, pixel);
}

/** Pixels that read this light's shadow and get enough of its light to show it. */
export function judgedPixels({ surface, lights }: HeldFrame, index: number): number[] {
  const pixels: number[] = [];
  for (let pixel = 0; pixel < surface.pixels; pixel++) {
    if (!Number.isNaN(surface.visibilityAt(pixel, index)) && isLit(lights[index], surface, pixel)) pixels.push(pixel);
  }
  return pixels;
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

/** Those of `pixels` whose visibility changed, although they show the same point and read the same map. */
export function changedPixels(
  before: HeldFrame,
  after: HeldFrame,
  index: number,
  pixels: number[],
  avoidsFades = false,
): number[] {
  if (before.surface.isSameAs(after.surface)) return [];
  const lights = [before.lights[index], after.lights[index]];
  const { surface } = after;
  return pixels.filter((pixel) => {
    const change = Math.abs(surface.visibilityAt(pixel, index) - before.surface.visibilityAt(pixel, index));
    if (!(change > LEAST_CHANGE * lights[1].shadowIntensity)) return false;
    const depth = surface.depthAt(pixel);
    if (Math.abs(depth - before.surface.depthAt(pixel)) > SAME_DEPTH_PIXELS * surface.pixelWidthAt(pixel)) return false;
    if (dot(surface.faceNormalAt(pixel), before.surface.faceNormalAt(pixel)) < SAME_FACE_COSINE) return false;
    // Something may have moved into the pixel since it was chosen, and turn an unlit side to the camera.
    return isLit(lights[1], surface, pixel) && staysInOneMap(lights, surface.positionAt(pixel), depth, avoidsFades);
  });
}
