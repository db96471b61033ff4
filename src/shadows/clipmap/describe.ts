import { depthBiasMetres, filterSupportTexels } from '../core/filter.ts';
import { orthographicLens } from '../core/lens.ts';
import type { MapDescription } from '../description.ts';
import { radiiTexels, type Softness } from './kernel.ts';
import type { ViewCache } from './view-cache.ts';

/** The committed levels of one camera. An invalid level is left out, and the next one takes over its receivers. */
export function describeLevels(
  view: ViewCache,
  softness: Softness,
  normalBiasMetres: number,
  fade: number,
): MapDescription[] {
  const maps: MapDescription[] = [];
  let fromMetres = 0;
  for (const level of view.levels) {
    if (!level.committed) continue;
    const box = level.boxOf(level.committed);
    maps.push({
      name: `level ${level.index}`,
      worldToClip: orthographicLens(level.basis, box, view.storage.size).worldToClip.toArray(),
      width: level.committed.x1 - level.committed.x0,
      height: level.committed.y1 - level.committed.y0,
      supportTexels: filterSupportTexels(radiiTexels(view, level, softness)[1]),
      depthBiasMetres: depthBiasMetres(level.texelMetres, box.far - box.near),
      normalBiasMetres,
      viewDepthMetres: [fromMetres, level.reachMetres],
      fade,
    });
    fromMetres = level.reachMetres;
  }
  return maps;
}
