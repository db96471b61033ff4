import { positionGeometry, vec4 } from 'three/tsl';
import {
  type BatchedMesh,
  type Camera,
  type GeometryGroup,
  GreaterEqualDepth,
  type Material,
  Mesh,
  NodeMaterial,
  type Object3D,
  OrthographicCamera,
  PerspectiveCamera,
  PlaneGeometry,
  type Renderer,
  Scene,
  type Texture,
} from 'three/webgpu';
import { backendOf, withScissorTest } from './backend.ts';
import type { Caster } from './caster.ts';
import { isBatched } from './caster-pose.ts';
import type { DepthTarget } from './depth-target.ts';
import type { Lens } from './lens.ts';
import { Merger } from './merging/merger.ts';
import { area, type Rect } from './rect.ts';
import { createShadowMaterial, ShadowMaterials } from './shadow-materials.ts';

/** Where a map is stored: a layer, or a quadrant with its corner at x, y. */
export interface Slot {
  target: DepthTarget;
  layer: number;
  x: number;
  y: number;
}

interface ClippingContext {
  getGroupContext(group: Object3D): ClippingContext;
}

/** three's `renderObject`, with the scene, camera and lights of the pass filled in. */
type Draw = (object: Mesh, material: Material, override: Material | null, group?: GeometryGroup | null) => void;

function clippingOf(object: Object3D | null, outermost: ClippingContext): ClippingContext {
  if (!object) return outermost;
  const context = clippingOf(object.parent, outermost);
  return 'isClippingGroup' in object && Reflect.get(object, 'enabled') ? context.getGroupContext(object) : context;
}

/**
 * Draws chosen casters into a region of a depth target. three would walk and cull the whole scene for that, so it
 * is given a stand-in scene of one quad, and the casters are drawn from that quad's render-object call.
 */
export class DepthDrawer {
  private readonly scene = new Scene();
  private readonly eraser = new Mesh(new PlaneGeometry(2, 2), new NodeMaterial());
  private readonly plainOverride = createShadowMaterial();
  private readonly materials = new ShadowMaterials();
  private readonly cleared = new WeakSet<DepthTarget>();
  private readonly batches = new Set<BatchedMesh>();
  private readonly cameras = {
    orthographic: [new OrthographicCamera(), new OrthographicCamera()],
    perspective: [new PerspectiveCamera(), new PerspectiveCamera()],
  };
  private readonly renderer: Renderer;
  private readonly merger: Merger;
  private passes = 0;

  constructor(renderer: Renderer) {
    this.renderer = renderer;
    this.merger = new Merger(renderer);
    this.scene.name = 'Shadow Map / cached';
    this.scene.add(this.eraser);
    this.eraser.frustumCulled = false;
    this.eraser.layers.enableAll();
    // WebGL writes no depth without a test, and under reversed depth r185 turns `AlwaysDepth` into never.
    Object.assign(this.eraser.material, {
      name: 'ShadowEraser',
      vertexNode: vec4(positionGeometry.xy, renderer.reversedDepthBuffer ? 0 : 1, 1),
      depthFunc: GreaterEqualDepth,
      allowOverride: false,
      fog: false,
    });
  }

