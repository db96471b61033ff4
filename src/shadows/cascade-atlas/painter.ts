import { type Camera, OrthographicCamera, PerspectiveCamera, type Renderer, type RenderTarget } from 'three/webgpu';
import type { Caster } from '../core/caster.ts';
import { DepthDrawer } from '../core/depth-drawer.ts';
import { type Rect, translate } from '../core/rect.ts';
import type { Lens } from './lens.ts';

/** Where a map is stored: a layer, or a quadrant with its corner at x, y. */
export interface Slot {
  target: RenderTarget;
  layer: number;
  x: number;
  y: number;
}

const cameraPair = (): Record<'orthographic' | 'perspective', Camera> => ({
  orthographic: new OrthographicCamera(),
  perspective: new PerspectiveCamera(),
});

/** Draws what a lens sees into a slot. */
export class Painter {
  readonly drawer = new DepthDrawer('CascadeAtlasShadow');
  private readonly renderer: Renderer;
  private readonly drawing = cameraPair();
  private readonly culling = cameraPair();

  constructor(renderer: Renderer) {
    this.renderer = renderer;
  }

  /** One pass, which replaces `texels` of the map. Returns its draws. */
  paint(lens: Lens, texels: Rect, { target, layer, x, y }: Slot, candidates: Iterable<Caster>): number {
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
      camera: this.aim(this.drawing[kind], lens, lens.whole),
      cullCamera: this.aim(this.culling[kind], lens, texels),
      viewport: translate(lens.whole, x, y),
      region: translate(texels, x, y),
    });
  }

  private aim(camera: Camera, lens: Lens, texels: Rect): Camera {
    const { coordinateSystem, reversedDepthBuffer } = this.renderer;
    // With these as the renderer wants them, it leaves the matrices alone.
    Object.assign(camera, { coordinateSystem, _reversedDepth: reversedDepthBuffer, matrixWorldAutoUpdate: false });
    camera.matrixWorldInverse.copy(lens.worldToView);
    camera.matrixWorld.copy(lens.worldToView).invert().decompose(camera.position, camera.quaternion, camera.scale);
    camera.projectionMatrix.copy(lens.projectionOf(texels, reversedDepthBuffer));
    camera.projectionMatrixInverse.copy(camera.projectionMatrix).invert();
    return camera;
  }
}
