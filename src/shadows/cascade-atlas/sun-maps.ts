import type { Camera, Renderer } from 'three/webgpu';
import type { Change } from '../core/change.ts';
import { DepthBinding } from '../core/depth-reader.ts';
import { createDepthTarget } from '../core/depth-target.ts';
import { filterSupportTexels } from '../core/filter.ts';
import type { Receiver } from '../core/receiver.ts';
import { SunPace } from '../core/sun-pace.ts';
import { type Viewer, ViewPool } from '../core/view-pool.ts';
import type { MapDescription, ShadowDescription } from '../description.ts';
import { largestBias } from './bias.ts';
import { CascadeSampling } from './cascade-sampling.ts';
import { CascadeSet, type SunOwner } from './cascade-set.ts';
import type { Job, LightMaps, MapSample, ShaderKind } from './light-maps.ts';
import type { SceneWatch } from './scene-watch.ts';

/** A sun's maps: an atlas of cascades for each camera. */
export class SunMaps implements LightMaps {
  private readonly owner: SunOwner;
  private readonly sets = new ViewPool<CascadeSet>((set, reason) => {
    set.withdraw(reason);
    set.atlas.dispose();
  });
  private readonly binding = new DepthBinding(1, (camera) => this.sets.get(camera)?.atlas.depthTexture);
  private readonly sampling: CascadeSampling;
  private readonly sun = new SunPace();

  constructor(owner: SunOwner) {
    this.owner = owner;
    this.sampling = new CascadeSampling(owner, (camera) => this.sets.get(camera));
  }

  get rangeMetres(): number {
    return this.owner.settings.distance;
  }

  notice(change: Change): void {
    for (const { cascades } of this.sets.all) for (const cascade of cascades) cascade.notice(change);
  }

  plan(renderer: Renderer, viewer: Viewer, watch: SceneWatch): Job[] {
    const { owner } = this;
    const { camera } = viewer;
    this.sun.follow(owner.light, watch.tracker);

    const existing = this.sets.get(camera);
    if (existing && existing.cascades.length !== owner.settings.cascades) this.sets.drop(camera, 'cascade count');
    const set = this.sets.use(viewer, owner.settings.maxViews, (evicted) => {
      evicted?.withdraw('evicted');
      return new CascadeSet(
        owner,
        camera,
        evicted?.atlas ?? createDepthTarget(renderer, 'CascadeAtlasShadow', 2 * owner.mapSize),
      );
    });
    set.fit(camera, this.sun, watch);
    return set.cascades.map(({ job }) => job);
  }

  sample(surface: Receiver, kind: ShaderKind): MapSample {
    return this.sampling.sample(this.binding, surface, kind);
  }

  storageOf(camera: Camera): object | undefined {
    return this.sets.get(camera)?.atlas;
  }

  describe(camera: Camera): ShadowDescription {
    const { settings, radiusTexels } = this.owner;
    const { cascades = [], ranges = [] } = this.sets.get(camera) ?? {};
    const maps = cascades.flatMap(({ committed }, index): MapDescription[] => {
      if (!committed) return [];
      const { lens, texelMetres, depth } = committed;
      const { fadeFrom, to } = ranges[index];
      const from = ranges[index - 1]?.to ?? ranges[0].from;
      return [
        {
          name: `cascade ${index + 1}`,
          worldToClip: lens.worldToClip.toArray(),
          width: lens.whole.x1,
          height: lens.whole.y1,
          supportTexels: filterSupportTexels(radiusTexels),
          ...largestBias(settings, texelMetres, depth.far - depth.near),
          viewDepthMetres: [from, to],
          fade: (to - fadeFrom) / (to - from),
        },
      ];
    });
    return { kind: 'cascade-atlas', distanceMetres: settings.distance, maps };
  }

  release(reason: string): void {
    this.sets.clear(reason);
    this.binding.dispose();
  }
}
