import {
  type Camera,
  type DepthTexture,
  Matrix4,
  OrthographicCamera,
  PerspectiveCamera,
  type Renderer,
  type Scene,
  WebGLCoordinateSystem,
} from 'three/webgpu';
import { copyDepthLayer } from './backend.ts';
import type { Caster } from './caster.ts';
import { DepthDrawer } from './depth-drawer.ts';
import { createDepthTarget, type DepthTarget } from './depth-target.ts';
import type { Lens } from './lens.ts';
import { type Rect, translate } from './rect.ts';

/** Where a map is stored: a layer, or a quadrant with its corner at x, y. */
export interface Slot {
  target: DepthTarget;
  layer: number;
  x: number;
  y: number;
}

/** z becomes 2z - w, which runs from -1 to 1. */
const TO_WEBGL_DEPTH = new Matrix4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2, -1, 0, 0, 0, 1);

const cameraPair = (): Record<'orthographic' | 'perspective', Camera> => ({
  orthographic: new OrthographicCamera(),
  perspective: new PerspectiveCamera(),
});

const painters = new WeakMap<Renderer, Painter>();

/** Draws what a lens sees into a slot. All the caches of a renderer share one, and so one store of merged casters. */
export class Painter {
  readonly renderer: Renderer;
  private readonly drawer = new DepthDrawer();
  private readonly users = new Set<object>();
  /** Each camera's last render, and who has had a turn in it. */
  private readonly renders = new WeakMap<Camera, { id: number; served: WeakSet<object> }>();
  private readonly drawing = cameraPair();
  private readonly culling = cameraPair();
  /** The maps without their moving casters. Each is made when one first needs it, and goes with its target. */
  private readonly backups = new WeakMap<DepthTarget, DepthTexture>();

  private constructor(renderer: Renderer) {
    this.renderer = renderer;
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

  /**
   * One pass, which replaces `texels` of the map, or adds to them. Returns its draws. The camera always sees the whole map, so a
   * texel gets the same depth whichever region it is drawn with.
   */
  paint(lens: Lens, texels: Rect, { target, layer, x, y }: Slot, casters: Caster[], erases: boolean): number {
    const kind = lens.projection.elements[15] === 0 ? 'perspective' : 'orthographic';
    return this.drawer.draw(this.renderer, {
      target,
      layer,
      casters,
      erases,
      camera: this.aim(this.drawing[kind], lens, lens.tile),
      cullCamera: this.aim(this.culling[kind], lens, texels),
      viewport: translate(lens.tile, x, y),
      region: translate(texels, x, y),
    });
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

  /** Call after an update's passes. */
  finish(scene: Scene, viewCamera: Camera): void {
    this.drawer.finish(this.renderer, scene, viewCamera);
  }

  private aim(camera: Camera, lens: Lens, texels: Rect): Camera {
    const { coordinateSystem, reversedDepthBuffer } = this.renderer;
    // With these as the renderer wants them, it leaves the matrices alone.
    Object.assign(camera, { coordinateSystem, _reversedDepth: reversedDepthBuffer, matrixWorldAutoUpdate: false });
    camera.matrixWorldInverse.copy(lens.worldToView);
    camera.matrixWorld.copy(lens.worldToView).invert().decompose(camera.position, camera.quaternion, camera.scale);
    camera.projectionMatrix.copy(lens.projectionOf(texels, reversedDepthBuffer));
    // Reversed depth runs from 0 to 1 on WebGL too.
    if (coordinateSystem === WebGLCoordinateSystem && !reversedDepthBuffer)
      camera.projectionMatrix.premultiply(TO_WEBGL_DEPTH);
    camera.projectionMatrixInverse.copy(camera.projectionMatrix).invert();
    return camera;
  }
}
