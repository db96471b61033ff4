import { mix, positionView, positionWorld, vec4, wgslFn } from 'three/tsl';
import type { Camera, Node, NodeBuilder, NodeMaterial } from 'three/webgpu';
import type { LightBasis } from './light-basis.ts';
import { matrixUniform } from './uniforms.ts';

/** A shaded point. The camera is the origin, so float32 is as exact 100 km out as at the world's origin. */
export interface Receiver {
  /** Metres from the camera, along the light's axes. */
  positionLight: Node<'vec3'>;
  /** Of the triangle, on the camera's side, along the light's axes. */
  normalLight: Node<'vec3'>;
  viewDepth: Node<'float'>;
}

const faceNormal = wgslFn(`
  fn shadowFaceNormal(position: vec3f) -> vec3f {
    let normal = cross(dpdy(position), dpdx(position));
    // Lines and points span no plane; they face the light.
    return select(vec3f(0.0, 0.0, -1.0), normalize(normal), dot(normal, normal) > 1e-36);
  }`);

/**
 * Returns the function that sets up a receiver. Call that inside `Fn`, before any branch: it takes derivatives.
 * `basisFor` gives the basis that the camera's committed maps were drawn in.
 */
export function createReceiver(
  basisFor: (camera: Camera) => LightBasis | undefined,
): (builder: NodeBuilder) => Receiver {
  const worldToView = matrixUniform((camera) => camera.matrixWorldInverse);
  const viewToLight = matrixUniform((camera) =>
    basisFor(camera)?.worldToLight().multiply(camera.matrixWorldInverse.clone().invert()),
  );

  return (builder) => {
    const { context, camera } = builder as unknown as { context: { shadowPositionWorld?: Node }; camera: Camera };
    const override = (builder.material as NodeMaterial).receivedShadowPositionNode ?? context.shadowPositionWorld;
    // The eyes of an array camera each have a view space, and share the maps of the whole.
    const viaWorld = override || 'isArrayCamera' in camera;
    const inView = viaWorld ? worldToView.mul(vec4((override ?? positionWorld) as Node<'vec3'>, 1)).xyz : positionView;
    const positionLight = viewToLight.mul(vec4(inView, 0)).xyz.toVar();
    const normalLight = (faceNormal({ position: positionLight }) as Node<'vec3'>).toVar();
    return { positionLight, normalLight, viewDepth: inView.z.negate().toVar() };
  };
}

/** What a material gets: `visibility` at the shadow's intensity, through its `receivedShadowNode` if it has one. */
export function shadowTerm(builder: NodeBuilder, visibility: Node<'float'>, intensity: Node<'float'>): Node {
  const shadow = mix(1, visibility, intensity).toVar();
  const { receivedShadowNode } = builder.material as NodeMaterial;
  return receivedShadowNode ? (receivedShadowNode as (shadow: Node) => Node)(shadow) : shadow;
}
