import type { Motion } from '../../model/evidence/shimmer.ts';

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
