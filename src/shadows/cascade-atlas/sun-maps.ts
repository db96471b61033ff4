import { type Camera, type Node, Vector3 } from 'three/webgpu';
import type { Change } from '../core/change.ts';
import { depthBinding } from '../core/depth-binding.ts';
import { createDepthTarget } from '../core/depth-target.ts';
import { filterSupportTexels } from '../core/filter.ts';
import { LightBasis, sunDirection } from '../core/light-basis.ts';
import { type Viewer, ViewPool } from '../core/view-pool.ts';
import type { MapDescription, ShadowDescription } from '../description.ts';
import { largestBias } from './bias.ts';
import { CascadeSampling } from './cascade-sampling.ts';
import { CascadeSet, type SunOwner } from './cascade-set.ts';
import type { Job, LightMaps, MapSample } from './light-maps.ts';
import type { SceneWatch } from './scene-watch.ts';
import type { Surface } from './surface.ts';

/** Absorbs the rounding in a sun that follows the camera. */
const STILL_RADIANS = 1e-8;

/** A sun's maps: an atlas of cascades for each camera. */
export class SunMaps implements LightMaps {
  private readonly owner: SunOwner;
  private readonly sets = new ViewPool<CascadeSet>((set, reason) => {
    set.withdraw(reason);
    set.atlas.dispose();
  });
  private readonly idle = createDepthTarget('CascadeAtlasShadowIdle', 1).depthTexture;
  private readonly binding: Node = depthBinding(this.idle, (camera) => this.sets.get(camera)?.atlas.depthTexture);
  private readonly sampling: CascadeSampling;
  /** Replaced, never turned, so that a deferred cascade keeps the one that it was drawn in. */
  private basis = new LightBasis(new Vector3(0, -1, 0));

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

  plan(viewer: Viewer, watch: SceneWatch): Job[] {
    const { owner } = this;
    const { camera } = viewer;
    const direction = sunDirection(owner.light);
    if (direction.distanceTo(this.basis.forward) > STILL_RADIANS) this.basis = new LightBasis(direction);

    const existing = this.sets.get(camera);
    if (existing && existing.cascades.length !== owner.settings.cascades) this.sets.drop(camera, 'cascade count');
    const set = this.sets.use(viewer, owner.settings.maxViews, (evicted) => {
      evicted?.withdraw('evicted');
      return new CascadeSet(
        owner,
        camera,
        evicted?.atlas ?? createDepthTarget('CascadeAtlasShadow', 2 * owner.mapSize),
      );
    });
    set.fit(camera, this.basis, watch);
    return set.cascades.map(({ job }) => job);
  }

  sample(surface: Surface, reversed: boolean): MapSample {
    return this.sampling.sample(this.binding, surface, reversed);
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
    this.idle.dispose();
  }
}
