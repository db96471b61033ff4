import type { Triple } from '../../model/config/plan.ts';
import type { ObjectFacts, ReceiverDraw } from '../../model/evidence/truth-sample.ts';
import { isWithinSides, type MapFacts, metresPerDepth, texelWidthAt } from '../../model/geometry/light-facts.ts';
import { cross, dot, minus, moved, passesThrough, unit } from '../../model/geometry/vector.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import type { Hit, Ray } from '../rays/hit.ts';
import { GLASS, type RayOutcome } from '../rays/tracer.ts';
import { BLOCKED, type Comparison } from './comparison.ts';

const RING = [0, 1, 2, 3, 4, 5, 6, 7];
/** A triangle whose normal agrees this well with the receiver's is the receiver's own surface. */
export const SAME_FACING = 0.9;

/** The geometry and the map at one pixel. */
export interface PixelFacts {
  comparison: Comparison;
  pixel: number;
  receiver: ReceiverDraw;
  seen: number;
  /** Whether it should be in shadow. */
  isBlocked: boolean;
  outcome: RayOutcome;
  ray: Ray;
  normal: Triple;
  cosine: number;
  /** The map that it samples, or the coarsest if it lies outside them all. Absent if none was ever drawn. */
  map?: MapFacts;
  isCovered: boolean;
  /** Nothing says how its filter spreads light. */
  isUndescribed: boolean;
  texelMetres: number;
  /** How far the filter reaches, and how much of that is softness which its author chose. */
  supportMetres: number;
  chosenBlurMetres: number;
  pixelMetres: number;
  /** The picture's height in the world, against which the eye sizes an error. */
  viewMetres: number;
  /** Along the light; 0 where a node computes it. */
  depthBiasMetres: number;
  /** Where the shader looks the map up: the point, moved by the normal bias. */
  lookup: Triple;
  /** How far, across the light, an edge may lie from its true place before anyone would call it wrong. */
  toleranceMetres: number;
}

/** From the pixel to the plane of its nearest blocker. */
export const clearanceOf = ({ outcome: { hit }, ray }: Pick<PixelFacts, 'outcome' | 'ray'>): number =>
  hit ? hit.distance * Math.abs(dot(hit.normal, ray.direction)) : Number.POSITIVE_INFINITY;

function sampledMap(comparison: Comparison, pixel: number, point: Triple): MapFacts | undefined {
  const [{ maps, topology }, index] = [comparison.light, comparison.mapIndexAt(pixel)];
  if (topology !== 'custom' && index >= 0) return maps[index];
  const coarsestFirst = maps.toSorted((a, b) => texelWidthAt(b, point) - texelWidthAt(a, point));
  return coarsestFirst.find((map) => isWithinSides(map, point)) ?? coarsestFirst[0];
}

/** Inside a fade the next map has a say, so its coarser texels set the tolerance. */
function fadesInto({ light, surface }: Comparison, map: MapFacts, pixel: number, point: Triple): MapFacts | false {
  const { fade = 0, viewDepthMetres: range } = map;
  const isFading = range
    ? surface.depthAt(pixel) > range[1] * (1 - fade)
    : !isWithinSides(map, point, fade * map.width);
  return fade > 0 && isFading && light.maps[light.maps.indexOf(map) + 1];
}

