import type { Camera, Renderer } from 'three/webgpu';

/** A camera that sits out this many updates gives its textures back. */
const IDLE_UPDATES = 1024;
/** One that has sat out fewer than this many is taken to be drawn on every frame. */
const RECENT_UPDATES = 16;

/** A camera, and the number of renders that enclose its own. */
export interface Viewer {
  camera: Camera;
  nesting: number;
}

export const viewerOf = (renderer: Renderer, camera: Camera): Viewer => ({
  camera,
  nesting: Reflect.get(renderer, '_callDepth'),
});

/** State that is kept for each of a few cameras. */
export class ViewPool<View> {
  /** In order of arrival. */
  private readonly entries = new Map<Camera, { view: View; usedAt: number; nesting: number }>();
  private readonly retire: (view: View, reason: string) => void;
  private updates = 0;

  constructor(retire: (view: View, reason: string) => void) {
    this.retire = retire;
  }

  get(camera: Camera): View | undefined {
    return this.entries.get(camera)?.view;
  }

  get all(): View[] {
    return Array.from(this.entries.values(), ({ view }) => view);
  }

  /** The camera's view. Over `limit`, `create` is handed the view that makes room, to take over its textures. */
  use({ camera, nesting }: Viewer, limit: number, create: (evicted: View | undefined) => View): View {
    const view = this.get(camera) ?? create(this.entries.size >= limit ? this.evict(nesting) : undefined);
    this.entries.set(camera, { view, nesting, usedAt: ++this.updates });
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
