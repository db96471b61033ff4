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

/** Refuses what a cache of depth alone would get wrong. `owner` names the node in the message. */
export function assertSupported(owner: string, renderer: Renderer): void {
  const refuse = (problem: string): never => {
    throw new Error(`${owner}: ${problem}`);
  };
  if (Number.parseInt(REVISION, 10) < 185) refuse(`three is r${REVISION}, and this node needs r185 or later.`);
  if (!('isWebGPUBackend' in renderer.backend))
    refuse('the renderer fell back to WebGL 2, and this node needs WebGPU.');
  if (Reflect.get(renderer.backend, 'compatibilityMode') === true) {
    refuse('the device is in WebGPU compatibility mode, which cannot load depth texels.');
  }
  if (renderer.shadowMap.type === VSMShadowMap) {
    refuse('VSM is not supported, since only depth is cached. Set renderer.shadowMap.type to PCFShadowMap.');
  }
  if (renderer.shadowMap.transmitted) {
    refuse('transmitted colour is not supported, since only depth is cached. Turn renderer.shadowMap.transmitted off.');
  }
}

/** `compileAsync` runs the render hooks too, and nothing should be drawn then. */
export const isPrecompiling = (renderer: Renderer): boolean =>
  Boolean(Reflect.get(renderer, '_isPreCompiling') ?? Reflect.get(renderer, '_precompilationState'));

/** The layers that cast, by three's rule: the shadow camera's if any but layer 0 is on, else the view's. */
export const casterLayers = (shadow: LightShadow, viewCamera: Camera): number =>
  (shadow.camera.layers.mask & ~1) === 0 ? viewCamera.layers.mask : shadow.camera.layers.mask;
