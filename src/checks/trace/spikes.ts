import { threshold } from '../../model/thresholds.ts';
import { medianOf } from './quantiles.ts';

export interface Spike {
  frame: number;
  value: number;
}

const NEIGHBOURS = threshold('trace.spikeNeighbours');
const SPIKE_FACTOR = threshold('trace.spikeFactor');
const MIN_PERIODS = 2;

/** The frames that take half as much again as those around them, and `minExcess` more at least. */
export function findSpikes(values: (number | null)[], minExcess: number, firstFrame = 0): Spike[] {
  return values.flatMap((value, at) => {
    if (value === null || value < minExcess) return [];
    const around = values.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1);
    const usual = medianOf(around.filter((each) => each !== null));
    return value > usual * SPIKE_FACTOR && value - usual >= minExcess ? { frame: firstFrame + at, value } : [];
  });
}

/** The number of frames after which most spikes are followed by another, if there is one. Stray spikes do not hide it. */
export function periodOf(spikes: Spike[]): number | null {
  const all = new Set(spikes.map(({ frame }) => frame));
  const starts = [...all].filter((frame) => !all.has(frame - 1));
  const repeats = new Map<number, number>();
  for (const [index, start] of starts.entries()) {
    for (const next of starts.slice(index + 1, index + 4))
      repeats.set(next - start, (repeats.get(next - start) ?? 0) + 1);
  }
  const [[period, count] = [0, 0]] = [...repeats].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  return count >= Math.max(MIN_PERIODS, starts.length / 2) ? period : null;
}
