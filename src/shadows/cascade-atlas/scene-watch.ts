import type { Box3, Camera, Object3D } from 'three/webgpu';
import type { Caster } from '../core/caster.ts';
import { CasterTracker } from '../core/caster-tracker.ts';

/** A place where shadow content has changed. */
export interface Change {
  /** In world space. Null: everywhere. */
  bounds: Box3 | null;
  layersMask: number;
  reason: string;
}

export interface Watcher {
  notice(change: Change): void;
}

type Flagged = Object3D & { isTransformControlsRoot?: boolean; isViewHelper?: boolean };

/** An editor's furniture is no part of the scene, even when a blanket `castShadow = true` has reached it. */
const isGizmo = (object: Flagged): boolean =>
  object.type.endsWith('Helper') ||
  object.isTransformControlsRoot === true ||
  object.isViewHelper === true ||
  object.userData.gizmo === true;

const watches = new WeakMap<Object3D, SceneWatch>();

/** One scene's casters. It is scanned once a render, however many lights watch it. */
export class SceneWatch {
  readonly scene: Object3D;
  /** Rises with every scan that finds a change. */
  epoch = 0;
  private readonly tracker = new CasterTracker(0, (object) => !isGizmo(object));
  private readonly watchers = new Set<Watcher>();
  private scannedFor: object | undefined;

  private constructor(scene: Object3D) {
    this.scene = scene;
  }

  /** Moves `watcher` from the watch that it has, if any, to this scene's. To it, everything is then new. */
  static follow(scene: Object3D, watcher: Watcher, current: SceneWatch | undefined): SceneWatch {
    if (current?.scene === scene) return current;
    current?.leave(watcher);
    const watch = watches.get(scene) ?? new SceneWatch(scene);
    watches.set(scene, watch);
    watch.watchers.add(watcher);
    watcher.notice({ bounds: null, layersMask: -1, reason: 'scene' });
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
    // Whether a caster counts as moving matters only to a cache with an overlay.
    const changes = this.tracker
      .scan(this.scene, camera)
      .filter(({ cause }) => cause !== 'settled' && cause !== 'hint');
    if (changes.length > 0) this.epoch++;
    for (const { cause, before, after } of changes) {
      for (const state of [before, after]) {
        if (!state || state.bounds.isEmpty()) continue;
        const change = { bounds: state.bounds, layersMask: state.layersMask, reason: cause };
        for (const watcher of this.watchers) watcher.notice(change);
      }
    }
  }
}
