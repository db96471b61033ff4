import type {
  Camera,
  Light,
  LightShadow,
  Material,
  Mesh,
  Object3D,
  PerspectiveCamera,
  Scene,
  Texture,
  Vector3,
  WebGPURenderer,
} from 'three/webgpu';

// The private parts of three that the probes rely on. `private-names.ts` checks that they are there.

export type ShadowLight = Light & { shadow: LightShadow; target?: Object3D };

export interface LiveNode {
  isAnalyticLightNode?: boolean;
  isShadowBaseNode?: boolean;
  isShadowNode?: boolean;
  isContactDepthNode?: boolean;
  isTextureNode?: boolean;
  value?: unknown;
  light?: ShadowLight;
  shadow?: LightShadow;
  build(builder: NodeBuilder, output?: string | null): unknown;
  getNodeType(builder: NodeBuilder): string;
  updateShadow?(frame: object): void;
  getSelf?(): LiveNode;
}

export interface LightNode extends LiveNode {
  light: ShadowLight;
  shadowNode: LiveNode | null;
  setupShadow(builder: NodeBuilder): void;
}

export interface CsmNode {
  camera: PerspectiveCamera;
  lights: ShadowLight[];
  cascades: number;
  maxFar: number;
  lightMargin: number;
  fade: boolean;
  mainFrustum: { vertices: { far: Vector3[] } };
  updateFrustums(): void;
}

/** A CSMShadowNode that has been built, told by its fields: class names do not survive minifying. */
export const asCsm = (node?: object | null): CsmNode | undefined =>
  (node as CsmNode | undefined)?.mainFrustum ? (node as CsmNode) : undefined;

export interface NodeBuilder {
  buildStage: string | null;
  shaderStage: string | null;
  material: (Material & { receivedShadowNode?: unknown }) | null;
  subBuildLayers?: string[];
  updateNodes: LiveNode[];
  addNode(node: LiveNode): void;
  build(): unknown;
}

export interface RenderObject {
  object: Mesh;
  material: Material;
  camera: Camera;
  getNodeBuilderState(): { updateNodes: LiveNode[] };
}

export interface NodeFrame {
  frameId: number;
  updateBeforeNode(node: LiveNode): void;
}

/** On older revisions `renderAsync` comes here without passing `render`. */
export const RENDER_SCENE = '_renderScene';
export type SceneRenderer = Record<
  typeof RENDER_SCENE,
  (scene: Scene, camera: Camera, useFrameBufferTarget?: boolean) => void
>;

export interface Backend {
  isWebGPUBackend?: boolean;
  device: GPUDevice;
  /** On the WebGL 2 back end. */
  gl: WebGL2RenderingContext;
  has(texture: Texture): boolean;
  get(texture: Texture): { texture?: GPUTexture; textureGPU?: WebGLTexture };
  draw(renderObject: RenderObject, info: unknown): void;
  beginRender(context: unknown): void;
  finishRender(context: unknown): void;
  updateTexture(...args: unknown[]): void;
  generateMipmaps(...args: unknown[]): void;
  createNodeBuilder(object: Object3D | null, renderer: unknown): NodeBuilder;
}

export const backendOf = (renderer: WebGPURenderer): Backend => renderer.backend as unknown as Backend;

export const nodeFrameOf = (renderer: WebGPURenderer): NodeFrame =>
  (renderer as unknown as { _nodes: { nodeFrame: NodeFrame } })._nodes.nodeFrame;

export const threeRevision = (): number => Number.parseInt(Reflect.get(globalThis, '__THREE__'), 10);

/** Only `WebGLRenderer` has a switch for all its maps. */
export const areMapsFrozen = ({ shadowMap }: WebGPURenderer): boolean => Reflect.get(shadowMap, 'autoUpdate') === false;
