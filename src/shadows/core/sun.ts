import { type DirectionalLight, MathUtils } from 'three/webgpu';
import type { CachedMap } from './cached-map.ts';
import type { Caster } from './caster.ts';
import { CasterIndex } from './caster-index.ts';
import type { CasterChange, CasterTracker } from './caster-tracker.ts';
import { staysPut } from './change.ts';
import type { LightBasis } from './light-basis.ts';
import { inflate, type Rect, sameRect, scale } from './rect.ts';
import { type DepthRange, fitDepth } from './snapping.ts';
import { SunGrid } from './sun-grid.ts';
import { SunPace } from './sun-pace.ts';

/** A turning sun has the casters filed anew after this much. Until then a search finds a few too many. */
const REFILING_RADIANS = MathUtils.degToRad(2);
/** Depth kept free at each end, in maps. A float32 step is then a thousandth of a texel, and refits are rare. */
const DEPTH_GUARD_MAPS = 8;

/** What a layout asks of one of a sun's maps. Rectangles are in texels. */
export interface SunAim {
  basis: LightBasis;
  texelMetres: number;
  /** A whole map's worth of the grid, around the receivers. */
  window: Rect;
  receiverDepth: DepthRange;
}

/** A sun's direction, and the casters as it sees them. */
export class Sun {
  readonly pace: SunPace;
  /** Those that are still, and those that move. */
  private indexes: CasterIndex[] = [];

  constructor(toleranceRadians = 0) {
    this.pace = new SunPace(toleranceRadians);
  }

  /** Those that a rebase must move, beside the maps' own. */
  get bases(): LightBasis[] {
    return [this.pace.basis, ...this.indexes.map(({ basis }) => basis)];
  }

  /** Call with every scan's changes. */
  notice(changes: CasterChange[]): void {
    for (const change of this.indexes.length > 0 ? changes : []) {
      if (staysPut(change)) continue;
      const { caster, before, after } = change;
      this.indexes[Number(before?.dynamic ?? false)].delete(caster);
      if (after) this.indexes[Number(after.dynamic)].set(caster);
    }
  }

  /** Call once an update, after the scan. Returns whether the sun has turned. */
  follow(light: DirectionalLight, tracker: CasterTracker): boolean {
    const turned = this.pace.follow(light, tracker);
    const [{ basis, isTurning }, filed] = [this.pace, this.indexes[0]?.basis];
    if (filed && (isTurning ? filed.forward.distanceTo(basis.forward) <= REFILING_RADIANS : filed === basis))
      return turned;
    this.indexes = [new CasterIndex(basis), new CasterIndex(basis)];
    for (const caster of tracker.casters.values()) this.indexes[Number(caster.dynamic)].set(caster);
    return turned;
  }

  forgetCasters(): void {
    this.indexes = [];
  }

  /** Those that may cover a region: the moving ones, the still ones, or both. */
  castersIn({ basis, texelMetres }: SunGrid, texels: Rect, moving?: boolean): Caster[] {
    const found: Caster[] = [];
    for (const index of moving === undefined ? this.indexes : [this.indexes[Number(moving)]]) {
      index.query(basis, scale(inflate(texels, 1), texelMetres), (caster) => void found.push(caster));
    }
    return found;
  }

  /** Gives a map another grid if its own will no longer do. One that wraps around keeps its grid as its window moves. */
  aim(map: CachedMap<SunGrid>, { basis, texelMetres, window, receiverDepth }: SunAim, wraps: boolean): boolean {
    const { grid } = map;
    const misfit =
      (!grid && 'first') ||
      (grid?.basis !== basis && 'light') ||
      (grid?.texelMetres !== texelMetres && 'projection') ||
      (!wraps && !sameRect(grid?.tile ?? null, window) && 'footprint');
    // Casters beyond the deepest receiver shade nothing; every caster towards the light can.
    const guardMetres = DEPTH_GUARD_MAPS * (window.x1 - window.x0) * texelMetres;
    const lookedUpTo = receiverDepth.near - guardMetres / 2;
    const metres = scale(inflate(window, 1), texelMetres);
    const near = Math.min(lookedUpTo, ...this.indexes.map((index) => index.nearestBefore(basis, metres, lookedUpTo)));
    const depth = fitDepth(misfit || !grid ? null : grid.depth, { near, far: receiverDepth.far }, guardMetres);
    if (depth === grid?.depth) return false;
    map.regrid(new SunGrid(basis, texelMetres, depth, window), misfit || 'depth');
    return true;
  }
}
