import { type Camera, type DirectionalLight, MathUtils, type Renderer, type Scene, type Vector3 } from 'three/webgpu';
import { maxTextureSize } from '../core/backend.ts';
import { type CasterChange, CasterTracker } from '../core/caster-tracker.ts';
import type { Change } from '../core/change.ts';
import { CommitLog, logName } from '../core/commit-log.ts';
import { createDepthTarget, type DepthTarget } from '../core/depth-target.ts';
import { casterLayers } from '../core/host.ts';
import { Painter } from '../core/painter.ts';
import { SceneWatch, type Watcher } from '../core/scene-watch.ts';
import { Sun } from '../core/sun.ts';
import { ViewPool, viewerOf } from '../core/view-pool.ts';
import { type ClipmapSettings, mapGrid, refuse, usesArray } from './options.ts';
import type { ClipmapUpdate } from './status.ts';
import { type Shared, ViewCache } from './view-cache.ts';

/** One light's caches, one for each camera, and the GPU resources behind them. */
export class ClipmapCache implements Shared, Watcher {
  readonly settings: ClipmapSettings;
  readonly watch: SceneWatch;
  readonly sun: Sun;
  readonly log: CommitLog;
  readonly rangeMetres: number;
  readonly views = new ViewPool<ViewCache>((view, reason) => view.dispose(reason));
  painter: Painter | null = null;
  private readonly light: DirectionalLight;
  private generations = 0;

  constructor(light: DirectionalLight, settings: ClipmapSettings) {
    this.light = light;
    this.settings = settings;
    this.rangeMetres = settings.distance;
    this.watch = new SceneWatch(new CasterTracker(settings.settleFrames), true);
    this.watch.watchers.add(this);
    this.sun = new Sun(MathUtils.degToRad(settings.lightTolerance));
    this.log = new CommitLog(light, settings.onRecord);
  }

  update(renderer: Renderer, scene: Scene, camera: Camera, renderId = -1): ClipmapUpdate {
    const { watch, sun, light } = this;
    if (this.painter?.renderer !== renderer) this.release('renderer');
    this.painter ??= new Painter(renderer, 'Shadow Map / clipmap');
    const { epoch } = watch;
    watch.scan(scene, camera);
    if (sun.follow(light, watch.tracker)) watch.epoch = epoch + 1;
    Object.assign(this.log, { frame: renderer.info.frame, contentEpoch: watch.epoch });

    const view = this.viewFor(camera, renderer);
    view.renderId = renderId;
    const drawing = { painter: this.painter, castersIn: sun.castersIn.bind(sun) };
    const update = view.update(camera, casterLayers(light.shadow, camera), drawing);
    this.painter.finish(scene, camera);
    return update;
  }

  /** three runs a render's hook again when a nested render, such as a mirror's, has come in between. */
  updateOnce(renderer: Renderer, scene: Scene, camera: Camera, renderId: number): void {
    if (this.painter?.renderer === renderer && this.views.get(camera)?.renderId === renderId) return;
    this.update(renderer, scene, camera, renderId);
  }

  notice(places: Change[], changes: CasterChange[] = []): void {
    this.sun.notice(changes);
    for (const view of this.views.all) view.receive(places);
  }

  /** Light space moves with the world, so every texel keeps its meaning. */
  rebase(offset: Vector3): void {
    const views = this.views.all;
    const drawnIn = views.flatMap((view) => [view.basis, ...view.maps.flatMap(({ grid }) => grid?.basis ?? [])]);
    for (const basis of new Set([...this.sun.bases, ...drawnIn])) basis.anchor.sub(offset);
    for (const view of views) view.rebase(offset);
    this.watch.tracker.rebase(offset);
  }

  /** Frees all that is on the GPU. The next update starts afresh. */
  release(reason: string): void {
    this.views.clear(reason);
    this.painter?.dispose();
    this.painter = null;
  }

  forgetCasters(): void {
    this.watch.tracker.clear();
    this.sun.forgetCasters();
  }

  private viewFor(camera: Camera, renderer: Renderer): ViewCache {
    const { settings } = this;
    const { width, height } = this.light.shadow.mapSize;
    if (width !== height) refuse(`levels are square, and light.shadow.mapSize is ${width} x ${height}.`);
    const size = Math.min(width, maxTextureSize(renderer));
    if (this.views.all.some(({ grid }) => grid.size !== size)) this.views.clear('map size');
    const createTargets = (): DepthTarget[] =>
      usesArray(settings)
        ? [createDepthTarget(renderer, 'ClipmapShadowDepth', size, size, settings.levels)]
        : Array.from({ length: settings.levels }, (_, at) =>
            createDepthTarget(renderer, `ClipmapShadowDepth${at}`, size),
          );
    return this.views.use(viewerOf(renderer, camera), settings.maxViews, (evicted) => {
      mapGrid(size, settings.radius ?? 0);
      evicted?.withdraw('evicted');
      return new ViewCache(logName(camera), evicted?.targets ?? createTargets(), ++this.generations, this);
    });
  }
}
