import type { Box3, Frustum } from 'three/webgpu';
import type { CachedMap, Grid } from './cached-map.ts';
import type { CasterTracker } from './caster-tracker.ts';
import { type Lens, orthographicLens } from './lens.ts';
import type { LightBasis, LightBounds } from './light-basis.ts';
import { inflate, type Rect, sameRect, scale } from './rect.ts';
import { coveringTexels, type DepthRange, fitDepth } from './snapping.ts';

/** The endless grid of a clipmap level or a cascade, counted from its basis's anchor. */
export class SunGrid implements Grid {
  /** Under a turning sun it lags behind the sun's own. */
  readonly basis: LightBasis;
  readonly texelMetres: number;
  readonly depth: DepthRange;
  readonly tile: Rect;

  constructor(basis: LightBasis, texelMetres: number, depth: DepthRange, tile: Rect) {
    this.basis = basis;
    this.texelMetres = texelMetres;
    this.depth = depth;
    this.tile = tile;
  }

  get spanMetres(): number {
    return this.depth.far - this.depth.near;
  }

  /** The light-space box that a region shows. */
  boxOf(region: Rect): LightBounds {
    return { ...scale(region, this.texelMetres), ...this.depth };
  }

  lensOf(tile: Rect): Lens {
    return orthographicLens(this.basis, this.boxOf(tile), tile.x1 - tile.x0);
  }

  frustumOf(texels: Rect): Frustum {
    return this.basis.frustumOf(this.boxOf(texels));
  }

  /** A texel more, for the GPU's float32 can put an edge just beyond where float64 has it. */
  texelsOf(boxWorld: Box3): Rect {
    return inflate(coveringTexels(this.basis.boundsOf(boxWorld), this.texelMetres), 1);
  }
}

/** Depth kept free at each end, in maps. A float32 step is then a thousandth of a texel, and refits are rare. */
const DEPTH_GUARD_MAPS = 8;

/** What a layout asks of one of a sun's maps. */
interface SunAim {
  basis: LightBasis;
  texelMetres: number;
  /** A whole map's worth of the grid, around the receivers. */
  window: Rect;
  receiverDepth: DepthRange;
}

/** Gives a map another grid, and says so, if its own will no longer do. One that wraps around keeps its grid as its window moves. */
export function aimAtSun(map: CachedMap<SunGrid>, aim: SunAim, tracker: CasterTracker, wraps: boolean): boolean {
  const { basis, texelMetres, window, receiverDepth } = aim;
  const { grid } = map;
  const misfit =
    (!grid && 'first') ||
    (grid?.basis !== basis && 'light') ||
    (grid?.texelMetres !== texelMetres && 'projection') ||
    (!wraps && !sameRect(grid?.tile ?? null, window) && 'footprint');
  // Casters beyond the deepest receiver shade nothing; every caster towards the light can.
  const guardMetres = DEPTH_GUARD_MAPS * (window.x1 - window.x0) * texelMetres;
  let near = receiverDepth.near - guardMetres / 2;
  const towardsLight = basis.frustumOf({ ...scale(inflate(window, 1), texelMetres), near: -Infinity, far: near });
  for (const { bounds } of tracker.within(towardsLight)) near = Math.min(near, basis.boundsOf(bounds).near);
  const depth = fitDepth(misfit || !grid ? null : grid.depth, { near, far: receiverDepth.far }, guardMetres);
  if (depth === grid?.depth) return false;
  map.regrid(new SunGrid(basis, texelMetres, depth, window), misfit || 'depth');
  return true;
}
