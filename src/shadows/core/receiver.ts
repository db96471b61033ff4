import { mix, normalView, normalViewGeometry, positionView, positionWorld, select, vec3, vec4 } from 'three/tsl';
import {
  BackSide,
  type Camera,
  FrontSide,
  type Material,
  type Matrix4,
  type Node,
  type NodeBuilder,
  type NodeMaterial,
  PhongLightingModel,
  PhysicalLightingModel,
} from 'three/webgpu';
import { matrixUniform } from './uniforms.ts';

/** A shaded point, in view space: float32 is as exact there 100 km out as at the world's origin. */
export interface Receiver {
  position: Node<'vec3'>;
  viewDepth: Node<'float'>;
  /** Builds the triangle's unit normal, on the camera's side, where it is called. */
  faceNormal(): Node<'vec3'>;
  /** The same; or the mesh's own normal, which costs nothing, if the triangle cannot be in the map as it faces the light. */
  normal(): Node<'vec3'>;
  /** The normal that it is shaded with, if a light adds nothing where that is turned away. */
  litSide: Node<'vec3'> | undefined;
}

/** By default three draws into a map only the faces that are turned away from the light. */
export const drawsFarFacesOnly = (material: Material | null): boolean =>
  material?.shadowSide === BackSide || (material?.shadowSide === null && material.side === FrontSide);

/** Toon, scattering and custom lighting, and a clear coat's own normal, can reach round to the far side. */
function lightsOneSide({ context, material }: NodeBuilder): boolean {
  const { lightingModel: model } = context as { lightingModel?: { clearcoat?: boolean } };
  const isStock = [PhysicalLightingModel, PhongLightingModel].some((stock) => model?.constructor === stock);
  return isStock && !model?.clearcoat && !(material as NodeMaterial).receivedShadowNode;
}

/** Returns the function that sets up a receiver. Call that inside `Fn`, before any branch: it takes derivatives. */
export function createReceiver(): (builder: NodeBuilder) => Receiver {
  const worldToView = matrixUniform((camera) => camera.matrixWorldInverse);
  return (builder) => {
    const { context, camera } = builder as unknown as { context: { shadowPositionWorld?: Node }; camera: Camera };
    const override = (builder.material as NodeMaterial).receivedShadowPositionNode ?? context.shadowPositionWorld;
    // The eyes of an array camera each have a view space, and share the maps of the whole.
    const viaWorld = override || 'isArrayCamera' in camera;
    const inView = viaWorld ? worldToView.mul(vec4((override ?? positionWorld) as Node<'vec3'>, 1)).xyz : positionView;
    const position = inView.toVar();
    const [right, up] = [position.dFdx().toVar(), position.dFdy().toVar()];
    const faceNormal = (): Node<'vec3'> => {
      const across = right.cross(up).toVar();
      // Lines and points span no plane. They face the camera.
      return select(across.dot(across).greaterThan(1e-36), across.normalize(), vec3(0, 0, 1)).toVar();
    };
    const { geometry, material } = builder;
    const hasNormals = !viaWorld && material.side === FrontSide && geometry.hasAttribute('normal');
    const ownNormal = hasNormals && drawsFarFacesOnly(material) ? normalViewGeometry.toVar() : undefined;
    return {
      position,
      viewDepth: position.z.negate().toVar(),
      faceNormal,
      normal: () => ownNormal ?? faceNormal(),
      litSide: !viaWorld && lightsOneSide(builder) ? normalView.toVar() : undefined,
    };
  };
}

/** Makes a matrix that takes world positions take those of view space. The camera's position cancels here, in float64. */
export const fromView = (fromWorld: Matrix4, camera: Camera): Matrix4 =>
  fromWorld.multiply(camera.matrixWorldInverse.clone().invert());

/** What a material gets: `visibility` at the shadow's intensity, through its `receivedShadowNode` if it has one. */
export function shadowTerm(builder: NodeBuilder, visibility: Node<'float'>, intensity: Node<'float'>): Node {
  const shadow = mix(1, visibility, intensity).toVar();
  const { receivedShadowNode } = builder.material as NodeMaterial;
  return receivedShadowNode ? (receivedShadowNode as (shadow: Node) => Node)(shadow) : shadow;
}