  /**
   * One pass, which replaces `texels` of the map, or adds to them. Returns its draws. The camera always sees the whole map,
   * so a texel gets the same depth whichever region it is drawn with.
   */
  draw(lens: Lens, texels: Rect, { target, layer, x, y }: Slot, casters: Caster[], erases: boolean): number {
    const { renderer, scene, eraser } = this;
    const [camera, cullCamera] = this.cameras[lens.projection.elements[15] === 0 ? 'perspective' : 'orthographic'];
    lens.aim(camera, lens.tile, renderer);
    lens.aim(cullCamera, texels, renderer);
    target.viewport.set(x, y, lens.tile.x1, lens.tile.y1);
    target.scissor.set(x + texels.x0, y + texels.y0, texels.x1 - texels.x0, texels.y1 - texels.y0);
    // A clear ignores the scissor. A new target is cleared anyway, or three would add a pass of its own to do so.
    const clears = !this.cleared.has(target) || (erases && area(texels) === target.width * target.height);
    this.cleared.add(target);
    this.passes++;

    let draws = 0;
    const restore = this.borrow(clears);
    renderer.setRenderTarget(target, layer);
    renderer.setRenderObjectFunction((...[, , , , , , lights, clipping]) => {
      const draw: Draw = (object, material, override, group = null) => {
        const planes = clippingOf(object.parent, clipping as unknown as ClippingContext);
        scene.overrideMaterial = override;
        renderer.renderObject(object, scene, camera, object.geometry, material, group, lights, planes as never);
        if (object.count !== 0) draws++;
      };
      withScissorTest(renderer, true, () => {
        // Set directly: the scissor switch differs by revision, and r185 drops a rectangle that equals the canvas's.
        backendOf(renderer).updateViewport(Reflect.get(renderer, '_currentRenderContext'));
        backendOf(renderer).updateScissor(Reflect.get(renderer, '_currentRenderContext'));
        if (erases && !clears) draw(eraser, eraser.material, null);
        const singles = this.merger.draw(casters, camera.position, draw);
        for (const { object } of singles) this.drawCaster(object, camera, cullCamera, draw);
      });
    });
    try {
      scene.overrideMaterial = this.plainOverride;
      renderer.render(scene, camera);
    } finally {
      restore();
    }
    return draws;
  }

  /** Call after an update's passes: a BatchedMesh keeps one draw list, which the enclosing render may be using. */
  finish(scene: Scene, viewCamera: Camera): void {
    for (const batch of this.batches) {
      Reflect.apply(batch.onBeforeRender, batch, [this.renderer, scene, viewCamera, batch.geometry, batch.material]);
      this.renderer.initTexture(Reflect.get(batch, '_indirectTexture') as Texture);
    }
    this.batches.clear();
  }

  dispose(): void {
    const { merger, materials, plainOverride, eraser } = this;
    for (const part of [merger, materials, plainOverride, eraser.material, eraser.geometry]) part.dispose();
  }

  /** `cullCamera` sees the pass's texels alone, so that a BatchedMesh draws only the instances there. */
  private drawCaster(object: Mesh, camera: Camera, cullCamera: Camera, draw: Draw): void {
    const { geometry, material, onBeforeRender } = object;
    const parts: [Material | undefined, GeometryGroup | null][] = Array.isArray(material)
      ? geometry.groups.map((group) => [material[group.materialIndex ?? 0], group])
      : [[material, null]];
    if (isBatched(object)) {
      this.batches.add(object);
      object.onBeforeRender = (by, within, _camera, ...rest): void =>
        onBeforeRender.call(object, by, within, cullCamera, ...rest);
    }
    for (const [source, group] of parts) {
      if (!source?.visible) continue;
      const override = this.materials.overrideFor(source, this.passes);
      const hookArguments = [this.renderer, object, camera, cullCamera, geometry, override, group];
      Reflect.apply(object.onBeforeShadow, object, hookArguments);
      draw(object, source, override, group);
      Reflect.apply(object.onAfterShadow, object, hookArguments);
    }
    if (isBatched(object)) object.onBeforeRender = onBeforeRender;
  }

  /** Puts the renderer into the state that a depth pass needs, and returns the way back. */
  private borrow(clears: boolean): () => void {
    const { renderer } = this;
    const needed = {
      autoClear: clears,
      autoClearDepth: true,
      opaque: true,
      logarithmicDepthBuffer: false,
      _currentRenderBundle: null,
    };
    const found = Object.fromEntries(Object.keys(needed).map((name) => [name, Reflect.get(renderer, name)]));
    const target = renderer.getRenderTarget();
    const [layer, mip] = [renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()];
    const [mrt, drawObject, xr] = [renderer.getMRT(), renderer.getRenderObjectFunction(), renderer.xr.enabled];
    Object.assign(renderer, needed);
    renderer.setMRT(null);
    renderer.xr.enabled = false;
    return () => {
      Object.assign(renderer, found);
      renderer.setRenderTarget(target, layer, mip);
      renderer.setRenderObjectFunction(drawObject);
      renderer.setMRT(mrt);
      renderer.xr.enabled = xr;
    };
  }
}
