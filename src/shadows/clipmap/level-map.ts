import { depthBiasMetres } from '../core/filter.ts';
import type { SunMap } from '../core/sun-lookup.ts';
import { radiiTexels, type Softness } from './kernel.ts';
import type { ViewCache } from './view-cache.ts';

interface Look {
  softness: Softness;
  fade: number;
  normalBias: number;
}

/** A level's filter has widened to its own radius at this many times the reach of the one before. */
const WIDENED_REACHES = 1.5;

const wrap = (texel: number, size: number): number => ((texel % size) + size) % size;

/** A committed level, for the receivers. */
export function levelMap(view: ViewCache, index: number, { softness, fade, normalBias }: Look): SunMap | undefined {
  const level = view.levels[index];
  const { basis, texelMetres, depth, tileCorner, reachMetres, committed: region } = level;
  if (!region) return undefined;
  const { size } = view.storage;
  const [firstRadiusTexels, radiusTexels] = radiiTexels(view, level, softness);
  const from = (view.levels[index - 1] ?? level).reachMetres;
  return {
    basis,
    texelMetres,
    depth,
    region,
    storedAt: [wrap(region.x0 - tileCorner[0], size), wrap(region.y0 - tileCorner[1], size)],
    // The last level fades by view depth, as all shadows do there.
    fade: index === view.levels.length - 1 ? undefined : [reachMetres * (1 - fade), reachMetres],
    radiusTexels,
    widening: { from, to: WIDENED_REACHES * from, firstRadiusTexels },
    leastBiasMetres: depthBiasMetres(texelMetres, depth.far - depth.near),
    largestOffsetMetres: Math.abs(normalBias),
  };
}