export function factsAt(comparison: Comparison, pixel: number): PixelFacts {
  const { surface, light, rays } = comparison;
  const [ray, normal, seen] = [rays.rayAt(pixel), surface.faceNormalAt(pixel), comparison.seen[pixel]];
  const point = ray.origin;
  const map = sampledMap(comparison, pixel, point);
  const coarsest = (map && fadesInto(comparison, map, pixel, point)) || map;
  const texel = coarsest ? texelWidthAt(coarsest, point) : 0;
  const isUndescribed = light.topology === 'custom' || (light.filter === 'custom' && map?.ageFrames !== undefined);
  // Its samples may all miss the blocker at one pixel of a penumbra.
  const isPartial = (at: number): boolean => comparison.seen[at] > 0 && comparison.seen[at] < 1;
  const widening = isUndescribed && comparison.around(pixel).some(isPartial) ? TRUTH.unknownPenumbra : 1;
  const supportMetres = (coarsest?.supportTexels ?? 0) * texel * widening;
  const [pixelMetres, viewMetres] = [surface.pixelWidthAt(pixel), comparison.viewMetresAt(pixel)];
  const [plainMetres, mostMetres] = [TRUTH.plainTexels * texel, TRUTH.coarseTexel * viewMetres];
  const chosenBlurMetres = texel < mostMetres ? Math.max(0, supportMetres - plainMetres) : 0;
  const biasMetres = isUndescribed || map?.depthBias === null ? plainMetres : Math.abs(coarsest?.normalBiasMetres ?? 0);
  const mapMetres = Math.min(supportMetres, plainMetres) + Math.min(biasMetres, plainMetres);
  const shiftMetres = Math.max(pixelMetres, TRUTH.slightShift * viewMetres, Math.min(mapMetres, mostMetres));
  return {
    comparison,
    pixel,
    seen,
    ray,
    normal,
    map,
    isUndescribed,
    supportMetres,
    chosenBlurMetres,
    pixelMetres,
    viewMetres,
    receiver: comparison.receiverAt(pixel),
    isBlocked: comparison.truth[pixel] === BLOCKED,
    outcome: rays.outcomeAt(pixel),
    cosine: dot(normal, ray.direction),
    isCovered: map !== undefined && isWithinSides(map, point),
    texelMetres: map ? texelWidthAt(map, point) : 0,
    depthBiasMetres: map?.depthBias ? map.depthBias * metresPerDepth(map, point, ray.direction) : 0,
    lookup: moved(point, surface.shadingNormalAt(pixel), map?.normalBiasMetres ?? 0),
    toleranceMetres: chosenBlurMetres + shiftMetres,
  };
}

/** Whether the object has been where the pixel's ray passes, give or take so many of its radii. */
export const isOver = ({ ray, toleranceMetres }: PixelFacts, { places }: ObjectFacts, radii = 0): boolean =>
  places.some((place) => passesThrough(ray.origin, ray.direction, place, toleranceMetres + radii * place.radius));

/** Whether the hit is only the pixel's own surface, no more than so far above its plane. */
export const isOwnSurface = (receiver: ReceiverDraw, normal: Triple, hit: Hit, ray: Ray, metres: number): boolean =>
  hit.draw.object === receiver.object &&
  Math.abs(dot(hit.normal, normal)) > SAME_FACING &&
  hit.distance * dot(normal, ray.direction) < metres;

/** A ray through `point`, near the pixel, slid along the light to start on the receiver's plane. */
export function rayBeside({ comparison, ray, normal, cosine, receiver }: PixelFacts, point: Triple): Ray {
  const offset = minus(point, ray.origin);
  const origin = moved(point, ray.direction, -dot(offset, normal) / cosine);
  // Where the receiver is hollow its plane runs beneath it, and the receiver must not excuse its own acne.
  const riseMetres = Math.sqrt((1 - SAME_FACING ** 2) * dot(offset, offset));
  return comparison.rays.rayFrom(origin, (hit) => isOwnSurface(receiver, normal, hit, ray, riseMetres));
}

/** Rays in a circle around the pixel's own, as the light sees it. Each circle is turned by another angle. */
export function ringRays(facts: PixelFacts, radius: number): Ray[] {
  const { ray, pixel, viewMetres } = facts;
  const across = unit(cross(ray.direction, Math.abs(ray.direction[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0]));
  const up = cross(ray.direction, across);
  const turn = ((pixel + Math.log2(radius / viewMetres)) * 0.618) % RING.length;
  return RING.map((index) => {
    const angle = (2 * Math.PI * (index + turn)) / RING.length;
    return rayBeside(facts, moved(moved(ray.origin, across, radius * Math.cos(angle)), up, radius * Math.sin(angle)));
  });
}

/** For each pixel, the share of its rays that do not find what its own ray found. */
export async function differingShares(pixels: PixelFacts[], raysOf: (facts: PixelFacts) => Ray[]): Promise<number[]> {
  const rays = pixels.map(raysOf);
  const all: Ray[] = [];
  for (const own of rays) all.push(...own);
  const met = await pixels[0]?.comparison.rays.tracer.trace(all.length, (index) => all[index]);
  let next = 0;
  return pixels.map(({ outcome }, index) => {
    const differing = rays[index].filter(() => Math.max(GLASS, met.sorts[next++]) !== Math.max(GLASS, outcome.sort));
    return differing.length / Math.max(1, rays[index].length);
  });
}
