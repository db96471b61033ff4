import type { Camera, Vector3 } from 'three/webgpu';
import { threshold } from '../../model/thresholds.ts';
import { type Pose, poseLookingAt, poseOf } from '../three/camera-pin.ts';

/** What a user can turn the camera around, under the names that `OrbitControls` gives it. */
export interface Orbit {
  target: Vector3;
  minAzimuthAngle: number;
  maxAzimuthAngle: number;
}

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

/** Views that a user reaches by dragging sideways, by name. */
export function orbitViews(camera: Camera, orbit: Orbit): Record<string, Pose> {
  const { target } = orbit;
  const offset = poseOf(camera).position.sub(target);
  const upright = offset
    .clone()
    .applyQuaternion(camera.quaternion.clone().setFromUnitVectors(camera.up, target.clone().set(0, 1, 0)));
  const views = turnsWithin(orbit, Math.atan2(upright.x, upright.z)).map((turn) => [
    `orbit-${turn < 0 ? 'left' : 'right'}`,
    poseLookingAt(camera, offset.clone().applyAxisAngle(camera.up, turn).add(target).toArray(), target.toArray()),
  ]);
  return Object.fromEntries(views);
}
