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
  /** In the map's own depth, positive towards the light. Null where a node computes it. */
  depthBias: number | null;
  /** `ln(far / near)`, where that depth is logarithmic. Otherwise it is clip z. */
  logDepthRange?: number;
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
  /** Where a spot or point light ends; 0 if it does not. */
  range: number;
  /** Of the edge of a plain spot light's cone. */
  coneCosine?: number;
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

/** Behind the light, a point lies infinitely far outside. */
function clipAt(worldToClip: Matrix, axis: number, point: Triple): number {
  const w = rowAt(worldToClip, 3, point);
  return rowAt(worldToClip, axis, point) / Math.max(w, 0);
}

export const clipOf = ({ worldToClip }: Pick<MapFacts, 'worldToClip'>, point: Triple): Triple => [
  clipAt(worldToClip, 0, point),
  clipAt(worldToClip, 1, point),
  clipAt(worldToClip, 2, point),
];

export function isWithinSides(
  map: Pick<MapFacts, 'worldToClip' | 'width' | 'height'>,
  point: Triple,
  insetTexels = 0,
): boolean {
  return (
    Math.abs(clipAt(map.worldToClip, 0, point)) <= 1 - (2 * insetTexels) / map.width &&
    Math.abs(clipAt(map.worldToClip, 1, point)) <= 1 - (2 * insetTexels) / map.height
  );
}

/** Whether any of the light's maps holds the point, between its sides and its near and far planes. */
export const isInAMap = (
  { maps }: { maps: Pick<MapFacts, 'worldToClip' | 'width' | 'height'>[] },
  point: Triple,
): boolean => maps.some((map) => isWithinSides(map, point) && Math.abs(clipAt(map.worldToClip, 2, point) - 0.5) <= 0.5);

const rowOf = (m: Matrix, row: number): Triple => [m[row], m[row + 4], m[row + 8]];

/** The longer side of a texel, in world units, at this point's distance from the light. */
export function texelWidthAt(map: MapFacts, point: Triple): number {
  const m = map.worldToClip;
  const perClip = Math.min(length(rowOf(m, 0)) * map.width, length(rowOf(m, 1)) * map.height);
  return (2 * Math.abs(rowAt(m, 3, point))) / perClip;
}

/** World units along the unit `direction` for each unit of the map's own depth, at this point. */
export function metresPerDepth(map: MapFacts, point: Triple, direction: Triple): number {
  if (map.linearDepthMetres) return map.linearDepthMetres;
  const m = map.worldToClip;
  const w = rowAt(m, 3, point);
  if (map.logDepthRange) return Math.abs((w * map.logDepthRange) / dot(rowOf(m, 3), direction));
  const change = (dot(rowOf(m, 2), direction) * w - rowAt(m, 2, point) * dot(rowOf(m, 3), direction)) / (w * w);
  return 1 / Math.abs(change);
}

/** Index of the map that a receiver at this point and view depth samples, or -1. */
export function mapIndexAt({ maps }: LightFacts, point: Triple, viewDepth: number): number {
  for (let index = 0; index < maps.length; index++) {
    const range = maps[index].viewDepthMetres;
    if (range ? viewDepth >= range[0] && viewDepth <= range[1] : isWithinSides(maps[index], point)) return index;
  }
  return -1;
}

const LEAST_COSINE = threshold('truth.leastCosine');

/** Whether the light falls on the pixel's surface, and more than grazes it. */
export function facesLight(light: LightPose, surface: Surface, pixel: number): boolean {
  const towards =
    light.type === 'directional' ? light.towardsLight : rayToLight(light, surface.positionAt(pixel)).direction;
  return (
    dot(surface.faceNormalAt(pixel), towards) >= LEAST_COSINE &&
    dot(surface.shadingNormalAt(pixel), towards) >= LEAST_COSINE
  );
}

/** The point's distance along the light, as the shadow camera's near and far count it. */
export function depthAlongLight({ near, far }: { near: number; far: number }, map: MapFacts, point: Triple): number {
  const m = map.worldToClip;
  return m[3] === 0 && m[7] === 0 && m[11] === 0 ? near + clipOf(map, point)[2] * (far - near) : rowAt(m, 3, point);
}
