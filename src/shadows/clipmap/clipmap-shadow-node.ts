import { Fn, float } from 'three/tsl';
import {
  type Box3,
  type Camera,
  type DirectionalLight,
  type Node,
  type NodeBuilder,
  type NodeFrame,
  type Object3D,
  type Renderer,
  type Scene,
  ShadowBaseNode,
  type Vector3,
} from 'three/webgpu';
import { Attachment } from '../core/attachment.ts';
import type { CasterHint } from '../core/caster-tracker.ts';
import { everywhere } from '../core/change.ts';
import { asShadowWork, type CacheListener } from '../core/commit-log.ts';
import type { RenderFrame } from '../core/host.ts';
import { rebindOnChange } from '../core/rebinding.ts';
import type { Update } from '../core/shadow-cache.ts';
import type { ShadowDescription } from '../description.ts';
import { type LevelSet, Levels } from './levels.ts';
import { type ClipmapOptions, type ClipmapSettings, refuse, resolveOptions } from './options.ts';
import { Sampling } from './sampling.ts';
import type { ClipmapStatus, ClipmapUpdate } from './status.ts';

/**
 * Sun shadows from nested, cached levels that follow the camera. Only newly exposed strips, changed regions and
 * moving casters are drawn. Attach it before the first render.
 *
 * @example
 * sun.shadow.shadowNode = new ClipmapShadowNode(sun, { distance: 500 });
 */
export class ClipmapShadowNode extends ShadowBaseNode {
  static get type(): string {
    return 'ClipmapShadowNode';
  }

  readonly isClipmapShadowNode = true;
  /** False: rendering draws no maps, and the owner calls `updateView` for each camera beforehand. */
  autoUpdate = true;
  /** While it returns true for a camera, `updateView` leaves that camera's maps alone, and changes wait. */
  isLeased: ((camera: Camera) => boolean) | undefined;
  readonly #sun: DirectionalLight;
  readonly #cache: Levels;
  readonly #sampling: Sampling;
  readonly #attachment: Attachment;

  constructor(light: DirectionalLight, options: ClipmapOptions) {
    if (!light?.isDirectionalLight)
      refuse(`the first argument must be a DirectionalLight, not ${light?.type ?? light}.`);
    const settings = resolveOptions(options);
    super(light);
    this.#sun = light;
    this.#cache = new Levels(light, settings);
    this.#sampling = new Sampling(this.#cache, light.shadow);
    this.#attachment = new Attachment(light, this, { mapSize: settings.mapSize });
  }

  /** The options, with defaults and derived values filled in. */
  get settings(): Readonly<ClipmapSettings> {
    return this.#cache.settings;
  }

  /** Receives the commit log. */
  get onRecord(): CacheListener | undefined {
    return this.#cache.log.listener;
  }

  set onRecord(listener: CacheListener | undefined) {
    this.#cache.log.listener = listener;
  }

  /**
   * Redraws what lies in a world-space box, or everything, before it is next sampled; static subtrees are looked
   * into again. With `moversOnly`, just the overlay there is redrawn.
   */
  invalidate(bounds?: Box3, { moversOnly = false } = {}): void {
    if (bounds && !bounds.isBox3) refuse('invalidate() takes a Box3 in world space, or nothing.');
    if (bounds?.isEmpty()) return;
    const change = { ...everywhere('explicit'), bounds: bounds?.clone() ?? null };
    if (!moversOnly) this.#cache.sceneWatch.tracker.reopenChunks();
    this.#cache.sceneWatch.epoch++;
    this.#cache.notice((moversOnly ? [true] : [false, true]).map((overlay) => ({ ...change, overlay })));
  }

  /** `static`: the subtree is cached and no longer watched. `dynamic`: it stays in the overlay. `auto`: the default. */
  hint(object: Object3D, hint: CasterHint): void {
    if (!['static', 'dynamic', 'auto'].includes(hint)) refuse(`a hint is "static", "dynamic" or "auto", not ${hint}.`);
    this.#cache.sceneWatch.tracker.hint(object, hint);
  }

  /** A static subtree that is looked into again whenever `generation` differs from the last one given. */
  setChunk(root: Object3D, generation: number): void {
    this.#cache.sceneWatch.tracker.setChunk(root, generation);
  }

  /** Call when `offset` has been subtracted from every world position. Nothing is redrawn. */
  rebase(offset: Vector3): void {
    this.#cache.rebase(offset);
  }

  /** Forgets every map and caster. A new renderer, as after device loss, gets new maps without this. */
  rebuild(): void {
    this.#cache.release('rebuild');
    this.#cache.sceneWatch.tracker.clear();
  }

  /** Frees the textures of a camera that will not be drawn again. */
  releaseView(camera: Camera): void {
    this.#cache.views.drop(camera, 'released');
  }

  /** Brings one camera's maps up to date now, outside a render. */
  updateView(renderer: Renderer, scene: Scene, camera: Camera): ClipmapUpdate {
    if (this.#attachment.detached) refuse('updateView() was called after dispose().');
    const held = this.isLeased?.(camera) && this.status(camera);
    if (held) return { ...held, commits: [], changedBounds: [], changedEverywhere: false };
    if (scene.matrixWorldAutoUpdate) scene.updateMatrixWorld();
    camera.updateWorldMatrix(true, false);
    const update = asShadowWork(this.#sun, () => this.#cache.update({ renderer, scene, camera }));
    return this.#cache.describeUpdate(update as Update<LevelSet>);
  }

  /** Null until the camera has had an update. */
  status(camera: Camera): ClipmapStatus | null {
    const view = this.#cache.viewOf(camera);
    return view?.layout ? this.#cache.statusOf(view) : null;
  }

  describeShadow(camera: Camera): ShadowDescription {
    return { kind: 'clipmap', distanceMetres: this.settings.distance, maps: this.#sampling.describe(camera) };
  }

  override setup(builder: NodeBuilder): Node | null {
    if (!builder.renderer.shadowMap.enabled) return null;
    const stock = this.#attachment.noteBuild(builder);
    if (stock) return stock;
    rebindOnChange(builder, (camera) => this.#cache.viewOf(camera)?.targets);
    return Fn(() => {
      if (this.#attachment.detached) return float(1);
      this.setupShadowPosition(builder);
      return this.#sampling.term(builder, this.#attachment.features);
    })();
  }

  override updateBefore(frame: NodeFrame): boolean | undefined {
    if (!this.#attachment.mayDraw(frame)) return false;
    if (this.autoUpdate) this.#cache.update(frame as RenderFrame);
  }

  /** Frees everything, and gives the light back the shadow and the map size that it had. */
  override dispose(): void {
    this.#cache.release('disposed');
    this.#sampling.dispose();
    if (!this.#attachment.detach()) return;
    this.#cache.sceneWatch.tracker.clear();
    super.dispose();
  }
}
