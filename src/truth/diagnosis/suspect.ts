import type { Triple } from '../../model/config/plan.ts';
import { isWithinSides, type MapFacts, metresPerDepth, texelWidthAt } from '../../model/geometry/light-facts.ts';
import { dot, moved } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import type { Ray } from '../rays/hit.ts';
import type { RayOutcome } from '../rays/tracer.ts';
import { BLOCKED, type Comparison } from './comparison.ts';

const MAX_BIAS_TEXELS = threshold('truth.maxBias');
export const WHOLLY = threshold('truth.whollyLitOrDark');
const UNKNOWN_PENUMBRA_FACTOR = threshold('truth.unknownPenumbra');

/** A pixel whose rendered visibility is not the true one, with all that its tolerance is derived from. */
export interface Suspect {
  pixel: number;
  /** Lit where it should be in shadow; otherwise the reverse. */
  isFalselyLit: boolean;
  outcome: RayOutcome;
  ray: Ray;
  normal: Triple;
  cosine: number;
  /** The map that it samples, or the coarsest if it lies outside them all. Absent if none was ever drawn. */
  map?: MapFacts;
  isCovered: boolean;
  texelMetres: number;
  supportMetres: number;
  pixelMetres: number;
  /** The picture's height in the world, against which the eye sizes an error. */
  viewMetres: number;
  /** Along the light; 0 where a node computes it. */
  depthBiasMetres: number;
  /** Where the shader looks the map up: the point, moved by the normal bias. */
  lookup: Triple;
  /** How far, across the light, an edge may be from where truth has it. */
  reachMetres: number;
  /** How near a blocker may be and still be missed. */
  contactMetres: number;
}

/** What a hypothesis may look at. */
export interface Clues {
  comparison: Comparison;
  suspect: Suspect;
  map: MapFacts;
  /** What a ray finds from where the shader looks the map up. */
  biased: RayOutcome;
}

export const hasLargeNormalBias = ({ texelMetres }: Suspect, { normalBiasMetres }: MapFacts): boolean =>
  Math.abs(normalBiasMetres) > MAX_BIAS_TEXELS * texelMetres;

export const hasLargeBias = (suspect: Suspect, map: MapFacts): boolean =>
  hasLargeNormalBias(suspect, map) || suspect.depthBiasMetres > MAX_BIAS_TEXELS * suspect.texelMetres;

function sampledMap(comparison: Comparison, pixel: number, point: Triple): MapFacts | undefined {
  const { maps, topology } = comparison.light;
  const index = comparison.mapIndexAt(pixel);
  if (topology === 'custom' || index < 0) {
    const covering = maps.filter((map) => isWithinSides(map, point));
    const texel = (map: MapFacts): number => texelWidthAt(map, point);
    return (covering.length > 0 ? covering : maps).toSorted((a, b) => texel(b) - texel(a))[0];
  }
  return maps[index];
}

/** Inside a fade the next map has a say, so its coarser texels set the tolerance. */
function fadesInto(comparison: Comparison, map: MapFacts, pixel: number, point: Triple): MapFacts | undefined {
  const { maps } = comparison.light;
  const { fade = 0, viewDepthMetres: range } = map;
  if (fade === 0) return undefined;
  const isFading = range
    ? comparison.surface.depthAt(pixel) > range[1] * (1 - fade)
    : !isWithinSides(map, point, fade * map.width);
  return isFading ? maps[maps.indexOf(map) + 1] : undefined;
}

export function suspectAt(comparison: Comparison, pixel: number): Suspect {
  const { surface, light } = comparison;
  const ray = comparison.rays.rayAt(pixel);
  const point = ray.origin;
  const normal = surface.faceNormalAt(pixel);
  const map = sampledMap(comparison, pixel, point);
  const coarsest = (map && fadesInto(comparison, map, pixel, point)) || map;
  const texelMetres = map ? texelWidthAt(map, point) : 0;
  const coarsestTexel = coarsest ? texelWidthAt(coarsest, point) : 0;
  const isPenumbra = comparison.seen[pixel] > 1 - WHOLLY && comparison.seen[pixel] < WHOLLY;
  const isUndescribed = light.topology === 'custom' || (light.filter === 'custom' && map?.ageFrames !== undefined);
  const supportMetres =
    (coarsest?.supportTexels ?? 0) * coarsestTexel * (isPenumbra && isUndescribed ? UNKNOWN_PENUMBRA_FACTOR : 1);
  const depthBiasMetres = map?.depthBias ? map.depthBias * metresPerDepth(map, point, ray.direction) : 0;
  const normalBias = Math.abs(coarsest?.normalBiasMetres ?? 0);
  const pixelMetres = surface.pixelWidthAt(pixel);
  const allowedMetres = MAX_BIAS_TEXELS * coarsestTexel;
  const isBiasKnown = !isUndescribed && map?.depthBias !== null;
  return {
    pixel,
    isFalselyLit: comparison.truth[pixel] === BLOCKED,
    outcome: comparison.rays.outcomeAt(pixel),
    ray,
    normal,
    cosine: dot(normal, ray.direction),
    map,
    isCovered: map !== undefined && isWithinSides(map, point),
    texelMetres,
    supportMetres,
    pixelMetres,
    viewMetres: comparison.viewMetresAt(pixel),
    depthBiasMetres,
    lookup: moved(point, surface.shadingNormalAt(pixel), map?.normalBiasMetres ?? 0),
    reachMetres: supportMetres + pixelMetres + (isBiasKnown ? Math.min(allowedMetres, normalBias) : allowedMetres),
    contactMetres: supportMetres + pixelMetres + allowedMetres,
  };
}
