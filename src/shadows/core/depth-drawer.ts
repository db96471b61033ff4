import { positionGeometry, vec4 } from 'three/tsl';
import {
  type BatchedMesh,
  type BufferGeometry,
  type Camera,
  type GeometryGroup,
  GreaterEqualDepth,
  type Material,
  Mesh,
  NodeMaterial,
  type Object3D,
  PlaneGeometry,
  type Renderer,
  type RenderTarget,
  Scene,
  type Texture,
} from 'three/webgpu';
import { backendOf, withScissorTest } from './backend.ts';
import type { Caster } from './caster.ts';
import { isBatched } from './caster-pose.ts';
import { Merger } from './merging/merger.ts';
import type { Rect } from './rect.ts';
import { createShadowMaterial, ShadowMaterials } from './shadow-materials.ts';

/** One GPU pass. */
export interface DepthPass {
  target: RenderTarget;
  layer: number;
  camera: Camera;
  casters: readonly Caster[];
  /** The texels that the camera's frustum maps to. */
  viewport: Rect;
  /** The texels to draw; the rest keep their depth. */
  region: Rect;
  /** False: the casters are added to what the region holds. */
  erases: boolean;
  /** Sees the region alone, so that a BatchedMesh draws only the instances there. */
  cullCamera: Camera;
}

interface ClippingContext {
  getGroupContext(group: Object3D): ClippingContext;
}

type DrawObject = (
  object: Object3D,
  scene: Scene,
  camera: Camera,
  geometry: BufferGeometry,
  material: Material,
  group: GeometryGroup | null,
  lights: unknown,
  clipping: ClippingContext,
) => void;

/** The same on r185 to r188. */
interface RendererInternals {
  _currentRenderContext: unknown;
  renderObject: DrawObject;
  setRenderObjectFunction(draw: DrawObject): void;
}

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
  private readonly cleared = new WeakSet<RenderTarget>();
  private readonly batches = new Set<BatchedMesh>();
  private merger: Merger | undefined;
  private passes = 0;

  constructor() {
    this.scene.name = 'Shadow Map / cached';
    this.scene.add(this.eraser);
    this.eraser.frustumCulled = false;
    this.eraser.layers.enableAll();
    // WebGL writes no depth without a test, and under reversed depth r185 turns `AlwaysDepth` into never.
    Object.assign(this.eraser.material, {
      name: 'ShadowEraser',
      depthFunc: GreaterEqualDepth,
      allowOverride: false,
      fog: false,
    });
  }

  /** Returns the number of draws, the eraser's included. */
  draw(renderer: Renderer, pass: DepthPass): number {
    const { target, camera, viewport, region } = pass;
    target.viewport.set(viewport.x0, viewport.y0, viewport.x1 - viewport.x0, viewport.y1 - viewport.y0);
    target.scissor.set(region.x0, region.y0, region.x1 - region.x0, region.y1 - region.y0);
    // A clear ignores the scissor. A new target is cleared anyway, or three would add a pass of its own to do so.
    const clears =
      !this.cleared.has(target) ||
      (pass.erases && target.scissor.z === target.width && target.scissor.w === target.height);
    this.cleared.add(target);
    this.eraser.material.vertexNode ??= vec4(positionGeometry.xy, renderer.reversedDepthBuffer ? 0 : 1, 1);
    this.scene.overrideMaterial = this.plainOverride;
    this.passes++;

    let draws = 0;
    const internals = renderer as unknown as RendererInternals;
    const restore = this.borrow(renderer, clears);
    renderer.setRenderTarget(target, pass.layer);
    const drawAll: DrawObject = (eraser, scene, _camera, geometry, material, _group, lights, clipping) => {
      // Set directly: the scissor switch differs by revision, and r185 drops a rectangle that equals the canvas's.
      backendOf(renderer).updateViewport(internals._currentRenderContext);
      backendOf(renderer).updateScissor(internals._currentRenderContext);
      if (pass.erases && !clears) {
        internals.renderObject(eraser, scene, camera, geometry, material, null, lights, clipping);
        draws++;
      }
      this.merger ??= new Merger(renderer);
      const merged = this.merger.draw(pass.casters, camera.position, (mesh, source, override) => {
        scene.overrideMaterial = override;
        internals.renderObject(mesh, scene, camera, mesh.geometry, source, null, lights, clipping);
      });
      draws += merged.draws;
      for (const { object } of merged.singles) draws += this.drawCaster(renderer, pass, object, lights, clipping);
    };
    internals.setRenderObjectFunction((...call) => withScissorTest(renderer, true, () => drawAll(...call)));
    try {
      renderer.render(this.scene, camera);
    } finally {
      restore();
    }
    return draws;
  }

  /** Call after an update's passes: a BatchedMesh keeps one draw list, which the enclosing render may be using. */
  finish(renderer: Renderer, scene: Scene, viewCamera: Camera): void {
    for (const batch of this.batches) {
      batch.onBeforeRender(
        renderer as never,
        scene,
        viewCamera,
        batch.geometry,
        batch.material as Material,
        null as never,
      );
      renderer.initTexture(Reflect.get(batch, '_indirectTexture') as Texture);
    }
    this.batches.clear();
  }

  dispose(): void {
    this.merger?.dispose();
    this.merger = undefined;
    this.materials.dispose();
    this.plainOverride.dispose();
    this.eraser.material.dispose();
    this.eraser.geometry.dispose();
  }

  private drawCaster(
    renderer: Renderer,
    pass: DepthPass,
    object: Mesh,
    lights: unknown,
    outer: ClippingContext,
  ): number {
    const { scene } = this;
    const { camera, cullCamera } = pass;
    const { geometry, material, onBeforeRender } = object;
    const clipping = clippingOf(object.parent, outer);
    const parts: [Material | undefined, GeometryGroup | null][] = Array.isArray(material)
      ? geometry.groups.map((group) => [material[group.materialIndex ?? 0], group])
      : [[material, null]];
    if (isBatched(object)) {
      this.batches.add(object);
      object.onBeforeRender = (by, within, _camera, ...rest): void =>
        onBeforeRender.call(object, by, within, cullCamera, ...rest);
    }
    let draws = 0;
    for (const [source, group] of parts) {
      if (!source?.visible) continue;
      const override = this.materials.overrideFor(source, this.passes);
      scene.overrideMaterial = override;
      const hookArguments = [renderer, object, camera, cullCamera, geometry, override, group];
      Reflect.apply(object.onBeforeShadow, object, hookArguments);
      (renderer as unknown as RendererInternals).renderObject(
        object,
        scene,
        camera,
        geometry,
        source,
        group,
        lights,
        clipping,
      );
      Reflect.apply(object.onAfterShadow, object, hookArguments);
      draws++;
    }
    if (isBatched(object)) object.onBeforeRender = onBeforeRender;
    return draws;
  }

  /** Puts the renderer into the state that a depth pass needs, and returns the way back. */
  private borrow(renderer: Renderer, clears: boolean): () => void {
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
