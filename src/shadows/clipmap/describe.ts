import { Matrix4 } from 'three/webgpu';
import { depthBiasMetres, filterSupportTexels } from '../core/filter.ts';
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
    const { x0, y0, x1, y1, near, far } = level.boxOf(level.committed);
    const lightToClip = new Matrix4()
      .makeScale(2 / (x1 - x0), -2 / (y1 - y0), 1 / (far - near))
      .multiply(new Matrix4().makeTranslation(-(x0 + x1) / 2, -(y0 + y1) / 2, -near));
    maps.push({
      name: `level ${level.index}`,
      worldToClip: lightToClip.multiply(view.basis.worldToLight()).toArray(),
      width: level.committed.x1 - level.committed.x0,
      height: level.committed.y1 - level.committed.y0,
      supportTexels: filterSupportTexels(radiiTexels(view, level, softness)[0]),
      depthBiasMetres: depthBiasMetres(level.texelMetres, far - near),
      normalBiasMetres,
      viewDepthMetres: [fromMetres, level.reachMetres],
      fade,
    });
    fromMetres = level.reachMetres;
  }
  return maps;
}
