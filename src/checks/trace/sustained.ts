import type { Round } from '../../model/evidence/trace.ts';
import { threshold } from '../../model/thresholds.ts';
import { medianOf } from './quantiles.ts';

const WINDOWS = threshold('trace.steadyWindows');
/** The run's second half is judged, so it has to be steady throughout. */
const JUDGED_WINDOWS = WINDOWS / 2;
const STEADY_SHARE = threshold('trace.steadyShare');
const STEADY_MS = threshold('trace.steadyTime');

export const DRIFTING_SERIES = ['frame.cpu', 'frame.gpu', 'frame.presented'] as const;

export interface Sustain {
  /** The first frame of the final window. */
  judgedFrom: number;
  /** From when CPU and GPU time stayed as they ended. Null if that was not so for the whole final window. */
  steadyAfterSeconds: number | null;
  /** The median of a series in the run's first eighth and in its final window. */
  change(series: keyof Round): { first: number; final: number } | null;
}

/** Splits a sustained run into windows of equal duration, and finds from which of them on it was steady. */
export function analyseSustain(round: Round): Sustain {
  const elapsed = round.elapsed.map((ms) => ms ?? 0);
  const windowMs = elapsed[elapsed.length - 1] / WINDOWS;
  const startOf = (window: number): number =>
    window === WINDOWS ? elapsed.length : elapsed.findIndex((ms) => ms >= window * windowMs);
  const median = (series: keyof Round, from: number, to: number): number | null => {
    const values = round[series].slice(startOf(from), startOf(to)).filter((value) => value !== null);
    return values.length > 0 ? medianOf(values) : null;
  };
  const firstJudged = WINDOWS - JUDGED_WINDOWS;
  const isSteadyFrom = (first: number): boolean =>
    (['frame.cpu', 'frame.gpu'] as const).every((series) => {
      if (round[series].every((value) => value === null)) return true;
      const medians = Array.from({ length: WINDOWS - first }, (_, at) => median(series, first + at, first + at + 1));
      if (!medians.every((value) => value !== null)) return false;
      const lowest = Math.min(...medians);
      return Math.max(...medians) - lowest <= Math.max(STEADY_MS, lowest * STEADY_SHARE);
    });
  const steadyFrom = Array.from({ length: firstJudged + 1 }, (_, window) => window).find(isSteadyFrom);
  return {
    judgedFrom: startOf(firstJudged),
    steadyAfterSeconds: steadyFrom === undefined ? null : (steadyFrom * windowMs) / 1000,
    change(series) {
      const [first, final] = [median(series, 0, 1), median(series, firstJudged, WINDOWS)];
      return first && final !== null ? { first, final } : null;
    },
  };
}
