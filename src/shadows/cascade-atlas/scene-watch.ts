import type { Camera, Object3D, Scene } from 'three/webgpu';
import type { Caster } from '../core/caster.ts';
import { CasterTracker } from '../core/caster-tracker.ts';
import { type Change, everywhere, placesOf } from '../core/change.ts';

export interface Watcher {
  /** How far from the camera, or from a lamp, its shadows reach. */
  readonly rangeMetres?: number;
  notice(change: Change): void;
}

type Flagged = Object3D & { isTransformControlsRoot?: boolean; isViewHelper?: boolean };

/** An editor's furniture is no part of the scene, even when a blanket `castShadow = true` has reached it. */
const isGizmo = (object: Flagged): boolean =>
  object.type.endsWith('Helper') ||
  object.isTransformControlsRoot === true ||
  object.isViewHelper === true ||
  object.userData.gizmo === true;

const watches = new WeakMap<Scene, SceneWatch>();

/** One scene's casters. It is scanned once a render, however many lights watch it. */
export class SceneWatch {
  readonly scene: Scene;
  /** Rises with every scan that finds a change. */
  epoch = 0;
  readonly tracker = new CasterTracker(0, (object) => !isGizmo(object));
  private readonly watchers = new Set<Watcher>();
  private scannedFor: object | undefined;

  private constructor(scene: Scene) {
    this.scene = scene;
  }

  /** Moves `watcher` from the watch that it has, if any, to this scene's. To it, everything is then new. */
  static follow(scene: Scene, watcher: Watcher, current: SceneWatch | undefined): SceneWatch {
    if (current?.scene === scene) return current;
    current?.leave(watcher);
    const watch = watches.get(scene) ?? new SceneWatch(scene);
    watches.set(scene, watch);
    watch.watchers.add(watcher);
    watcher.notice(everywhere('scene'));
    return watch;
  }

  get casters(): Iterable<Caster> {
    return this.tracker.casters.values();
  }

  get casterCount(): number {
    return this.tracker.casters.size;
  }

  leave(watcher: Watcher): void {
    this.watchers.delete(watcher);
    if (this.watchers.size === 0) watches.delete(this.scene);
  }

  /** `render` is the same object for all the calls of one render. */
  scan(camera: Camera, render: object): void {
    if (this.scannedFor === render) return;
    this.scannedFor = render;
    this.tracker.strayMetres = Math.max(...Array.from(this.watchers, ({ rangeMetres = 0 }) => rangeMetres));
    // Whether a caster counts as moving matters only to a cache with an overlay.
    const changes = this.tracker
      .scan(this.scene, camera)
      .filter(({ cause }) => cause !== 'settled' && cause !== 'hint');
    if (changes.length > 0) this.epoch++;
    for (const change of placesOf(changes)) for (const watcher of this.watchers) watcher.notice(change);
  }
}
