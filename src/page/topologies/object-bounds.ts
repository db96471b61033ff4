import {
  type BatchedMesh,
  Box3,
  type BufferAttribute,
  type InstancedMesh,
  type Material,
  type Matrix4,
  type Mesh,
  type MeshStandardMaterial,
  type NodeMaterial,
  type SkinnedMesh,
  Vector3,
} from 'three/webgpu';
import { batchMatricesOf } from '../three/private-names.ts';

/** How far a shader is assumed to move a vertex, as a share of the mesh's diagonal. The CPU cannot see it. */
const DEFORMATION_SHARE = 0.25;

const versions = new WeakMap<object, number>();
const skinReaches = new WeakMap<SkinnedMesh, number>();
const point = new Vector3();
const joint = new Vector3();
const padded = new Box3();

/** Whether `version` differs from the one last seen for `owner`. */
function changed(owner: object, version: number): boolean {
  if (versions.get(owner) === version) return false;
  versions.set(owner, version);
  return true;
}

export function isShaderDeformed(mesh: Mesh): boolean {
  const deforms = (material: Material) =>
    Boolean((material as NodeMaterial).positionNode ?? (material as NodeMaterial).castShadowPositionNode);
  return Array.isArray(mesh.material) ? mesh.material.some(deforms) : deforms(mesh.material);
}

function geometryBox({ geometry }: Mesh): Box3 {
  const position = geometry.attributes.position as BufferAttribute | undefined;
  if (changed(geometry, position?.version ?? 0) || !geometry.boundingBox) geometry.computeBoundingBox();
  return geometry.boundingBox as Box3;
}

function localBox(mesh: Mesh): Box3 {
  const batch = mesh as BatchedMesh;
  const instanced = mesh as InstancedMesh;
  if (batch.isBatchedMesh) {
    if (changed(mesh, batchMatricesOf(batch)?.version ?? 0)) batch.computeBoundingBox();
    return batch.boundingBox as Box3;
  }
  if (!instanced.isInstancedMesh) return geometryBox(mesh);
  if (changed(mesh, instanced.instanceMatrix.version + instanced.count / 2 ** 24)) instanced.computeBoundingBox();
  return instanced.boundingBox as Box3;
}

/** How far a vertex may lie outside the geometry's box, which holds no more than one morph target at a time. */
function swing(mesh: Mesh): number {
  const { displacementMap, displacementScale, displacementBias } = mesh.material as MeshStandardMaterial;
  const displacement = displacementMap ? Math.abs(displacementScale) + Math.abs(displacementBias) : 0;
  const stacksMorphs = (mesh.morphTargetInfluences?.length ?? 0) > 1;
  if (!stacksMorphs && !isShaderDeformed(mesh)) return displacement;
  return displacement + DEFORMATION_SHARE * geometryBox(mesh).getSize(point).length();
}

/** The farthest that a vertex lies from its nearest joint. Joints turn rigidly, so one pose bounds them all. */
function skinReach(mesh: SkinnedMesh): number {
  const known = skinReaches.get(mesh);
  if (known !== undefined) return known;
  const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
  let reach = 0;
  for (let vertex = 0; vertex < position.count; vertex++) {
    mesh.getVertexPosition(vertex, point).applyMatrix4(mesh.matrixWorld);
    let nearest = Infinity;
    for (let slot = 0; slot < 4; slot++) {
      if (skinWeight.getComponent(vertex, slot) === 0) continue;
      const bone = mesh.skeleton.bones[skinIndex.getComponent(vertex, slot)];
      nearest = Math.min(nearest, point.distanceTo(joint.setFromMatrixPosition(bone.matrixWorld)));
    }
    if (nearest < Infinity) reach = Math.max(reach, nearest);
  }
  skinReaches.set(mesh, reach);
  return reach;
}

/**
 * A box that holds the mesh as it is posed now, and the matrix that takes it to world space (null: it is there).
 * The box is shared: use it before the next call.
 */
export function meshBox(mesh: Mesh): { box: Box3; toWorld: Matrix4 | null } {
  const skinned = mesh as SkinnedMesh;
  if (skinned.isSkinnedMesh) {
    const reach = skinReach(skinned);
    padded.makeEmpty();
    for (const bone of skinned.skeleton.bones) padded.expandByPoint(point.setFromMatrixPosition(bone.matrixWorld));
    return { box: padded.expandByScalar(reach), toWorld: null };
  }
  return { box: padded.copy(localBox(mesh)).expandByScalar(swing(mesh)), toWorld: mesh.matrixWorld };
}
