import type { Camera, DirectionalLight, Renderer, Scene, Vector3 } from 'three/webgpu';
import { maxTextureSize } from '../core/backend.ts';
import type { Change } from '../core/change.ts';
import { CommitLog, logName } from '../core/commit-log.ts';
import { casterLayers } from '../core/host.ts';
import { Painter } from '../core/painter.ts';
import { ViewPool, viewerOf } from '../core/view-pool.ts';
import { Content } from './content.ts';
import { type ClipmapSettings, mapGrid, refuse } from './options.ts';
import type { ClipmapUpdate } from './status.ts';
import { Storage } from './storage.ts';
import { type Shared, ViewCache } from './view-cache.ts';

/** One light's caches, one for each camera, and the GPU resources behind them. */
export class ClipmapCache implements Shared {
  readonly settings: ClipmapSettings;
  readonly content: Content;
  readonly log: CommitLog;
  readonly views = new ViewPool<ViewCache>((view, reason) => {
    view.retire(reason);
    view.storage.dispose();
  });
  painter: Painter | null = null;
  private readonly light: DirectionalLight;
  private generations = 0;

  constructor(light: DirectionalLight, settings: ClipmapSettings) {
    this.light = light;
    this.settings = settings;
    this.content = new Content(light, settings);
    this.log = new CommitLog(light, settings.onRecord);
  }

  update(renderer: Renderer, scene: Scene, camera: Camera, renderId = -1): ClipmapUpdate {
    if (this.painter?.renderer !== renderer) this.release('renderer');
    this.painter ??= new Painter(renderer, 'Shadow Map / clipmap');
    this.log.frame = renderer.info.frame;
    this.broadcast(this.content.refresh(scene, camera));

    const view = this.viewFor(camera, renderer);
    view.renderId = renderId;
    const update = view.update(camera, casterLayers(this.light.shadow, camera), this.painter);
    this.painter.finish(scene, camera);
    return update;
  }

  /** three runs a render's hook again when a nested render, such as a mirror's, has come in between. */
  updateOnce(renderer: Renderer, scene: Scene, camera: Camera, renderId: number): void {
    if (this.painter?.renderer === renderer && this.views.get(camera)?.renderId === renderId) return;
    this.update(renderer, scene, camera, renderId);
  }

  broadcast(invalidations: Change[]): void {
    if (invalidations.length > 0) for (const view of this.views.all) view.receive(invalidations);
  }

  /** Light space moves with the world, so every texel keeps its meaning. */
  rebase(offset: Vector3): void {
    const views = this.views.all;
    const drawnIn = views.flatMap((view) => [view, ...view.levels].map(({ basis }) => basis));
    for (const basis of new Set([...this.content.bases, ...drawnIn])) basis.anchor.sub(offset);
    for (const view of views) view.rebase(offset);
    this.content.tracker.rebase(offset);
  }

  /** Frees all that is on the GPU. The next update starts afresh. */
  release(reason: string): void {
    this.views.clear(reason);
    this.painter?.dispose();
    this.painter = null;
  }

  private viewFor(camera: Camera, renderer: Renderer): ViewCache {
    const { width, height } = this.light.shadow.mapSize;
    if (width !== height) refuse(`levels are square, and light.shadow.mapSize is ${width} x ${height}.`);
    const size = Math.min(width, maxTextureSize(renderer));
    if (this.views.all.some(({ storage }) => storage.size !== size)) this.views.clear('map size');
    return this.views.use(viewerOf(renderer, camera), this.settings.maxViews, (evicted) => {
      mapGrid(size, this.settings.radius ?? 0);
      evicted?.retire('evicted');
      const storage = evicted?.storage ?? new Storage(renderer, this.settings, size);
      return new ViewCache(logName(camera), storage, ++this.generations, this);
    });
  }
}
