import { BasicShadowMap, type Camera, type Renderer, type Vector4 } from 'three/webgpu';
import { maxTextureSize } from '../core/backend.ts';
import { everywhere } from '../core/change.ts';
import { casterLayers, type RenderFrame } from '../core/host.ts';
import { kernelRadiusTexels } from './footprint.ts';
import type { LightMaps, Owner } from './light-maps.ts';
import { SceneWatch } from './scene-watch.ts';
import { checkedMapSize } from './settings.ts';
import type { ShadowStatus } from './status.ts';
import { type Render, Workshop } from './workshop.ts';

type Work = Pick<ShadowStatus, 'maps' | 'mapsUpdated' | 'mapsDeferred' | 'draws' | 'casters' | 'cpuRecordMs'>;

/** What a render hook needs of its frame, read before a nested render overwrites it. */
interface Visit {
  workshop: Workshop;
  watch: SceneWatch;
  render: Render;
  camera: Camera;
}

/** Keeps one light's maps, and the contact depth, up to date from within a render. */
export class Updater {
  work: Work = { maps: 0, mapsUpdated: 0, mapsDeferred: 0, draws: 0, casters: 0, cpuRecordMs: 0 };
  /** The last render that the maps were updated for. */
  render: Render | undefined;
  workshop: Workshop | undefined;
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
  join(renderer: Renderer): Workshop {
    if (this.workshop && this.workshop.renderer !== renderer) this.release('renderer');
    this.workshop ??= Workshop.join(renderer, this.owner);
    return this.workshop;
  }

  updateMaps(frame: RenderFrame): void {
    const startMs = performance.now();
    const { workshop, watch, render, camera } = this.visit(frame);
    this.render = render;
    const { renderer, painter } = workshop;
    this.followLight(renderer, watch);

    const work = { maps: 0, mapsUpdated: 0, mapsDeferred: 0, draws: 0, casters: watch.casterCount };
    const layersMasks = [casterLayers(this.owner.light.shadow, camera)];
    for (const job of this.maps.plan(renderer, render, watch)) {
      work.maps += job.length;
      for (const map of job) map.setLayers(layersMasks, watch.casters);
      const pending = job.filter((map) => map.pending);
      if (pending.length === 0) continue;
      // A map that has never been drawn has nothing to show while it waits.
      const granted = workshop.grant(job, pending.length, !pending[0].committed);
      for (const map of pending) work.draws += map.settle(watch, granted ? painter : null);
      work[granted ? 'mapsUpdated' : 'mapsDeferred'] += pending.length;
    }
    painter.finish(watch.scene, camera);
    this.work = { ...work, cpuRecordMs: performance.now() - startMs };
  }

  /** The first light of a render does this for all of them. */
  updateContact(frame: RenderFrame): void {
    const { workshop, watch, render, camera } = this.visit(frame);
    // The eyes of an array camera have no one screen to march across.
    if (render.contact || 'isArrayCamera' in camera) return;
    const { renderer, painter, contactDepth } = workshop;
    const { viewportValue } = Reflect.get(renderer, '_currentRenderContext') as { viewportValue: Vector4 };
    const draws = contactDepth.update(render, viewportValue, workshop.contactNeeds(camera), watch, painter);
    painter.finish(watch.scene, camera);
    render.contact = { passes: draws === null ? 0 : 1, draws: draws ?? 0 };
  }

  /** Frees all that is on the GPU, and lets go of the scene. */
  release(reason: string): void {
    this.maps.release(reason);
    this.workshop?.leave(this.owner);
    this.watch?.leave(this.maps);
    this.workshop = undefined;
    this.watch = undefined;
  }

  private visit(frame: RenderFrame): Visit {
    const { renderer, scene, camera } = frame;
    const workshop = this.join(renderer);
    const render = workshop.renderOf(frame, camera);
    this.watch = SceneWatch.follow(scene, this.maps, this.watch);
    this.watch.scan(camera, render);
    return { workshop, watch: this.watch, render, camera };
  }

  /** Takes up what the app has set on `light.shadow`. */
  private followLight(renderer: Renderer, watch: SceneWatch): void {
    const { owner, maps } = this;
    const { shadow } = owner.light;
    owner.log.frame = renderer.info.frame;
    owner.contentEpoch = watch.epoch;
    const wanted = checkedMapSize(this.name, Math.max(shadow.mapSize.width, shadow.mapSize.height));
    // A sun's atlas is two maps wide.
    const mapSize = Math.min(wanted, maxTextureSize(renderer) / ('isDirectionalLight' in owner.light ? 2 : 1));
    if (mapSize !== owner.mapSize) maps.release('map size');
    owner.mapSize = mapSize;
    owner.radiusTexels = kernelRadiusTexels(renderer.shadowMap.type === BasicShadowMap ? 0 : shadow.radius, mapSize);
    if (shadow.needsUpdate) maps.notice(everywhere('explicit'));
    shadow.needsUpdate = false;
  }
}
