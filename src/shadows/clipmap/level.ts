import type { LightBasis, LightBounds } from '../core/light-basis.ts';
import { coalesce, inflate, intersection, type Rect, scale } from '../core/rect.ts';
import { coveringTexels, type DepthRange } from '../core/snapping.ts';
import type { Residency } from './scheduler.ts';

/** Each rectangle costs a pass, and merging two costs the casters between them. */
const MAX_DIRTY_RECTS = 8;
const NOWHERE: Rect = { x0: 0, y0: 0, x1: 0, y1: 0 };

/** One level of one camera's cache. Rectangles are in texels of its grid. */
export class Level implements Residency {
  readonly index: number;
  /** Under a turning sun it lags behind the sun's own. */
  basis: LightBasis;
  reachMetres = 0;
  texelMetres = 0;
  depth: DepthRange = { near: 0, far: 0 };
  /** The texel of the grid that is stored at the texture's origin. */
  tileCorner: [number, number] = [0, 0];
  window = NOWHERE;
  needed = NOWHERE;
  /** The window; or only what is needed, while no texel lasts long enough to repay a prefetch. */
  desired = NOWHERE;
  resident: Rect | null = null;
  dirty: Rect[] = [];
  age = 0;
  /** Why the dirty parts are dirty, or why nothing is resident. */
  readonly reasons = new Set<string>();
  overlayStale = false;
  /** All that receivers ever see: null while the level is invalid. */
  committed: Rect | null = null;
  /** Holds every texel that a moving caster covers; null when no moving caster is there. */
  committedOverlay: Rect | null = null;

  constructor(index: number, basis: LightBasis) {
    this.index = index;
    this.basis = basis;
  }

  /** Forgets all content. */
  discard(reason: string): void {
    this.resident = null;
    this.dirty = [];
    this.overlayStale = true;
    this.reasons.add(reason);
  }

  /** Returns whether the change touches anything resident. */
  invalidate(metres: Rect, overlay: boolean, reason: string): boolean {
    // A texel more, for the GPU's float32 can put an edge just beyond where float64 has it.
    const touched = intersection(inflate(coveringTexels(metres, this.texelMetres), 1), this.resident);
    if (!touched) return false;
    if (overlay) {
      this.overlayStale = true;
    } else {
      this.dirty = coalesce(this.dirty, touched, MAX_DIRTY_RECTS);
      this.reasons.add(reason);
    }
    return true;
  }

  /** The light-space box that a region of the level shows. */
  boxOf(region: Rect): LightBounds {
    return { ...scale(region, this.texelMetres), near: this.depth.near, far: this.depth.far };
  }

  /** Where to look for the casters of a region. */
  footprintOf(region: Rect): Rect {
    return scale(inflate(region, 1), this.texelMetres);
  }
}
