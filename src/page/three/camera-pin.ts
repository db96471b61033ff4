import type { Camera, Quaternion, Vector3 } from 'three/webgpu';
import type { Triple } from '../../model/config/plan.ts';
import { EULER_FIELDS, QUATERNION_FIELDS } from './private-names.ts';

/** In world space. */
export interface Pose {
  position: Vector3;
  quaternion: Quaternion;
}

export function poseOf(camera: Camera): Pose {
  return {
    position: camera.getWorldPosition(camera.position.clone()),
    quaternion: camera.getWorldQuaternion(camera.quaternion.clone()),
  };
}

export function poseLookingAt(camera: Camera, from: Triple, target: Triple): Pose {
  const position = camera.position.clone().fromArray(from);
  const rotation = camera.matrix.clone().lookAt(position, position.clone().fromArray(target), camera.up);
  return { position, quaternion: camera.quaternion.clone().setFromRotationMatrix(rotation) };
}

function setFields(target: object, source: object, fields: string[], locked: boolean): void {
  for (const field of fields) {
    const value = Reflect.get(source, field);
    const access = locked ? { get: () => value, set: () => {} } : { value, writable: true };
    Object.defineProperty(target, field, { ...access, configurable: true, enumerable: true });
  }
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
  camera.updateMatrix();
  camera.updateMatrixWorld(true);
}

/** Returns what unlocks the camera and puts it back exactly: within its parent, and with the Euler angles that it had. */
export function savePlace(camera: Camera): () => void {
  const [position, quaternion] = [camera.position.clone(), camera.quaternion.clone()];
  const [rotation, matrix] = [camera.rotation.clone(), camera.matrix.clone()];
  return () => {
    place(camera, position, quaternion, false);
    setFields(camera.rotation, rotation, EULER_FIELDS, false);
    camera.matrix.copy(matrix);
    camera.updateMatrixWorld(true);
  };
}
