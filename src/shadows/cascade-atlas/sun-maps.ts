import type { Camera, DirectionalLight, PerspectiveCamera, Renderer } from 'three/webgpu';
import { DepthBinding } from '../core/depth-reader.ts';
import type { Storage } from '../core/map-set.ts';
import type { Receiver } from '../core/receiver.ts';
import type { SceneWatch } from '../core/scene-watch.ts';
import { aimAtSun, type SunGrid } from '../core/sun-grid.ts';
import { describeMap } from '../core/sun-lookup.ts';
import { SunPace } from '../core/sun-pace.ts';
import { viewSlice } from '../core/view-slice.ts';
import type { MapDescription, ShadowDescription } from '../description.ts';
import { CascadeSampling, type CascadeSet, cascadeMap } from './cascade-sampling.ts';
import type { MapSample } from './contact-march.ts';
import { borderTexels, fitFootprint } from './footprint.ts';
import { LightMaps, type ShaderKind } from './light-maps.ts';
import type { CascadeSettings } from './settings.ts';
import { type CascadeRange, cascadeRanges } from './splits.ts';

/** The atlas's layout: for each camera, cascades that stay put while they hold their slices of its frustum. */
export class SunMaps extends LightMaps<DirectionalLight, CascadeSettings, SunGrid, CascadeRange[]> {
  protected readonly waitsAsOne = false;
  protected readonly binding = new DepthBinding(1, (camera) => this.viewOf(camera)?.targets[0].depthTexture);
  private readonly sampling = new CascadeSampling(this);
  private readonly sun = new SunPace();

  get rangeMetres(): number {
    return this.settings.distance;
  }

  protected get maxViews(): number {
    return this.settings.maxViews;
  }

  sample(surface: Receiver, kind: ShaderKind): MapSample {
    return this.sampling.sample(this.binding, surface, kind);
  }

  describe(camera: Camera): ShadowDescription {
    const maps = (this.viewOf(camera)?.layout ?? []).flatMap(({ fadeFrom, to }, index, ranges): MapDescription | [] => {
      const map = cascadeMap(this, camera, index);
      const from = ranges[index - 1]?.to ?? ranges[0].from;
      const fade = (to - fadeFrom) / (to - from);
      return map ? { name: `cascade ${index + 1}`, ...describeMap(map), viewDepthMetres: [from, to], fade } : [];
    });
    return { kind: 'cascade-atlas', distanceMetres: this.settings.distance, maps };
  }

  protected storageFor(renderer: Renderer): Storage {
    const size = this.followShadow(renderer, 2);
    return { name: 'CascadeAtlasShadow', maps: this.settings.cascades, ...size, packing: 'quadrants' };
  }

  protected aim({ maps, storage }: CascadeSet, camera: Camera, { tracker }: SceneWatch): CascadeRange[] {
    const ranges = cascadeRanges(camera as PerspectiveCamera, this.settings);
    this.sun.follow(this.light, tracker);
    for (const [index, basis] of this.sun.basesFor(maps.map((map) => map.grid)).entries()) {
      const { grid } = maps[index];
      const slice = viewSlice(camera, basis, ranges[index].from, ranges[index].to);
      const kept = grid?.basis === basis ? { texelMetres: grid.texelMetres, region: grid.tile } : null;
      const { texelMetres, region } = fitFootprint(kept, slice, storage.width, borderTexels(this.radiusTexels));
      aimAtSun(maps[index], { basis, texelMetres, window: region, receiverDepth: slice.bounds }, tracker, false);
    }
    return ranges;
  }
}
