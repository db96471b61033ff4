import type { Box3, Camera, DirectionalLight, PerspectiveCamera } from 'three/webgpu';
import { type Change, everywhere } from '../core/change.ts';
import { logName } from '../core/commit-log.ts';
import type { DepthTarget } from '../core/depth-target.ts';
import { orthographicLens } from '../core/lens.ts';
import type { LightBasis } from '../core/light-basis.ts';
import { overlaps, scale } from '../core/rect.ts';
import { type DepthRange, fitDepth } from '../core/snapping.ts';
import type { SunPace } from '../core/sun-pace.ts';
import { viewSlice } from '../core/view-slice.ts';
import { borderTexels, type Footprint, fitFootprint } from './footprint.ts';
import type { Owner } from './light-maps.ts';
import { type GridPose, LoggedMap } from './logged-map.ts';
import type { SceneWatch } from './scene-watch.ts';
import type { CascadeSettings } from './settings.ts';
import { type CascadeRange, cascadeRanges } from './splits.ts';

export type SunOwner = Owner<DirectionalLight, CascadeSettings>;

export interface CascadePose extends GridPose, Footprint {
  texelMetres: number;
  basis: LightBasis;
  depth: DepthRange;
}

/** One quadrant of an atlas. */
export class Cascade extends LoggedMap<CascadePose> {
  /** It is its own job: cascades are deferred one by one. */
  readonly job = [this];
  /** No caster over the desired footprint is nearer to the light than this. */
  private nearestMetres = Infinity;
  private hasUnboundedCaster = false;
  private castersUnknown = true;

  fit(camera: Camera, range: CascadeRange, basis: LightBasis, watch: SceneWatch, owner: SunOwner): void {
    const slice = viewSlice(camera, basis, range.from, range.to);
    const kept = this.desired?.basis === basis ? this.desired : null;
    const footprint = fitFootprint(kept, slice, owner.mapSize, borderTexels(owner.radiusTexels));
    const { region, texelMetres } = footprint;
    if (footprint !== kept || this.castersUnknown) {
      this.castersUnknown = false;
      this.nearestMetres = Infinity;
      this.hasUnboundedCaster = false;
      for (const { bounds } of watch.casters) if (!bounds.isEmpty()) this.reachFor(bounds, basis, footprint);
    }
    // Where a shader puts its vertices is unknown; the shadow distance is the one hint of the world's scale.
    const near = slice.bounds.near - (this.hasUnboundedCaster ? owner.settings.distance : 0);
    const needed = { near: Math.min(near, this.nearestMetres), far: slice.bounds.far };
    const depth = fitDepth(footprint === kept ? kept.depth : null, needed, slice.radiusMetres);
    if (depth === kept?.depth) return;

    const reason = this.reasonFor(kept, footprint);
    if (reason !== 'footprint') super.notice(everywhere(reason));
    const lens = orthographicLens(basis, { ...scale(region, texelMetres), ...depth }, owner.mapSize);
    this.want({ lens, basis, depth, region, texelMetres }, reason);
  }

  override notice(change: Change): void {
    super.notice(change);
    if (!change.bounds) this.castersUnknown = true;
    else if (this.desired) this.reachFor(change.bounds, this.desired.basis, this.desired);
  }

  private reasonFor(kept: CascadePose | null, footprint: Footprint): string {
    if (!kept) return this.desired ? 'light' : 'first';
    if (kept === footprint) return 'depth range';
    return kept.texelMetres === footprint.texelMetres ? 'footprint' : 'texel size';
  }

  private reachFor(casterBounds: Box3, basis: LightBasis, { region, texelMetres }: Footprint): void {
    const bounds = basis.boundsOf(casterBounds);
    if (bounds.near === Infinity) this.hasUnboundedCaster = true;
    if (bounds.near < this.nearestMetres && overlaps(bounds, scale(region, texelMetres)))
      this.nearestMetres = bounds.near;
  }
}

/** One camera's cascades, and the atlas that holds them. */
export class CascadeSet {
  readonly atlas: DepthTarget;
  readonly cascades: Cascade[];
  ranges: CascadeRange[] = [];
  private readonly owner: SunOwner;

  constructor(owner: SunOwner, camera: Camera, atlas: DepthTarget) {
    this.owner = owner;
    this.atlas = atlas;
    const view = logName(camera);
    this.cascades = Array.from({ length: owner.settings.cascades }, (_, index) => {
      const slot = { target: atlas, layer: 0, x: (index & 1) * owner.mapSize, y: (index >> 1) * owner.mapSize };
      return new Cascade(slot, owner.log, view, index);
    });
  }

  fit(camera: Camera, sun: SunPace, watch: SceneWatch): void {
    this.ranges = cascadeRanges(camera as PerspectiveCamera, this.owner.settings);
    for (const [index, cascade] of this.cascades.entries()) {
      cascade.fit(camera, this.ranges[index], sun.basisFor(cascade.desired), watch, this.owner);
    }
  }

  withdraw(reason: string): void {
    for (const cascade of this.cascades) cascade.withdraw(reason, this.owner.contentEpoch);
  }
}
