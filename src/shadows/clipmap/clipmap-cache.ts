import type { Camera, DirectionalLight, Renderer, Scene, Vector3 } from 'three/webgpu';
import { CommitLog } from '../core/commit-log.ts';
import { assertSupported, casterLayers } from '../core/host.ts';
import { Content, type Invalidation } from './content.ts';
import { type ClipmapSettings, mapGrid, refuse } from './options.ts';
import { Painter } from './painter.ts';
import type { ClipmapUpdate } from './status.ts';
import { Storage } from './storage.ts';
import { type Shared, ViewCache } from './view-cache.ts';

/** A camera that sits out this many updates gives its textures back. */
const IDLE_UPDATES = 600;

/** One light's caches, one for each camera, and the GPU resources behind them. */
export class ClipmapCache implements Shared {
  readonly settings: ClipmapSettings;
  readonly content: Content;
  readonly log: CommitLog;
  readonly views = new Map<Camera, ViewCache>();
  painter: Painter | null = null;
  private readonly light: DirectionalLight;
  private updates = 0;
  private generations = 0;

  constructor(light: DirectionalLight, settings: ClipmapSettings) {
    this.light = light;
    this.settings = settings;
    this.content = new Content(light, settings);
    this.log = new CommitLog(light, settings.onRecord);
  }

  update(renderer: Renderer, scene: Scene, camera: Camera, renderId = -1): ClipmapUpdate {
    assertSupported('ClipmapShadowNode', renderer);
    if (this.painter?.renderer !== renderer) this.release('renderer');
    this.painter ??= new Painter(renderer);
    this.log.frame = renderer.info.frame;
    this.broadcast(this.content.refresh(scene, camera));

    const view = this.viewFor(camera, renderer);
    view.usedAt = ++this.updates;
    view.renderId = renderId;
    const update = view.update(camera, casterLayers(this.light.shadow, camera), this.painter);
    this.painter.drawer.finish(renderer, scene, camera);
    for (const [other, { usedAt }] of this.views) if (this.updates - usedAt > IDLE_UPDATES) this.drop(other, 'idle');
    return update;
  }

  /** three runs a render's hook again when a nested render, such as a mirror's, has come in between. */
  updateOnce(renderer: Renderer, scene: Scene, camera: Camera, renderId: number): void {
    if (this.painter?.renderer === renderer && this.views.get(camera)?.renderId === renderId) return;
    this.update(renderer, scene, camera, renderId);
  }

  broadcast(invalidations: Invalidation[]): void {
    if (invalidations.length > 0) for (const view of this.views.values()) view.receive(invalidations);
  }

  /** Light space moves with the world, so every texel keeps its meaning. */
  rebase(offset: Vector3): void {
    const views = [...this.views.values()];
    for (const basis of new Set([this.content.basis, ...views.map((view) => view.basis)])) basis.anchor.sub(offset);
    for (const view of views) view.rebase(offset);
    this.content.tracker.rebase(offset);
  }

  /** Frees all that is on the GPU. The next update starts afresh. */
  release(reason: string): void {
    for (const camera of this.views.keys()) this.drop(camera, reason);
    this.painter?.drawer.dispose();
    this.painter = null;
  }

  drop(camera: Camera, reason: string): void {
    this.retire(camera, reason)?.dispose();
  }

  private retire(camera: Camera, reason: string): Storage | undefined {
    const view = this.views.get(camera);
    this.views.delete(camera);
    view?.retire(reason);
    return view?.storage;
  }

  private viewFor(camera: Camera, renderer: Renderer): ViewCache {
    const { width: size, height } = this.light.shadow.mapSize;
    if (size !== height) refuse(`levels are square, and light.shadow.mapSize is ${size} x ${height}.`);
    const existing = this.views.get(camera);
    if (existing?.storage.size === size) return existing;

    mapGrid(size, this.settings.radius ?? 0);
    const limit = (Reflect.get(renderer.backend, 'device') as GPUDevice).limits.maxTextureDimension2D;
    if (size > limit) refuse(`mapSize is ${size}, and this device allows ${limit}.`);
    for (const [other, view] of this.views) if (view.storage.size !== size) this.drop(other, 'map size');
    const [oldest] = [...this.views].sort((a, b) => a[1].usedAt - b[1].usedAt);
    const inherited = this.views.size >= this.settings.maxViews ? this.retire(oldest[0], 'evicted') : undefined;
    const name = `${camera.name || camera.type}#${camera.id}`;
    const view = new ViewCache(name, inherited ?? new Storage(this.settings, size), ++this.generations, this);
    this.views.set(camera, view);
    return view;
  }
}
