import type { BufferGeometry, Camera, Matrix4, Mesh, Quaternion, Scene } from 'three/webgpu';
import type { ShadowLight } from './internals.ts';

// The probes are written for today's three. This gives an older one the names that they use and it lacks.

function supply(owner: object, members: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(members))
    if (!(name in owner)) Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}

const classOf = Object.getPrototypeOf;

/** Before r111 three tells its revision only to a page that has it as a global. */
const untoldRevision = (renderer: object): string => `${'properties' in renderer ? 110 : 71} or older`;

/** Call it when a `WebGLRenderer` has been made. `told` is what three has announced. */
export function supplyGlobals(renderer: object, told: string | undefined): void {
  supply(renderer, { isWebGLRenderer: true, getRenderTarget: Reflect.get(renderer, 'getCurrentRenderTarget') });
  const three = Reflect.get(globalThis, 'THREE') ?? {};
  if (Reflect.has(globalThis, '__THREE__')) return;
  supply(globalThis, { __THREE__: told ?? three.REVISION ?? untoldRevision(renderer) });
  // Before r80 there are no flags, and no modules either.
  if (!three.Mesh || three.Mesh.prototype.isMesh) return;
  for (const name of Object.keys(three))
    if (three[name]?.prototype) supply(three[name].prototype, { [`is${name}`]: true });
}

/** Call it before a scene is rendered. */
export function supplyMembers(scene: Scene, { matrix, quaternion }: Camera): void {
  if (scene.type === 'Scene') supply(scene, { isScene: true });
  if (Reflect.has(matrix, 'invert')) return;
  supply(classOf(matrix), {
    invert(this: Matrix4 & { getInverse(matrix: Matrix4): Matrix4 }) {
      return this.getInverse(this);
    },
    premultiply(this: Matrix4, other: Matrix4) {
      return this.multiplyMatrices(other, this);
    },
  });
  supply(classOf(quaternion), {
    invert: quaternion.conjugate,
    premultiply(this: Quaternion, other: Quaternion) {
      return this.multiplyQuaternions(other, this);
    },
  });
}

const drawnBuffers = new WeakMap<object, BufferGeometry>();
const NO_BUFFERS = { id: 0, attributes: {}, index: null, drawRange: { start: 0, count: 0 } } as BufferGeometry;

export const noteBuffers = ({ geometry }: Mesh, buffers: BufferGeometry): void =>
  void drawnBuffers.set(geometry, buffers);

/** Before r125 a geometry may be a list of faces, from which the renderer makes buffers when it first draws it. */
export const buffersOf = ({ geometry }: Mesh): BufferGeometry =>
  geometry.attributes ? geometry : (drawnBuffers.get(geometry) ?? NO_BUFFERS);

export function supplyToShadow(light: ShadowLight): void {
  if (Reflect.has(light.shadow, 'normalBias')) return;
  const [x, y] = 'isPointLight' in light ? [4, 2] : [1, 1];
  supply(light.shadow, { normalBias: 0, autoUpdate: true, getFrameExtents: () => ({ x, y }) });
}
