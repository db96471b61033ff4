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
  x?: number;
  y?: number;
}

/** z becomes 2z - w, which runs from -1 to 1. */
const TO_WEBGL_DEPTH = new Matrix4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2, -1, 0, 0, 0, 1);

const cameraPair = (): Record<'orthographic' | 'perspective', Camera> => ({
  orthographic: new OrthographicCamera(),
  perspective: new PerspectiveCamera(),
});

/** Draws what a lens sees into a slot. */
export class Painter {
  readonly renderer: Renderer;
  private readonly drawer: DepthDrawer;
  private readonly drawing = cameraPair();
  private readonly culling = cameraPair();
  /** The maps without their moving casters. Each is made when one first needs it, and goes with its target. */
  private readonly backups = new WeakMap<DepthTarget, DepthTexture>();

  constructor(renderer: Renderer, name: string) {
    this.renderer = renderer;
    this.drawer = new DepthDrawer(name);
  }

  /**
   * One pass, which replaces `texels` of the map, or adds to them. Returns its draws. The camera always sees the whole map, so a
   * texel gets the same depth whichever region it is drawn with.
   */
  paint(
    lens: Lens,
    texels: Rect,
    { target, layer, x = 0, y = 0 }: Slot,
    candidates: Iterable<Caster>,
    erases: boolean,
  ): number {
    const frustum = lens.frustumOf(texels);
    const casters: Caster[] = [];
    for (const caster of candidates) {
      if (frustum.intersectsBox(caster.bounds) && !caster.bounds.isEmpty()) casters.push(caster);
    }
    const kind = lens.projection.elements[15] === 0 ? 'perspective' : 'orthographic';
    return this.drawer.draw(this.renderer, {
      target,
      layer,
      casters,
      erases,
      camera: this.aim(this.drawing[kind], lens, lens.whole),
      cullCamera: this.aim(this.culling[kind], lens, texels),
      viewport: translate(lens.whole, x, y),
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

  dispose(): void {
    this.drawer.dispose();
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
