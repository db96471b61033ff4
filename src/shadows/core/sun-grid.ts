import type { Box3 } from 'three/webgpu';
import type { MapDescription } from '../description.ts';
import type { Grid } from './cached-map.ts';
import { type Lens, orthographicLens } from './lens.ts';
import type { LightBasis, LightBounds } from './light-basis.ts';
import { inflate, type Rect, scale } from './rect.ts';
import { coveringTexels, type DepthRange } from './snapping.ts';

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

  /** A texel more, for the GPU's float32 can put an edge just beyond where float64 has it. */
  texelsOf(boxWorld: Box3): Rect {
    return inflate(coveringTexels(this.basis.boundsOf(boxWorld), this.texelMetres), 1);
  }

  describe(region: Rect): Pick<MapDescription, 'worldToClip' | 'width' | 'height'> {
    const [width, height] = [region.x1 - region.x0, region.y1 - region.y0];
    return { worldToClip: this.lensOf(region).worldToClip.toArray(), width, height };
  }
}
