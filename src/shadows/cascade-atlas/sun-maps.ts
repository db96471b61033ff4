import type { Camera, DirectionalLight, PerspectiveCamera, Renderer } from 'three/webgpu';
import { CachedMap } from '../core/cached-map.ts';
import type { Caster } from '../core/caster.ts';
import type { CasterChange, CasterTracker } from '../core/caster-tracker.ts';
import type { Change } from '../core/change.ts';
import { logName } from '../core/commit-log.ts';
import { DepthBinding } from '../core/depth-reader.ts';
import { createDepthTarget } from '../core/depth-target.ts';
import { filterSupportTexels } from '../core/filter.ts';
import { MapSet } from '../core/map-set.ts';
import type { Receiver } from '../core/receiver.ts';
import type { Rect } from '../core/rect.ts';
import { Sun } from '../core/sun.ts';
import type { SunGrid } from '../core/sun-grid.ts';
import { type Viewer, ViewPool } from '../core/view-pool.ts';
import { viewSlice } from '../core/view-slice.ts';
import type { MapDescription, ShadowDescription } from '../description.ts';
import { largestBias } from './bias.ts';
import { CascadeSampling, type CascadeSet, type SunOwner } from './cascade-sampling.ts';
import { borderTexels, fitFootprint } from './footprint.ts';
import { type LightMaps, type MapSample, POLICY, type ShaderKind } from './light-maps.ts';
import { cascadeRanges } from './splits.ts';

/** A sun's maps: an atlas of cascades for each camera. */
export class SunMaps implements LightMaps {
  readonly waitsAsOne = false;
  private readonly owner: SunOwner;
  private readonly sets = new ViewPool<CascadeSet>((set, reason) => set.dispose(reason));
  private readonly binding = new DepthBinding(1, (camera) => this.sets.get(camera)?.targets[0].depthTexture);
  private readonly sampling: CascadeSampling;
  private readonly sun = new Sun();

  constructor(owner: SunOwner) {
    this.owner = owner;
    this.sampling = new CascadeSampling(owner, (camera) => this.sets.get(camera));
  }

  get rangeMetres(): number {
    return this.owner.settings.distance;
  }

  notice(places: Change[], changes: CasterChange[]): void {
    this.sun.notice(changes);
    for (const set of this.sets.all) set.receive(places);
  }

  aim(renderer: Renderer, viewer: Viewer, tracker: CasterTracker): MapSet {
    const { sun } = this;
    const { light, settings, mapSize, radiusTexels } = this.owner;
    const { camera } = viewer;
    sun.follow(light as DirectionalLight, tracker);
    const set = this.setFor(renderer, viewer);
    set.ranges = cascadeRanges(camera as PerspectiveCamera, settings);
    for (const [index, map] of set.maps.entries()) {
      const basis = sun.pace.basisFor(map.grid);
      const slice = viewSlice(camera, basis, set.ranges[index].from, set.ranges[index].to);
      const kept = map.grid?.basis === basis ? { texelMetres: map.grid.texelMetres, region: map.grid.tile } : null;
      const { texelMetres, region } = fitFootprint(kept, slice, mapSize, borderTexels(radiusTexels));
      sun.aim(map, { basis, texelMetres, window: region, receiverDepth: slice.bounds }, false);
    }
    return set;
  }

  castersIn(grid: SunGrid, texels: Rect): Caster[] {
    return this.sun.castersIn(grid, texels);
  }

  sample(surface: Receiver, kind: ShaderKind): MapSample {
    return this.sampling.sample(this.binding, surface, kind);
  }

  storageOf(camera: Camera): object | undefined {
    return this.sets.get(camera)?.targets;
  }

  describe(camera: Camera): ShadowDescription {
    const { settings, radiusTexels } = this.owner;
    const { maps: cascades = [], ranges = [] } = this.sets.get(camera) ?? {};
    const maps = cascades.flatMap(({ committed }, index): MapDescription | [] => {
      if (!committed) return [];
      const { grid, region } = committed;
      const { fadeFrom, to } = ranges[index];
      const from = ranges[index - 1]?.to ?? ranges[0].from;
      return {
        name: `cascade ${index + 1}`,
        ...grid.describe(region),
        supportTexels: filterSupportTexels(radiusTexels),
        ...largestBias(settings, grid.texelMetres, grid.spanMetres),
        viewDepthMetres: [from, to],
        fade: (to - fadeFrom) / (to - from),
      };
    });
    return { kind: 'cascade-atlas', distanceMetres: settings.distance, maps };
  }

  release(reason: string): void {
    this.sets.clear(reason);
    this.sun.forgetCasters();
    this.binding.dispose();
  }

  private setFor(renderer: Renderer, viewer: Viewer): CascadeSet {
    const { settings, mapSize, log } = this.owner;
    const { camera } = viewer;
    if (this.sets.get(camera)?.maps.length !== settings.cascades) this.sets.drop(camera, 'cascade count');
    return this.sets.use(viewer, settings.maxViews, (evicted) => {
      evicted?.withdraw('evicted');
      const target = evicted?.targets[0] ?? createDepthTarget(renderer, 'CascadeAtlasShadow', 2 * mapSize);
      const maps = Array.from({ length: settings.cascades }, (_, index) => {
        const slot = { target, layer: 0, x: (index & 1) * mapSize, y: (index >> 1) * mapSize };
        return new CachedMap<SunGrid>(slot, POLICY, log.ofMap(logName(camera), index));
      });
      return Object.assign(new MapSet([target], maps), { ranges: [] });
    });
  }
}
