import type { Motion } from '../../../model/evidence/shimmer.ts';
import type { Pose } from '../../three/camera-pin.ts';

interface Move {
  motion: Motion;
  texels?: number;
  degrees?: number;
}

const repeated = (times: number, move: Move): Move[] => Array.from({ length: times }, () => move);

/** No step is a whole number of texels. The long pan finds a snap whose grid is coarser than the map's, and wrong. */
export const MOVES: Move[] = [
  { motion: 'still' },
  ...repeated(3, { motion: 'sub-texel pan', texels: 0.37 }),
  ...repeated(2, { motion: 'cross-texel pan', texels: 1.61 }),
  ...repeated(3, { motion: 'long pan', texels: 19.43 }),
  ...repeated(3, { motion: 'turn', degrees: 0.23 }),
];

/** Both moves are oblique to the view, so that no map's axes can hide them. */
export function afterMove(
  { position, quaternion }: Pose,
  { texels = 0, degrees = 0 }: Move,
  texelMetres: number,
): Pose {
  const heading = position.clone().set(0.8, 0.11, -0.59).normalize().applyQuaternion(quaternion);
  const axis = position.clone().set(0.3, 1, 0).normalize();
  const turn = quaternion.clone().setFromAxisAngle(axis, (degrees * Math.PI) / 180);
  return {
    position: position.clone().addScaledVector(heading, texels * texelMetres),
    quaternion: quaternion.clone().multiply(turn),
  };
}
