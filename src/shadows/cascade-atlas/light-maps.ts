import {
  BasicShadowMap,
  type Camera,
  type Light,
  type LightShadow,
  type NodeBuilder,
  type Renderer,
  type Scene,
} from 'three/webgpu';
import { maxTextureSize } from '../core/backend.ts';
import type { Grid } from '../core/cached-map.ts';
import { everywhere } from '../core/change.ts';
import { CommitLog } from '../core/commit-log.ts';
import type { DepthBinding } from '../core/depth-reader.ts';
import type { FilterFeatures } from '../core/filter.ts';
import { casterLayers, type RenderFrame } from '../core/host.ts';
import { correction, type MapPlan } from '../core/map-plan.ts';
import type { MapSet } from '../core/map-set.ts';
import type { Receiver } from '../core/receiver.ts';
import type { SceneWatch } from '../core/scene-watch.ts';
import { ShadowCache } from '../core/shadow-cache.ts';
import type { ShadowDescription } from '../description.ts';
import type { MapSample } from './contact-march.ts';
import { kernelRadiusTexels } from './footprint.ts';
import { sceneWatchOf, WHOLE_PASSES } from './policy.ts';
import { checkedMapSize, type VisibilitySettings } from './settings.ts';
import { SharedResources } from './shared-resources.ts';

export type ShadowLight = Light & { shadow: LightShadow };

/** What the receivers' shader is built for. */
export interface ShaderKind {
  builder: NodeBuilder;
  features: FilterFeatures;
}

/** What the layouts of a sun, a spot light and a point light have in common: their maps wait for one budget of passes. */
export abstract class LightMaps<
  OfLight extends ShadowLight = ShadowLight,
  Settings extends VisibilitySettings = VisibilitySettings,
  OfGrid extends Grid = Grid,
  Layout = unknown,
> extends ShadowCache<OfGrid, Layout> {
  readonly light: OfLight;
  override readonly log: CommitLog;
  settings: Readonly<Settings>;
  /** The largest kernel. */
  radiusTexels = 0;
  shared: SharedResources | undefined;
  /** Of the last update. */
  work = { maps: 0, mapsUpdated: 0, mapsDeferred: 0, draws: 0, casters: 0, cpuRecordMs: 0 };
  protected readonly policy = WHOLE_PASSES;
  protected abstract readonly binding: DepthBinding;
  /** The pass budget grants or defers its maps together. */
  protected abstract readonly waitsAsOne: boolean;
  private readonly nodeName: string;

  constructor(nodeName: string, light: OfLight, settings: Readonly<Settings>) {
    super();
    this.nodeName = nodeName;
    this.light = light;
    this.settings = settings;
    this.log = new CommitLog(light);
  }

  /** Builds the receivers' shader, which reads committed state only. Call inside `Fn`. */
  abstract sample(surface: Receiver, kind: ShaderKind): MapSample;
  abstract describe(camera: Camera): ShadowDescription;

  join(renderer: Renderer): SharedResources {
    if (this.shared && this.shared.renderer !== renderer) this.leave('renderer');
    this.shared ??= SharedResources.join(renderer, this);
    return this.shared;
  }

  leave(reason: string): void {
    this.release(reason);
    this.binding.dispose();
    this.shared?.leave(this);
    this.shared = undefined;
  }

  updateIn(frame: RenderFrame): void {
    const startMs = performance.now();
    const { shadow } = this.light;
    this.join(frame.renderer).enter(frame);
    if (shadow.needsUpdate) this.notice([everywhere('explicit')]);
    shadow.needsUpdate = false;
    const update = this.update(frame);
    if (!update) return;
    const commits = update.commits.flat();
    this.work = {
      maps: update.view.maps.length,
      mapsUpdated: commits.length,
      mapsDeferred: update.view.maps.filter((map) => map.isInvalid).length,
      draws: commits.reduce((sum, { draws }) => sum + draws, 0),
      casters: this.watch?.tracker.casters.size ?? 0,
      cpuRecordMs: performance.now() - startMs,
    };
  }

  /** Takes up the size and the radius that the app has set on `light.shadow`. `across` maps lie side by side in a texture. */
  protected followShadow(renderer: Renderer, across: number): { width: number; height: number } {
    const { mapSize, radius } = this.light.shadow;
    const wanted = checkedMapSize(this.nodeName, Math.max(mapSize.width, mapSize.height));
    const size = Math.min(wanted, maxTextureSize(renderer) / across);
    this.radiusTexels = kernelRadiusTexels(renderer.shadowMap.type === BasicShadowMap ? 0 : radius, size);
    return { width: size, height: size };
  }

  protected watchOf(scene: Scene): SceneWatch {
    return sceneWatchOf(scene);
  }

  protected layersFor(camera: Camera): number[] {
    return [casterLayers(this.light.shadow, camera)];
  }

  protected override plan({ maps }: MapSet<OfGrid, Layout>): (MapPlan | null)[] {
    return (this.waitsAsOne ? [maps] : maps.map((map) => [map])).flatMap((job) => {
      const invalid = job.filter((map) => map.isInvalid);
      // A map that has never been drawn has nothing to show while it waits.
      const granted = invalid.length === 0 || this.shared?.grant(job[0], invalid.length, !invalid[0].committed);
      return job.map((map) => (granted ? correction(map) : null));
    });
  }
}
