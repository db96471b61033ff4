import type { Triple } from '../config/plan.ts';
import { threshold } from '../thresholds.ts';
import type { Surface } from './surface.ts';
import { dot, length, type Matrix, minus, rowAt, scaled } from './vector.ts';

/** One shadow map as receivers sample it: a whole map, a cascade, a tile, a level or a cube face. */
export interface MapFacts {
  name: string;
  /** The map covers x and y in [-1, 1], and z in [0, 1] with 0 nearest to the light. */
  worldToClip: Matrix;
  width: number;
  height: number;
  /** The farthest that the filter reads from its centre. */
  supportTexels: number;
  /** In clip z, positive towards the light. Null where a node computes it. */
  depthBias: number | null;
  normalBiasMetres: number;
  /** `far - near`, where the map's depth is the distance from the light over that. */
  linearDepthMetres?: number;
  /** The range of view depth in which receivers choose this map. Absent: wherever it covers them. */
  viewDepthMetres?: [number, number];
  /** The share of its range over which it fades into the next map. */
  fade?: number;
  /** Frames since it was drawn. Absent for a cache, whose regions each have their own age. */
  ageFrames?: number;
}

export interface LightFacts {
  name: string;
  type: 'directional' | 'spot' | 'point';
  /** `single`, `csm`, `tile`, `sun`, the kind that a node gives itself, or `custom`. */
  topology: string;
  filter: 'basic' | 'pcf' | 'pcf-soft' | 'vsm' | 'custom';
  position: Triple;
  /** Unit vector against the light's axis. */
  towardsLight: Triple;
  /** Luminance times intensity. */
  power: number;
  range: number;
  decay: number;
  /** Spot: cosines of the cone's edge, and of where its penumbra starts. */
  cone?: [outer: number, inner: number];
  /** A projector lights only the rectangle of its map. */
  isProjector: boolean;
  shadowIntensity: number;
  /** The view depth up to which the author wants shadows. */
  distanceMetres?: number;
  reversedDepth: boolean;
  /** Finest first. */
  maps: MapFacts[];
}

export type LightPose = Pick<LightFacts, 'type' | 'position' | 'towardsLight'>;

/** The way from a point to a light. */
export function rayToLight(light: LightPose, point: Triple): { direction: Triple; distance: number } {
  if (light.type === 'directional') return { direction: light.towardsLight, distance: Number.POSITIVE_INFINITY };
  const offset = minus(light.position, point);
  const distance = length(offset);
  return { direction: scaled(offset, 1 / distance), distance };
}

export function clipOf({ worldToClip }: MapFacts, point: Triple): Triple {
  const w = Math.max(rowAt(worldToClip, 3, point), Number.MIN_VALUE);
  return [rowAt(worldToClip, 0, point) / w, rowAt(worldToClip, 1, point) / w, rowAt(worldToClip, 2, point) / w];
}

export function isWithinSides(map: MapFacts, point: Triple, insetTexels = 0): boolean {
  const [x, y] = clipOf(map, point);
  return Math.abs(x) <= 1 - (2 * insetTexels) / map.width && Math.abs(y) <= 1 - (2 * insetTexels) / map.height;
}

const rowOf = (m: Matrix, row: number): Triple => [m[row], m[row + 4], m[row + 8]];

/** The longer side of a texel, in world units, at this point's distance from the light. */
export function texelWidthAt(map: MapFacts, point: Triple): number {
  const m = map.worldToClip;
  const perClip = Math.min(length(rowOf(m, 0)) * map.width, length(rowOf(m, 1)) * map.height);
  return (2 * Math.abs(rowAt(m, 3, point))) / perClip;
}

/** World units along the unit `direction` for each unit of clip depth, at this point. */
export function metresPerDepth(map: MapFacts, point: Triple, direction: Triple): number {
  if (map.linearDepthMetres) return map.linearDepthMetres;
  const m = map.worldToClip;
  const w = rowAt(m, 3, point);
  const change = (dot(rowOf(m, 2), direction) * w - rowAt(m, 2, point) * dot(rowOf(m, 3), direction)) / (w * w);
  return 1 / Math.abs(change);
}

/** Index of the map that a receiver at this point and view depth samples, or -1. */
export function mapIndexAt({ maps }: LightFacts, point: Triple, viewDepth: number): number {
  return maps.findIndex((map) => {
    const range = map.viewDepthMetres;
    return range ? viewDepth >= range[0] && viewDepth <= range[1] : isWithinSides(map, point);
  });
}

const LEAST_COSINE = threshold('truth.leastCosine');

/** The irradiance that the light gives the pixel if nothing is in the way; 0 where it only grazes. */
export function shareOfLight(light: LightFacts, surface: Surface, pixel: number): number {
  const point = surface.positionAt(pixel);
  if (light.isProjector && !light.maps.some((map) => isWithinSides(map, point))) return 0;
  const { direction, distance } = rayToLight(light, point);
  const cosine = dot(surface.shadingNormalAt(pixel), direction);
  if (Math.min(cosine, dot(surface.faceNormalAt(pixel), direction)) < LEAST_COSINE) return 0;
  if (light.type === 'directional') return light.power * cosine;
  const saturate = (value: number): number => Math.min(1, Math.max(0, value));
  const window = light.range > 0 ? saturate(1 - (distance / light.range) ** 4) ** 2 : 1;
  const [outer, inner] = light.cone ?? [-2, -2];
  const edge = saturate((dot(direction, light.towardsLight) - outer) / Math.max(inner - outer, Number.EPSILON));
  return (light.power * cosine * window * edge * edge * (3 - 2 * edge)) / Math.max(distance ** light.decay, 0.01);
}
