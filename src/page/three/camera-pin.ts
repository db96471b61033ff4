import type { Camera, Matrix4, Quaternion, Vector3 } from 'three/webgpu';
import type { Triple } from '../../model/config/plan.ts';
import { EULER_FIELDS, QUATERNION_FIELDS } from './private-names.ts';

/** In world space. */
export interface Pose {
  position: Vector3;
  quaternion: Quaternion;
}

/** A game engine or a tracker writes such a camera's matrices itself, and an update of ours would undo that. */
const hasOwnMatrices = (camera: Camera): boolean => !camera.matrixAutoUpdate || camera.matrixWorldAutoUpdate === false;

/** Brings a camera's world matrix up to date. */
export function updateCamera(camera: Camera): void {
  if (hasOwnMatrices(camera) && !camera.matrixWorldNeedsUpdate) return;
  // Every revision updates the matrix here, and only later ones have `updateWorldMatrix`.
  camera.getWorldPosition(camera.position.clone());
}

export function poseOf(camera: Camera): Pose {
  const pose = { position: camera.position.clone(), quaternion: camera.quaternion.clone() };
  updateCamera(camera);
  camera.matrixWorld.decompose(pose.position, pose.quaternion, camera.scale.clone());
  return pose;
}

export function poseLookingAt(camera: Camera, from: Triple, target: Triple): Pose {
  const position = camera.position.clone().fromArray(from);
  const rotation = camera.matrix.clone().lookAt(position, position.clone().fromArray(target), camera.up);
  return { position, quaternion: camera.quaternion.clone().setFromRotationMatrix(rotation) };
}

/** A locked array is handed out as a copy, so that writing to it changes nothing. */
function setFields(target: object, source: object, fields: string[], locked: boolean): void {
  for (const field of fields) {
    const value = Reflect.get(source, field);
    const access = locked ? { get: () => value.slice?.() ?? value, set: () => {} } : { value, writable: true };
    Object.defineProperty(target, field, { ...access, configurable: true, enumerable: true });
  }
}

function setMatrices(camera: Camera, matrix: Matrix4, matrixWorld: Matrix4, locked: boolean): void {
  setFields(camera.matrix, matrix, ['elements'], locked);
  setFields(camera.matrixWorld, matrixWorld, ['elements'], locked);
}

function place(camera: Camera, position: Vector3, quaternion: Quaternion, locked: boolean): void {
  setFields(camera.position, position, ['x', 'y', 'z'], locked);
  setFields(camera.quaternion, quaternion, QUATERNION_FIELDS, locked);
  camera.rotation.setFromQuaternion(quaternion, undefined, false);
}

/**
 * Puts the camera at `pose`. While `locked`, it ignores every write, so that controls cannot take it back and code
 * that follows the camera reads the pose that will be rendered.
 */
export function placeCamera(camera: Camera, pose: Pose, locked: boolean): void {
  const position = pose.position.clone();
  const quaternion = pose.quaternion.clone();
  if (camera.parent) {
    camera.parent.worldToLocal(position);
    quaternion.premultiply(camera.parent.getWorldQuaternion(quaternion.clone()).invert());
  }
  place(camera, position, quaternion, locked);
  if (hasOwnMatrices(camera)) {
    const matrixOf = (at: Pose): Matrix4 => camera.matrix.clone().compose(at.position, at.quaternion, camera.scale);
    setMatrices(camera, matrixOf({ position, quaternion }), matrixOf(pose), locked);
  }
  camera.updateMatrixWorld(true);
}

/** Returns what unlocks the camera and puts it back exactly: within its parent, and with the Euler angles that it had. */
export function savePlace(camera: Camera): () => void {
  const [position, quaternion] = [camera.position.clone(), camera.quaternion.clone()];
  const [rotation, matrix, matrixWorld] = [camera.rotation.clone(), camera.matrix.clone(), camera.matrixWorld.clone()];
  return () => {
    place(camera, position, quaternion, false);
    setFields(camera.rotation, rotation, EULER_FIELDS, false);
    setMatrices(camera, matrix, matrixWorld, false);
    camera.updateMatrixWorld(!hasOwnMatrices(camera));
  };
}
