import type { Box3, Camera } from 'three/webgpu';
import type { LightBasis, LightBounds } from '../core/light-basis.ts';
import { LAG_TEXELS } from '../core/sun-pace.ts';
import type { MapDescription } from '../description.ts';
import type { AffectedRegion, Prism } from './publications.ts';

/** A consumer tests every pixel against each of them. */
export const MAX_PRISMS = 16;

export const fullFrame = (reason: string): AffectedRegion => ({ kind: 'full-frame', reason });

export const texelMetresOf = ({ worldToClip: m, width }: MapDescription): number =>
  2 / (Math.hypot(m[0], m[4], m[8]) * width);

/** How far from a caster's outline a receiver of this map can feel it. Rasterising adds up to a texel, and a turning sun its lag. */
const reachMetresOf = (map: MapDescription): number =>
  (map.supportTexels + 1 + LAG_TEXELS) * texelMetresOf(map) + Math.abs(map.normalBiasMetres);

/** The area that `into` would gain by taking `added` in. */
function growth(into: Prism, added: Prism): number {
  const width = Math.max(into.x1, added.x1) - Math.min(into.x0, added.x0);
  const height = Math.max(into.y1, added.y1) - Math.min(into.y0, added.y0);
  return width * height - (into.x1 - into.x0) * (into.y1 - into.y0);
}

/** At most `MAX_PRISMS` that hold all the silhouettes. One joins another where that costs less than its own area. */
export function mergePrisms(silhouettes: Omit<LightBounds, 'far'>[]): Prism[] {
  const prisms: Omit<LightBounds, 'far'>[] = [];
  for (const added of silhouettes) {
    const { x0, y0, x1, y1, near } = added;
    let least = prisms.length < MAX_PRISMS ? (x1 - x0) * (y1 - y0) : Infinity;
    let into: (typeof prisms)[number] | undefined;
    for (const prism of prisms) {
      const cost = growth(prism, added);
      if (cost > least) continue;
      least = cost;
      into = prism;
    }
    if (!into) {
      prisms.push({ x0, y0, x1, y1, near });
      continue;
    }
    into.x0 = Math.min(into.x0, x0);
    into.y0 = Math.min(into.y0, y0);
    into.x1 = Math.max(into.x1, x1);
    into.y1 = Math.max(into.y1, y1);
    into.near = Math.min(into.near, near);
  }
  return prisms;
}

/** Coarser levels filter more widely, and receivers choose a level by view depth, so the reach grows with that. */
export interface FilterReach {
  leastMetres: number;
  perViewMetre: number;
}

export function filterReachOf(maps: MapDescription[]): FilterReach {
  let leastMetres = 0;
  let perViewMetre = 0;
  for (const map of maps) {
    const firstUsedMetres = (map.viewDepthMetres?.[0] ?? 0) * (1 - (map.fade ?? 0));
    if (firstUsedMetres > 0) perViewMetre = Math.max(perViewMetre, reachMetresOf(map) / firstUsedMetres);
    else leastMetres = Math.max(leastMetres, reachMetresOf(map));
  }
  return { leastMetres, perViewMetre };
}

/** Where receivers change when casters change within these world bounds. */
export function regionBehind(
  changedBounds: Box3[],
  basis: LightBasis,
  { leastMetres, perViewMetre }: FilterReach,
  camera: Camera,
): AffectedRegion {
  const silhouettes = changedBounds.map((bounds) => basis.boundsOf(bounds));
  if (silhouettes.some(({ x0 }) => !Number.isFinite(x0))) return fullFrame('a caster has no bounds');
  const toView = camera.matrixWorldInverse.elements;
  return {
    kind: 'light-prisms',
    renderToLight: basis.worldToLight().elements,
    prisms: mergePrisms(silhouettes),
    margin: { leastMetres, plane: [2, 6, 10, 14].map((index) => -toView[index] * perViewMetre) },
  };
}
