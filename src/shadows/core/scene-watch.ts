import type { Camera, Object3D } from 'three/webgpu';
import type { CasterChange, CasterTracker } from './caster-tracker.ts';
import { type Change, placesOf } from './change.ts';

export interface Watcher {
  /** How far from the camera, or from a lamp, its shadows reach. */
  readonly rangeMetres: number;
  notice(places: Change[]): void;
}

/** One scene's casters, and the caches that are told of their changes. */
export class SceneWatch {
  readonly tracker: CasterTracker;
  readonly watchers = new Set<Watcher>();
  /** Rises with every change that correct shadows must show. */
  epoch = 0;
  private readonly hasOverlays: boolean;

  /** Whether a caster counts as moving matters only to caches that have overlays. */
  constructor(tracker: CasterTracker, hasOverlays: boolean) {
    this.tracker = tracker;
    this.hasOverlays = hasOverlays;
  }

  scan(scene: Object3D, camera: Camera): void {
    this.tracker.strayMetres = Math.max(...Array.from(this.watchers, ({ rangeMetres }) => rangeMetres));
    const changes = this.tracker.scan(scene, camera);
    const shows = ({ cause }: CasterChange): boolean => this.hasOverlays || (cause !== 'settled' && cause !== 'hint');
    const places = placesOf(changes.filter(shows));
    if (places.length === 0) return;
    this.epoch++;
    for (const watcher of this.watchers) watcher.notice(places);
  }
}
