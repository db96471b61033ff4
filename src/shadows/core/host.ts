import {
  type Camera,
  type LightShadow,
  type NodeFrame,
  REVISION,
  type Renderer,
  type Scene,
  VSMShadowMap,
} from 'three/webgpu';

/** The frame that a render hook is given. */
export type RenderFrame = NodeFrame & { renderer: Renderer; scene: Scene; camera: Camera };

export function assertRevision(owner: string): void {
  if (Number.parseInt(REVISION, 10) < 185) {
    throw new Error(`${owner}: three is r${REVISION}, and this node needs r185 or later.`);
  }
}

/** What the renderer wants of a map beyond its depth, which is all that a cache keeps. */
export const beyondDepth = ({ shadowMap }: Renderer): string | false =>
  (shadowMap.type === VSMShadowMap && 'VSM') || (shadowMap.transmitted && 'transmitted colour');

/** A canvas of no height, as in a hidden frame, gives a camera such matrices. Nothing is seen through it. */
export const isDegenerate = ({ projectionMatrix, matrixWorldInverse }: Camera): boolean =>
  !Number.isFinite(
    [...projectionMatrix.elements, ...matrixWorldInverse.elements].reduce((sum, element) => sum + element) /
      (projectionMatrix.elements[0] * projectionMatrix.elements[5]),
  );

/** `compileAsync` runs the render hooks too, and nothing should be drawn then. */
export const isPrecompiling = (renderer: Renderer): boolean =>
  Boolean(Reflect.get(renderer, '_isPreCompiling') ?? Reflect.get(renderer, '_precompilationState'));

/** The layers that cast, by three's rule: the shadow camera's if any but layer 0 is on, else the view's. */
export const casterLayers = (shadow: LightShadow, viewCamera: Camera): number =>
  (shadow.camera.layers.mask & ~1) === 0 ? viewCamera.layers.mask : shadow.camera.layers.mask;
