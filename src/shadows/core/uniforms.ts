import { renderGroup, uniform } from 'three/tsl';
import { type Camera, Matrix4, type Node, Vector4 } from 'three/webgpu';

/** A matrix that is computed afresh for each render's camera. It keeps its value while `compute` has none. */
export function matrixUniform(compute: (camera: Camera, renderId: number) => Matrix4 | null | undefined): Node<'mat4'> {
  const value = new Matrix4();
  return uniform(value)
    .setGroup(renderGroup)
    .onRenderUpdate(({ camera, renderId }) => value.copy((camera && compute(camera, renderId)) ?? value));
}

/** Likewise for up to four numbers. */
export function vectorUniform(compute: (camera: Camera) => number[]): Node<'vec4'> {
  const value = new Vector4();
  return uniform(value)
    .setGroup(renderGroup)
    .onRenderUpdate(({ camera }) => {
      const [x = 0, y = 0, z = 0, w = 0] = camera ? compute(camera) : [];
      return value.set(x, y, z, w);
    });
}
