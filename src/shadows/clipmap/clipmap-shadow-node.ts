import { Fn, float } from 'three/tsl';
import {
  BasicShadowMap,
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
import type { ShadowDescription } from '../description.ts';
import { ClipmapCache } from './clipmap-cache.ts';
import { describeLevels, type Look } from './level-maps.ts';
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
  readonly #cache: ClipmapCache;
  readonly #sampling: Sampling;
  readonly #attachment: Attachment;

  constructor(light: DirectionalLight, options: ClipmapOptions) {
    if (!light?.isDirectionalLight)
      refuse(`the first argument must be a DirectionalLight, not ${light?.type ?? light}.`);
    const settings = resolveOptions(options);
    super(light);
    this.#sun = light;
    this.#cache = new ClipmapCache(light, settings);
    const viewOf = (camera: Camera) => this.#cache.views.get(camera);
    this.#sampling = new Sampling(settings, light.shadow, viewOf, () => this.#look());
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
    if (!moversOnly) this.#cache.watch.tracker.reopenChunks();
    this.#cache.watch.epoch++;
    this.#cache.notice((moversOnly ? [true] : [false, true]).map((overlay) => ({ ...change, overlay })));
  }

  /** `static`: the subtree is cached and no longer watched. `dynamic`: it stays in the overlay. `auto`: the default. */
  hint(object: Object3D, hint: CasterHint): void {
    if (!['static', 'dynamic', 'auto'].includes(hint)) refuse(`a hint is "static", "dynamic" or "auto", not ${hint}.`);
    this.#cache.watch.tracker.hint(object, hint);
  }

  /** A static subtree that is looked into again whenever `generation` differs from the last one given. */
  setChunk(root: Object3D, generation: number): void {
    this.#cache.watch.tracker.setChunk(root, generation);
  }

  /** Call when `offset` has been subtracted from every world position. Nothing is redrawn. */
  rebase(offset: Vector3): void {
    this.#cache.rebase(offset);
  }

  /** Forgets every map and caster. A new renderer, as after device loss, gets new maps without this. */
  rebuild(): void {
    this.#cache.release('rebuild');
    this.#cache.forgetCasters();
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
    return asShadowWork(this.#sun, () => this.#cache.update(renderer, scene, camera));
  }

  /** Null until the camera has had an update. */
  status(camera: Camera): ClipmapStatus | null {
    return this.#cache.views.get(camera)?.status ?? null;
  }

  describeShadow(camera: Camera): ShadowDescription {
    const view = this.#cache.views.get(camera);
    const maps = view ? describeLevels(view, this.#look()) : [];
    return { kind: 'clipmap', distanceMetres: this.settings.distance, maps };
  }

  override setup(builder: NodeBuilder): Node | null {
    if (!builder.renderer.shadowMap.enabled) return null;
    const stock = this.#attachment.noteBuild(builder);
    if (stock) return stock;
    this.#sampling.watch(builder);
    return Fn(() => {
      if (this.#attachment.detached) return float(1);
      this.setupShadowPosition(builder);
      return this.#sampling.term(builder, this.#attachment.features);
    })();
  }

  override updateBefore(frame: NodeFrame): boolean | undefined {
    if (!this.#attachment.mayDraw(frame)) return false;
    const { renderer, scene, camera, renderId } = frame as RenderFrame;
    if (this.autoUpdate) this.#cache.updateOnce(renderer, scene, camera, renderId);
  }

  /** Frees everything, and gives the light back the shadow and the map size that it had. */
  override dispose(): void {
    this.#cache.release('disposed');
    this.#sampling.dispose();
    if (!this.#attachment.detach()) return;
    this.#cache.forgetCasters();
    super.dispose();
  }

  #look(): Look {
    const { softness, radius, fade } = this.settings;
    const hard = this.#cache.painter?.renderer.shadowMap.type === BasicShadowMap;
    const { shadow } = this.#sun;
    return {
      softnessMetres: softness,
      radiusTexels: radius ?? (hard ? 0 : shadow.radius),
      fade,
      normalBias: shadow.normalBias,
    };
  }
}
