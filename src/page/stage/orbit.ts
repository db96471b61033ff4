import type { Camera, Vector3 } from 'three/webgpu';
import { HELD_OUT } from '../../model/config/plan.ts';
import { threshold } from '../../model/thresholds.ts';
import { type Pose, poseLookingAt, poseOf } from '../three/camera-pin.ts';

/** What a user can turn the camera around, under the names that `OrbitControls` gives it. */
export interface Orbit {
  target: Vector3;
  minAzimuthAngle: number;
  maxAzimuthAngle: number;
}

const GLANCE_RADIANS = (threshold('tune.glance') * Math.PI) / 180;
const TURN_RADIANS = (threshold('truth.orbitTurn') * Math.PI) / 180;

/** How far the camera can turn to each side, in radians. A turn that shows little that is new is left out. */
export function turnsWithin(
  { minAzimuthAngle: min, maxAzimuthAngle: max }: Omit<Orbit, 'target'>,
  azimuth: number,
): number[] {
  const around = (angle: number): number => angle - 2 * Math.PI * Math.floor((angle + 1e-6) / (2 * Math.PI));
  const isFree = !(max - min < 2 * Math.PI - 1e-6);
  const [left, right] = isFree ? [Math.PI, Math.PI] : [around(azimuth - min), around(max - azimuth)];
  if (left + right > 2 * Math.PI + 1e-3) return [];
  return [-Math.min(TURN_RADIANS, left), Math.min(TURN_RADIANS, right)].filter(
    (turn) => Math.abs(turn) >= TURN_RADIANS / 6,
  );
}

/** The poses that a user reaches by dragging sideways, or by this share of that. */
function orbitPoses(camera: Camera, orbit: Orbit, share: number): [side: string, Pose][] {
  const { target } = orbit;
  const offset = poseOf(camera).position.sub(target);
  const upright = offset
    .clone()
    .applyQuaternion(camera.quaternion.clone().setFromUnitVectors(camera.up, target.clone().set(0, 1, 0)));
  return turnsWithin(orbit, Math.atan2(upright.x, upright.z)).map((turn) => [
    turn < 0 ? 'left' : 'right',
    poseLookingAt(
      camera,
      offset
        .clone()
        .applyAxisAngle(camera.up, share * turn)
        .add(target)
        .toArray(),
      target.toArray(),
    ),
  ]);
}

const named = (prefix: string, poses: [string, Pose][]): Record<string, Pose> =>
  Object.fromEntries(poses.map(([side, pose]) => [`${prefix}-${side}`, pose]));

export const orbitViews = (camera: Camera, orbit: Orbit): Record<string, Pose> =>
  named('orbit', orbitPoses(camera, orbit, 1));

/** Views that no other check takes: halfway to those of the orbit, or else a glance to each side. */
export function heldOutViews(camera: Camera, orbit?: Orbit): Record<string, Pose> {
  const glance = (radians: number): Pose => {
    const pose = poseOf(camera);
    pose.quaternion.premultiply(camera.quaternion.clone().setFromAxisAngle(camera.up, radians));
    return pose;
  };
  return named(
    HELD_OUT,
    orbit
      ? orbitPoses(camera, orbit, 0.5)
      : [
          ['left', glance(GLANCE_RADIANS)],
          ['right', glance(-GLANCE_RADIANS)],
        ],
  );
}
