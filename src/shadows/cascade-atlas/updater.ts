import { BasicShadowMap, type Renderer, type Scene, type Vector4 } from 'three/webgpu';
import { maxTextureSize } from '../core/backend.ts';
import { everywhere } from '../core/change.ts';
import { casterLayers, type RenderFrame } from '../core/host.ts';
import { correction } from '../core/map-plan.ts';
import type { SceneWatch } from '../core/scene-watch.ts';
import { kernelRadiusTexels } from './footprint.ts';
import type { LightMaps, Owner } from './light-maps.ts';
import { checkedMapSize } from './settings.ts';
import { type Render, SharedResources, watchOf } from './shared-resources.ts';
import type { ShadowStatus } from './status.ts';

type Work = Pick<ShadowStatus, 'maps' | 'mapsUpdated' | 'mapsDeferred' | 'draws' | 'casters' | 'cpuRecordMs'>;

/** Keeps one light's maps, and the contact depth, up to date from within a render. */
export class Updater {
  work: Work = { maps: 0, mapsUpdated: 0, mapsDeferred: 0, draws: 0, casters: 0, cpuRecordMs: 0 };
  /** The last render that the maps were updated for. */
  render: Render | undefined;
  shared: SharedResources | undefined;
  private readonly name: string;
  private readonly owner: Owner;
  private readonly maps: LightMaps;
  private watch: SceneWatch | undefined;

  constructor(name: string, owner: Owner, maps: LightMaps) {
    this.name = name;
    this.owner = owner;
    this.maps = maps;
  }

  /** Maps belong to one renderer, so another one starts them afresh. */
  join(renderer: Renderer): SharedResources {
    if (this.shared && this.shared.renderer !== renderer) this.release('renderer');
    this.shared ??= SharedResources.join(renderer, this.owner);
    return this.shared;
  }

  updateMaps(frame: RenderFrame): void {
    const startMs = performance.now();
    const { shared, watch, render, scene } = this.visit(frame);
    const { renderer, painter } = shared;
    const { casters } = watch.tracker;
    this.render = render;
    this.followLight(renderer, watch);

    const set = this.maps.aim(renderer, render, watch.tracker);
    set.applyChanges([casterLayers(this.owner.light.shadow, render.camera)], casters);
    const drawing = { painter, castersIn: this.maps.castersIn?.bind(this.maps) ?? (() => [...casters.values()]) };
    const work = { maps: set.maps.length, mapsUpdated: 0, mapsDeferred: 0, draws: 0, casters: casters.size };
    for (const job of this.maps.waitsAsOne ? [set.maps] : set.maps.map((map) => [map])) {
      const invalid = job.filter((map) => map.isInvalid);
      if (invalid.length === 0) continue;
      // A map that has never been drawn has nothing to show while it waits.
      const granted = shared.grant(job[0], invalid.length, !invalid[0].committed);
      for (const map of invalid) work.draws += map.settle(granted ? correction(map) : null, drawing)[0]?.draws ?? 0;
      work[granted ? 'mapsUpdated' : 'mapsDeferred'] += invalid.length;
    }
    painter.finish(scene, render.camera);
    this.work = { ...work, cpuRecordMs: performance.now() - startMs };
  }

  /** The first light of a render does this for all of them. */
  updateContact(frame: RenderFrame): void {
    const { shared, watch, render, scene } = this.visit(frame);
    const { camera } = render;
    // The eyes of an array camera have no one screen to march across.
    if (render.contact || 'isArrayCamera' in camera) return;
    const { renderer, painter, contactDepth } = shared;
    const { viewportValue } = Reflect.get(renderer, '_currentRenderContext') as { viewportValue: Vector4 };
    const draws = contactDepth.update(render, viewportValue, shared.contactNeeds(camera), watch, painter);
    painter.finish(scene, camera);
    render.contact = { passes: draws === undefined ? 0 : 1, draws: draws ?? 0 };
  }

  /** Frees all that is on the GPU, and lets go of the scene. */
  release(reason: string): void {
    this.maps.release(reason);
    this.shared?.leave(this.owner);
    this.watch?.watchers.delete(this.maps);
    this.shared = undefined;
    this.watch = undefined;
  }

  /** Reads what is needed of the frame before a nested render overwrites it. The first light of a render scans the scene. */
  private visit(frame: RenderFrame): { shared: SharedResources; watch: SceneWatch; render: Render; scene: Scene } {
    const { renderer, scene, camera } = frame;
    const shared = this.join(renderer);
    const render = shared.renderOf(frame, camera);
    const watch = watchOf(scene);
    if (watch !== this.watch) {
      if (this.watch?.watchers.delete(this.maps)) this.maps.release('scene');
      watch.watchers.add(this.maps);
      this.watch = watch;
    }
    if (!render.isScanned) watch.scan(scene, camera);
    render.isScanned = true;
    return { shared, watch, render, scene };
  }

  /** Takes up what the app has set on `light.shadow`. */
  private followLight(renderer: Renderer, watch: SceneWatch): void {
    const { owner, maps } = this;
    const { shadow } = owner.light;
    Object.assign(owner.log, { frame: renderer.info.frame, contentEpoch: watch.epoch });
    const wanted = checkedMapSize(this.name, Math.max(shadow.mapSize.width, shadow.mapSize.height));
    // A sun's atlas is two maps wide.
    const mapSize = Math.min(wanted, maxTextureSize(renderer) / ('isDirectionalLight' in owner.light ? 2 : 1));
    if (mapSize !== owner.mapSize) maps.release('map size');
    owner.mapSize = mapSize;
    owner.radiusTexels = kernelRadiusTexels(renderer.shadowMap.type === BasicShadowMap ? 0 : shadow.radius, mapSize);
    if (shadow.needsUpdate) maps.notice([everywhere('explicit')], []);
    shadow.needsUpdate = false;
  }
}
