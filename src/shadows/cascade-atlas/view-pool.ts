import type { Camera } from 'three/webgpu';

/** A camera that sits out this many updates gives its textures back. */
const IDLE_UPDATES = 1024;

/** State that is kept for each of the most recently drawn cameras. */
export class ViewPool<View> {
  /** Least recently used first. */
  private readonly entries = new Map<Camera, { view: View; usedAt: number }>();
  private readonly retire: (view: View, reason: string) => void;
  private updates = 0;

  constructor(retire: (view: View, reason: string) => void) {
    this.retire = retire;
  }

  get(camera: Camera): View | undefined {
    return this.entries.get(camera)?.view;
  }

  forEach(visit: (view: View) => void): void {
    for (const { view } of this.entries.values()) visit(view);
  }

  /**
   * The camera's view. Over `limit`, `create` is handed the view that makes room, and takes over its textures:
   * the render in progress may still refer to them.
   */
  use(camera: Camera, limit: number, create: (evicted: View | undefined) => View): View {
    const view = this.get(camera) ?? create(this.entries.size >= limit ? this.takeOldest() : undefined);
    this.entries.delete(camera);
    this.entries.set(camera, { view, usedAt: ++this.updates });
    for (const [other, { usedAt }] of this.entries) if (this.updates - usedAt > IDLE_UPDATES) this.drop(other, 'idle');
    return view;
  }

  drop(camera: Camera, reason: string): void {
    const view = this.get(camera);
    this.entries.delete(camera);
    if (view) this.retire(view, reason);
  }

  clear(reason: string): void {
    for (const camera of this.entries.keys()) this.drop(camera, reason);
  }

  private takeOldest(): View {
    const [[camera, { view }]] = this.entries;
    this.entries.delete(camera);
    return view;
  }
}
