import { type Camera, type Matrix4, type Node, type NodeBuilder, Vector3 } from 'three/webgpu';
import { LightBasis } from '../core/light-basis.ts';
import { createReceiver } from '../core/receiver.ts';

/** A shaded point, in metres from the camera along fixed axes. Each map brings it into its own light space. */
export interface Surface {
  position: Node<'vec3'>;
  normal: Node<'vec3'>;
  viewDepth: Node<'float'>;
}

const AXES = new LightBasis(new Vector3(0, 0, 1));
const AXES_TO_WORLD = AXES.worldToLight().invert();
const eye = new Vector3();

/** Returns the function that sets up a surface. Call that inside `Fn`, before any branch: it takes derivatives. */
export function createSurface(): (builder: NodeBuilder) => Surface {
  const receiver = createReceiver(() => AXES);
  return (builder) => {
    const { positionLight, normalLight, viewDepth } = receiver(builder);
    return { position: positionLight, normal: normalLight, viewDepth };
  };
}

/** Makes a matrix that takes world positions take a surface's. The camera's position cancels here, in float64. */
export function fromSurface(fromWorld: Matrix4, camera: Camera): Matrix4 {
  eye.setFromMatrixPosition(camera.matrixWorld);
  return fromWorld.multiply(AXES_TO_WORLD.clone().setPosition(eye));
}
