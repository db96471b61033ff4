import type { Box3, InstancedMesh, Matrix4, Object3D } from 'three/webgpu';
import type { Triple } from '../../model/config/plan.ts';
import { type Matrix, rotated, transformed } from '../../model/geometry/vector.ts';

/** A caster, or one of its instances, as its geometry's box. */
export interface CasterBox {
  caster: Object3D;
  worldToLocal: Matrix;
  min: Triple;
  max: Triple;
}

export interface BoxHit {
  caster: Object3D;
  metres: number;
}

/** Beyond this, further instances add time and little else. */
export const MAX_INSTANCES = 2000;

export function casterBoxes(casters: Object3D[]): CasterBox[] {
  return (casters as InstancedMesh[]).flatMap((caster) => {
    // A batch's geometry box is that of all its shapes before they are placed, which is nowhere in the scene.
    if ('isBatchedMesh' in caster) return [];
    if (!caster.geometry.boundingBox) caster.geometry.computeBoundingBox();
    const { min, max } = caster.geometry.boundingBox as Box3;
    const boxAt = (toWorld: Matrix4): CasterBox => ({
      caster,
      worldToLocal: toWorld.invert().elements,
      min: min.toArray(),
      max: max.toArray(),
    });
    if (!caster.isInstancedMesh) return boxAt(caster.matrixWorld.clone());
    return Array.from({ length: Math.min(caster.count, MAX_INSTANCES) }, (_, index) => {
      const toWorld = caster.matrixWorld.clone();
      caster.getMatrixAt(index, toWorld);
      return boxAt(toWorld.premultiply(caster.matrixWorld));
    });
  });
}

/** The first box that the ray enters. One that holds the ray's origin says nothing of what is above it. */
export function firstHit(boxes: CasterBox[], origin: Triple, direction: Triple): BoxHit | undefined {
  let first: BoxHit | undefined;
  for (const { caster, worldToLocal, min, max } of boxes) {
    const from = transformed(worldToLocal, origin);
    const along = rotated(worldToLocal, direction);
    let [enter, leave] = [-Infinity, Infinity];
    for (let axis = 0; axis < 3; axis++) {
      const [a, b] = [(min[axis] - from[axis]) / along[axis], (max[axis] - from[axis]) / along[axis]];
      enter = Math.max(enter, Math.min(a, b));
      leave = Math.min(leave, Math.max(a, b));
    }
    if (enter > 0 && enter <= leave && enter < (first?.metres ?? Infinity)) first = { caster, metres: enter };
  }
  return first;
}
