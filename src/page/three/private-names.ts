import type { Camera, Matrix4, Object3D, Texture, Vector2, Vector4, WebGPURenderer } from 'three/webgpu';
import { PageProblem } from '../runtime/page-problem.ts';
import { type CsmNode, threeRevision } from './internals.ts';

// The page reaches three's private fields only through this file and `internals.ts`.

const BACKEND = ['has', 'get', 'draw', 'beginRender', 'finishRender', 'updateTexture', 'generateMipmaps'];

/** By class: a public field that tells an instance of it, and the private paths that the page relies on. */
const PRIVATE_NAMES: Record<string, [mark: string, paths: string[]]> = {
  WebGPURenderer: [
    'isWebGPURenderer',
    [
      '_renderScene',
      '_renderContexts',
      '_nodes.nodeFrame.updateBeforeNode',
      ...[...BACKEND, 'createNodeBuilder'].map((name) => `backend.${name}`),
    ],
  ],
  WebGLRenderer: ['isWebGLRenderer', ['properties.get', 'renderBufferDirect', 'shadowMap.render']],
  Camera: ['isCamera', ['quaternion._w', 'rotation._x']],
  BatchedMesh: ['isBatchedMesh', ['_matricesTexture', '_visibilityChanged']],
  CSMShadowNode: ['mainFrustum', ['_cascades']],
  SunLightShadow: ['isSunLightShadow', ['_cascadeData', '_cameras', '_matrices']],
};

const valueAt = (owner: unknown, path: string): unknown =>
  path.split('.').reduce((value, name) => Object(value)[name], owner);

/** A name that has gone would otherwise make a check see nothing, and pass. */
export function assertPrivateNames(owner: object): void {
  for (const [type, [mark, paths]] of Object.entries(PRIVATE_NAMES)) {
    const absent = mark in owner && paths.find((path) => valueAt(owner, path) === undefined);
    if (!absent) continue;
    throw new PageProblem(
      'unobservable',
      `${type} of three r${threeRevision()} has no \`${absent}\`, which shadowcheck relies on.`,
      'Check a build that does not mangle property names. If three is newer than shadowcheck, upgrade shadowcheck.',
    );
  }
}

export function assertPrivateNamesIn(scene: Object3D, camera: Camera): void {
  assertPrivateNames(camera);
  scene.traverse((object) => {
    for (const owner of [object, valueAt(object, 'shadow'), valueAt(object, 'shadow.shadowNode')])
      assertPrivateNames(Object(owner));
  });
}

const field =
  <Value>(name: string) =>
  (owner: object): Value =>
    Reflect.get(owner, name);

export const QUATERNION_FIELDS = ['_x', '_y', '_z', '_w'];
export const EULER_FIELDS = ['_x', '_y', '_z'];

export const batchMatricesOf = field<(Texture & { image: { data: Float32Array } }) | undefined>('_matricesTexture');

/** A batch keeps its last list of instances unless it is told that their visibility changed. */
export function relistInstances(object: Object3D): void {
  if ('_visibilityChanged' in object) object._visibilityChanged = true;
}

/** Each cascade's share of the view depth. */
export const csmSplitsOf: (csm: CsmNode) => Vector2[] = field('_cascades');
/** Of CSM's cascades, or of the tiles. */
export const partNodesOf = field<{ dispose(): void }[]>('_shadowNodes');

export function initCsm(csm: object, camera: Camera, renderer: WebGPURenderer): void {
  field<(builder: object) => void>('_init')(csm).call(csm, { camera, renderer });
}

/** Of a `SunLight`'s shadow. For each cascade, in view depth: begin, end, start of the fade. */
export const sunRangesOf = field<Vector4[] | undefined>('_cascadeData');
export const sunCamerasOf = field<Camera[] | undefined>('_cameras');
export const sunMatricesOf = field<Matrix4[] | undefined>('_matrices');

/** From r187, a light's class holds its node class. */
export const lightNodeClassOf = field<unknown>('_lightNode');
export const attributeNameOf = field<string | undefined>('_attributeName');
/** Takes what `WebGLRenderer.properties` holds for a texture. */
export const glTextureOf = field<object | undefined>('__webglTexture');

export const renderContextsOf = (renderer: WebGPURenderer): object[] =>
  Object.values(valueAt(renderer, '_renderContexts._renderContexts') as Record<string, object>);

export function setReversedDepth(camera: Camera, isReversed: boolean): void {
  Reflect.set(camera, '_reversedDepth', isReversed);
}
