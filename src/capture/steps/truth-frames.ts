import type { CasePlan } from '../../model/config/plan.ts';
import type { TruthStop } from '../../model/evidence/truth-sample.ts';
import { threshold } from '../../model/thresholds.ts';

const AHEAD_SECONDS = threshold('truth.lookAhead');
const [LEAST_LOOKS, MOST_LOOKS] = [threshold('truth.leastLooks'), threshold('truth.mostLooks')];
const LOOK_DRAWS = threshold('truth.lookDraws');

/** Early, and once before the last, since motion that repeats each second is back at its start by then. */
export const sampledFrames = (frames: number): number[] => [2, Math.round(frames * 0.37)];

/**
 * The frames after the trace at which to look, ever further apart: close enough for a day of some seconds, and far
 * enough for one of minutes. Two are due whatever they show, if the scene has changed. One frame is a still, and has none.
 */
export function laterFrames(
  { frames, target }: Pick<CasePlan, 'frames' | 'target'>,
  drawsPerFrame: number,
): TruthStop[] {
  if (frames === 1) return [];
  const count = Math.max(LEAST_LOOKS, Math.min(MOST_LOOKS, frames * 2, Math.floor(LOOK_DRAWS / drawsPerFrame)));
  return Array.from({ length: count }, (_, index) => {
    const seconds = (AHEAD_SECONDS + 1) ** ((index + 1) / count) + index - 1;
    return {
      frame: frames + Math.ceil(seconds * target.refreshHz + target.refreshHz),
      isDue: [count >> 2, count - 1].includes(index),
    };
  });
}
