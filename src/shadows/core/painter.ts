import type { Camera, DepthTexture, Renderer } from 'three/webgpu';
import { copyDepthLayer } from './backend.ts';
import { DepthDrawer, type Slot } from './depth-drawer.ts';
import { createDepthTarget, type DepthTarget } from './depth-target.ts';

const painters = new WeakMap<Renderer, Painter>();

/** What all the caches of a renderer share, so that they have one store of merged casters. */
export class Painter {
  readonly renderer: Renderer;
  readonly drawer: DepthDrawer;
  private readonly users = new Set<object>();
  /** Each camera's last render, and who has had a turn in it. */
  private readonly renders = new WeakMap<Camera, { id: number; served: WeakSet<object> }>();
  /** The maps without their moving casters. Each is made when one first needs it, and goes with its target. */
  private readonly backups = new WeakMap<DepthTarget, DepthTexture>();

  private constructor(renderer: Renderer) {
    this.renderer = renderer;
    this.drawer = new DepthDrawer(renderer);
  }

  static join(renderer: Renderer, user: object): Painter {
    const painter = painters.get(renderer) ?? new Painter(renderer);
    painters.set(renderer, painter);
    painter.users.add(user);
    return painter;
  }

  /** The last user to leave frees what is on the GPU. */
  leave(user: object): void {
    this.users.delete(user);
    if (this.users.size > 0) return;
    painters.delete(this.renderer);
    this.drawer.dispose();
  }

  /** Whether `asker` has not asked before in this render. Outside a render, which has no id, it never has. */
  isFirstTurn(asker: object, camera: Camera, id = Number.NaN): boolean {
    const last = this.renders.get(camera);
    const render = last?.id === id ? last : { id, served: new WeakSet() };
    this.renders.set(camera, render);
    return !render.served.has(asker) && Boolean(render.served.add(asker));
  }

  /** Keeps a slot's layer as it is now, or brings back what was kept. */
  copy({ target, layer }: Slot, way: 'save' | 'restore'): void {
    const { renderer, backups } = this;
    const { depthTexture: map, width, height, depth } = target;
    const backup =
      backups.get(target) ?? createDepthTarget(renderer, `${map.name} backup`, width, height, depth).depthTexture;
    if (!backups.has(target)) target.addEventListener('dispose', () => backup.dispose());
    backups.set(target, backup);
    if (way === 'save') copyDepthLayer(renderer, map, backup, layer);
    else copyDepthLayer(renderer, backup, map, layer);
  }
}
