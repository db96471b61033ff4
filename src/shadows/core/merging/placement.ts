import {
  cameraViewMatrix,
  instanceIndex,
  mat4,
  modelPosition,
  modelScale,
  modelWorldMatrix,
  overrideNodes,
  positionLocal,
  uint,
  uniform,
  vec3,
  vec4,
  vertexIndex,
} from 'three/tsl';
import {
  IndexNode,
  type Matrix4,
  type Mesh,
  type Node,
  type NodeBuilder,
  type NodeMaterial,
  NodeUpdateType,
  type TextureNode,
  type Vector3,
} from 'three/webgpu';
import type { VectorStore } from './vector-store.ts';

/** The columns of a caster's world matrix. Their w hold its place from the camera, and its slot in the pool. */
export const RECORD_VECTORS = 4;

/** Draws the `count` casters whose records begin at `firstRecord`. */
export type StandIn = Mesh & { firstRecord: number };

/** The camera's position cancels here, in float64, so a merged caster is as exact far out as at the origin. */
export function writeRecord(floats: Float32Array, record: number, world: Matrix4, eye: Vector3, corner: number): void {
  const at = 4 * RECORD_VECTORS * record;
  const { elements } = world;
  for (let index = 0; index < 15; index++) floats[at + index] = elements[index];
  floats[at + 3] = elements[12] - eye.x;
  floats[at + 7] = elements[13] - eye.y;
  floats[at + 11] = elements[14] - eye.z;
  floats[at + 15] = corner;
}

/** The shader's side of a merged draw: each instance stands where its record says. */
export class Placement {
  private readonly firstRecord = uniform(0, 'uint').onObjectUpdate(({ object }) => (object as StandIn).firstRecord);
  private readonly columns: Node<'vec4'>[];
  private readonly pooledPosition: Node<'vec3'>;
  private readonly ownTransform: NodeMaterial['contextNode'];

  constructor(records: VectorStore, pool: VectorStore) {
    // Not three's `instanceIndex`, so that a material which reads that one can be told.
    const instance = new IndexNode('instance') as unknown as Node<'uint'>;
    const first = instance.add(this.firstRecord as unknown as Node<'uint'>).mul(RECORD_VECTORS);
    this.columns = [0, 1, 2, 3].map((column) => records.at(first.add(column)));
    const [x, y, z, place] = this.columns;
    this.pooledPosition = pool.at(uint(place.w).add(vertexIndex)).xyz;
    this.ownTransform = overrideNodes([
      [modelWorldMatrix, mat4(vec4(x.xyz, 0), vec4(y.xyz, 0), vec4(z.xyz, 0), vec4(place.xyz, 1))],
      [modelPosition, place.xyz],
      [modelScale, vec3(x.xyz.length(), y.xyz.length(), z.xyz.length())],
    ] as never) as never;
  }

  applyTo(override: NodeMaterial, pooled: boolean): void {
    const [x, y, z] = this.columns;
    const local = pooled ? this.pooledPosition : positionLocal;
    const fromEye = x.xyz
      .mul(local.x)
      .add(y.xyz.mul(local.y))
      .add(z.xyz.mul(local.z))
      .add(vec3(x.w, y.w, z.w));
    override.setupPositionView = () => cameraViewMatrix.mul(vec4(fromEye, 0)).xyz;
    override.contextNode = this.ownTransform;
  }

  /** Whether a shader that was built with this reads nothing else that differs from one object to the next. */
  suffices(builder: NodeBuilder): boolean {
    const nodes = [...(Reflect.get(builder, 'nodes') as Iterable<Node>)];
    // From r187 a texture's flip and transform are uniforms that are updated for each object.
    const textures = nodes.filter((node) => 'isTextureNode' in node) as TextureNode[];
    const ofTextures = new Set(
      textures.flatMap((node) => [node.value.matrix, Reflect.get(node.getBase(), '_flipYUniform')]),
    );
    const isShared = (node: Node): boolean =>
      (node.type === 'UniformNode' && (ofTextures.has(node) || ofTextures.has(Reflect.get(node, 'value') ?? node))) ||
      node === (this.firstRecord as Node) ||
      'isUniformGroup' in node ||
      // `onObjectUpdate` gives a node an `update` of its own.
      ('isTextureNode' in node && !Object.hasOwn(node, 'update')) ||
      'isMaterialReferenceNode' in node ||
      (node.type === 'ReferenceNode' && Boolean(Reflect.get(node, 'object')));
    const readsObject = (node: Node): boolean =>
      node === (instanceIndex as Node) ||
      ([node.updateType, node.updateBeforeType, node.updateAfterType].includes(NodeUpdateType.OBJECT) &&
        !isShared(node));
    return !nodes.some(readsObject);
  }
}
