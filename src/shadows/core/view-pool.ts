import type { Camera } from 'three/webgpu';

/** A camera that sits out this many updates gives its textures back. */
const IDLE_UPDATES = 1024;
/** One that has sat out fewer than this many is taken to be drawn on every frame. */
const RECENT_UPDATES = 16;

/** A lamp's maps serve all cameras. */
type Viewer = Camera | 'all';

/** State that is kept for each of a few cameras. */
export class ViewPool<View extends { dispose(reason: string): void }> {
  /** In order of arrival. */
  private readonly entries = new Map<Viewer, { view: View; usedAt: number; nesting: number }>();
  private updates = 0;

  get(camera: Viewer): View | undefined {
    return this.entries.get(camera)?.view;
  }

  get all(): View[] {
    return Array.from(this.entries.values(), ({ view }) => view);
  }

  /**
   * The view of a camera whose render lies inside `nesting` others. Over `limit`, `create` is handed the view that makes
   * room, to take over its textures.
   */
  use(
    { camera, nesting }: { camera: Viewer; nesting: number },
    limit: number,
    create: (evicted: View | undefined) => View,
  ): View {
    const view = this.get(camera) ?? create(this.entries.size >= limit ? this.evict(nesting) : undefined);
    this.entries.set(camera, { view, nesting, usedAt: ++this.updates });
    for (const [other, { usedAt }] of this.entries) if (this.updates - usedAt > IDLE_UPDATES) this.drop(other, 'idle');
    return view;
  }

  drop(camera: Viewer, reason: string): void {
    const view = this.get(camera);
    this.entries.delete(camera);
    view?.dispose(reason);
  }

  clear(reason: string): void {
    for (const camera of this.entries.keys()) this.drop(camera, reason);
  }

  /**
   * A camera that has dropped out goes first; else the newest, so that a cube's six share one place and leave the
   * rest cached. An enclosing render's never does, since its commands have yet to reach the GPU.
   */
  private evict(nesting: number): View | undefined {
    const entries = [...this.entries];
    const chosen =
      entries.find(([, entry]) => this.updates - entry.usedAt > RECENT_UPDATES) ??
      entries.findLast(([, entry]) => entry.nesting >= nesting);
    if (chosen) this.entries.delete(chosen[0]);
    return chosen?.[1].view;
  }
}
