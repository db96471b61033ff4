import type { Motion } from '../../model/evidence/shimmer.ts';

interface Move {
  motion: Motion;
  texels?: number;
  degrees?: number;
}

const repeated = (times: number, move: Move): Move[] => Array.from({ length: times }, () => move);

/**
 * The moves that show why a light turns come before the pans. No pan is a whole number of texels, and the long one finds a
 * snap whose grid is coarser than the map's, and wrong.
 */
export const MOVES: Move[] = [
  { motion: 'still' },
  ...repeated(3, { motion: 'turn', degrees: 0.23 }),
  ...repeated(3, { motion: 'sub-texel pan', texels: 0.37 }),
  ...repeated(2, { motion: 'cross-texel pan', texels: 1.61 }),
  ...repeated(3, { motion: 'long pan', texels: 19.43 }),
];
