import {
  type BatchedMesh,
  Box3,
  type InstancedMesh,
  Matrix4,
  type Mesh,
  type SkinnedMesh,
  Vector3,
} from 'three/webgpu';
import { noteAttribute } from './caster-sources.ts';
import type { Snapshot } from './snapshot.ts';

/** A BatchedMesh has no public way to list its instances or to tell that they moved. */
interface BatchInternals {
  _matricesTexture: { version: number };
  _instanceInfo: { active: boolean; visible: boolean; geometryIndex: number }[];
}

export const isSkinned = (object: Mesh): object is SkinnedMesh => 'isSkinnedMesh' in object;
export const isInstanced = (object: Mesh): object is InstancedMesh => 'isInstancedMesh' in object;
export const isBatched = (object: Mesh): object is BatchedMesh => 'isBatchedMesh' in object;
const internalsOf = (batch: BatchedMesh): BatchInternals => batch as unknown as BatchInternals;

const matrix = new Matrix4();
const part = new Box3();
const size = new Vector3();
const MICROMETRES = 1e6;

/** Notes morph weights, bones and instances. Returns whether the GPU writes any of them. */
export function notePose(snapshot: Snapshot, object: Mesh): boolean {
  for (const weight of object.morphTargetInfluences ?? []) snapshot.note(weight);
  if (isSkinned(object)) {
    // Relative to the mesh and rounded, so that an origin rebase is no change of pose.
    const origin = object.matrixWorld.elements;
    for (const { matrixWorld } of object.skeleton.bones) {
      for (let i = 0; i < 15; i++) {
        snapshot.note(Math.round((matrixWorld.elements[i] - (i < 12 ? 0 : origin[i])) * MICROMETRES) + 0);
      }
    }
  }
  if (isBatched(object)) {
    const { _matricesTexture, _instanceInfo } = internalsOf(object);
    snapshot.note(_matricesTexture).note(_matricesTexture.version);
    for (const { active, visible, geometryIndex } of _instanceInfo) snapshot.note(active && visible && geometryIndex);
  }
  if (!isInstanced(object)) return false;
  snapshot.note(object.morphTexture?.version);
  return noteAttribute(snapshot, object.instanceMatrix);
}

/** Bounds that hold the object as it is posed now, given those of its geometry. `local` is overwritten. */
export function posedBounds(object: Mesh, local: Box3, target: Box3): Box3 {
  const weights = (object.morphTargetInfluences ?? []).reduce((sum, weight) => sum + Math.abs(weight), 0);
  const negative = object.morphTargetInfluences?.some((weight) => weight < 0);
  // The geometry's box holds every convex blend of its targets, and no more than that.
  if (weights > 1 || negative) local.expandByVector(local.getSize(size).multiplyScalar(weights));

  target.makeEmpty();
  const include = (box: Box3): Box3 =>
    target.union(part.copy(box).applyMatrix4(matrix.premultiply(object.matrixWorld)));
  if (isSkinned(object)) {
    // A skinned vertex is a convex blend of where each bone alone would carry it.
    const { bones, boneInverses } = object.skeleton;
    bones.forEach((bone, index) => {
      matrix.multiplyMatrices(bone.matrixWorld, boneInverses[index]).multiply(object.bindMatrix);
      matrix.premultiply(object.bindMatrixInverse);
      include(local);
    });
  } else if (isInstanced(object)) {
    for (let index = 0; index < Math.min(object.count, object.instanceMatrix.count); index++) {
      object.getMatrixAt(index, matrix);
      include(local);
    }
  } else if (isBatched(object)) {
    internalsOf(object)._instanceInfo.forEach(({ active, visible, geometryIndex }, index) => {
      if (!active || !visible) return;
      object.getBoundingBoxAt(geometryIndex, local);
      object.getMatrixAt(index, matrix);
      include(local);
    });
  } else {
    matrix.identity();
    include(local);
  }
  return target;
}
