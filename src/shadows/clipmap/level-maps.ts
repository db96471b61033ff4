import { depthBiasMetres, filterSupportTexels } from '../core/filter.ts';
import type { SunMap } from '../core/sun-lookup.ts';
import type { MapDescription } from '../description.ts';
import type { ViewCache } from './view-cache.ts';

/** What the app has set. */
export interface Look {
  /** The softness: in metres if that is given, else in texels of each level. */
  softnessMetres: number | undefined;
  radiusTexels: number;
  fade: number;
  normalBias: number;
}

/** A level's filter has widened to its own radius at this many times the reach of the one before. */
const WIDENED_REACHES = 1.5;

/** A committed level, for the receivers. Through a fade both levels use the same radius in metres, so softness has no step. */
export function levelMap(view: ViewCache, index: number, look: Look): SunMap | undefined {
  const { committed } = view.maps[index];
  if (!committed) return undefined;
  const { texelMetres, spanMetres } = committed.grid;
  const radiusFor = (texel = texelMetres): number => {
    const metres = Math.min(look.softnessMetres ?? look.radiusTexels * texel, view.grid.maxRadiusTexels * texel);
    return Math.max(metres / texelMetres, 0.5);
  };
  const reach = view.reachesMetres[index];
  const from = view.reachesMetres[index - 1] ?? reach;
  return {
    ...committed,
    // The last level fades by view depth, as all shadows do there.
    fade: index === view.maps.length - 1 ? undefined : [reach * (1 - look.fade), reach],
    radiusTexels: radiusFor(),
    widening: {
      from,
      to: WIDENED_REACHES * from,
      firstRadiusTexels: radiusFor(view.maps[index - 1]?.grid?.texelMetres),
    },
    leastBiasMetres: depthBiasMetres(texelMetres, spanMetres),
    largestOffsetMetres: Math.abs(look.normalBias),
  };
}

/** The committed levels of one camera. An invalid level is left out, and the next one takes over its receivers. */
export function describeLevels(view: ViewCache, look: Look): MapDescription[] {
  const maps: MapDescription[] = [];
  for (const [index, reachMetres] of view.reachesMetres.entries()) {
    const map = levelMap(view, index, look);
    if (!map) continue;
    maps.push({
      name: `level ${index}`,
      ...map.grid.describe(map.region),
      supportTexels: filterSupportTexels(map.radiusTexels),
      depthBiasMetres: map.leastBiasMetres,
      normalBiasMetres: look.normalBias,
      viewDepthMetres: [maps.at(-1)?.viewDepthMetres?.[1] ?? 0, reachMetres],
      fade: look.fade,
    });
  }
  return maps;
}
