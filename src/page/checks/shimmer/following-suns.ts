import type { Vector3 } from 'three/webgpu';
import { probeOf } from '../../renderer/probe.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { builtShadowNode } from '../../renderer/shadow-terms.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { shadowLightsOf } from '../../three/scene-graph.ts';

/** Where a sun and its map are. */
export interface Standing {
  ends: Vector3[];
  /** Of the map's two axes, the clip units in a metre and the clip coordinate of the world's origin. */
  axes: { scale: number; origin: number }[];
}

/** Those whose one map the scene's own code places. Other nodes follow the camera by themselves. */
export const plainSunsOf = (scene: RenderCall['scene']): ShadowLight[] =>
  shadowLightsOf(scene).filter((light) => 'isDirectionalLight' in light && builtShadowNode(light)?.isShadowNode);

export function standingOf(sun: ShadowLight): Standing {
  const { projectionMatrix, matrixWorldInverse } = sun.shadow.camera;
  const origin = projectionMatrix.clone().multiply(matrixWorldInverse).elements.slice(12);
  return {
    ends: [sun, sun.target ?? sun].map(({ matrixWorld }) => sun.position.clone().setFromMatrixPosition(matrixWorld)),
    axes: [0, 1].map((axis) => ({ scale: projectionMatrix.elements[5 * axis], origin: origin[axis] })),
  };
}

/** A sun that only turns keeps its position or its target. */
export const hasTravelled = (was: Standing, is: Standing): boolean =>
  was.ends.every((end, index) => !end.equals(is.ends[index]));

/**
 * Draws the sun's map again, of the same instant and from the same direction, with the travel since `was` undone. The
 * origin goes back to its texel, since a snapped grid turns about the origin. The next frame puts the map right.
 */
export function redrawAt(was: Standing, sun: ShadowLight, call: RenderCall): void {
  const { projectionMatrix, matrixWorldInverse } = sun.shadow.camera;
  const own = projectionMatrix.clone();
  for (const [axis, { scale, origin }] of was.axes.entries()) {
    projectionMatrix.elements[5 * axis] = scale;
    projectionMatrix.elements[12 + axis] = origin - scale * matrixWorldInverse.elements[12 + axis];
  }
  probeOf(call.renderer).redrawMap(sun, call);
  projectionMatrix.copy(own);
}
