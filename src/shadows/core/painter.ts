import {
  type Camera,
  Matrix4,
  OrthographicCamera,
  PerspectiveCamera,
  type Renderer,
  type RenderTarget,
  type Scene,
  WebGLCoordinateSystem,
} from 'three/webgpu';
import type { Caster } from './caster.ts';
import { DepthDrawer } from './depth-drawer.ts';
import type { Lens } from './lens.ts';
import { type Rect, translate } from './rect.ts';

/** Where a map is stored: a layer, or a quadrant with its corner at x, y. */
export interface Slot {
  target: RenderTarget;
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
    erases = true,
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
