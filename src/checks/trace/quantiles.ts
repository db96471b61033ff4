import { gammaln, quantileSorted } from 'simple-statistics';
import { threshold } from '../../model/thresholds.ts';
import { correlationFrames } from './correlation.ts';

export interface Estimate {
  value: number;
  samples: number;
  /** 95%. A null end is unbounded. */
  interval: [number | null, number | null];
}

const TAIL = threshold('trace.intervalTail');
export const MIN_SAMPLES = threshold('trace.leastSamples');

/** Fewer frames than this would, more than one time in twenty, all lie below the quantile and say nothing of its height. */
export const samplesToBound = (share: number): number => Math.ceil(Math.log(2 * TAIL) / Math.log(share));

const ascending = (values: number[]): number[] => values.toSorted((a, b) => a - b);
export const medianOf = (values: number[]): number => quantileSorted(ascending(values), 0.5);

/** The share of `sorted` that is at most `value`. */
function shareUpTo(sorted: number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low / sorted.length;
}

/** The first of `count` independent samples, in order from 1, that lies above the quantile with the wanted confidence. */
function upperRank(count: number, share: number): number {
  let below = 0;
  for (let rank = 0; rank < count; rank++) {
    const ways = gammaln(count + 1) - gammaln(rank + 1) - gammaln(count - rank + 1);
    below += Math.exp(ways + rank * Math.log(share) + (count - rank) * Math.log(1 - share));
    if (below >= 1 - TAIL) return rank + 1;
  }
  return count + 1;
}

/** Where even the largest sample is not sure to lie above the quantile, the bound goes on along an exponential tail. */
function upperBound(sorted: number[], share: number, independent: number): number {
  const rank = upperRank(independent, share);
  if (rank <= independent) return sorted[Math.ceil((rank / independent) * sorted.length) - 1];
  const largest = sorted[sorted.length - 1];
  const beyondLargest = 1 - TAIL ** (1 / independent);
  const tailScale = (largest - quantileSorted(sorted, 0.5)) / Math.max(1, Math.log(independent / 2));
  return largest + tailScale * Math.log(beyondLargest / (1 - share));
}

/**
 * Estimates quantiles of frame times. Neighbouring frames are alike, so the interval is the order-statistic one for the
 * smaller number of independent samples that they are worth. `runs` are separate stretches of consecutive frames.
 */
export function quantileEstimator(runs: number[][]): (share: number) => Estimate {
  const sorted = ascending(runs.flat());
  const mirrored = sorted.map((value) => -value).reverse();
  const samples = sorted.length;
  const framesByRank = correlationFrames(runs.map((run) => run.map((value) => shareUpTo(sorted, value))));
  return (share) => {
    const value = sorted[Math.ceil(share * samples) - 1];
    if (samples < Math.max(MIN_SAMPLES, Math.round(1 / (1 - share)))) return { value, samples, interval: [null, null] };
    // Slow frames may come in bursts although ordinary ones are independent.
    const framesInTail = correlationFrames(runs.map((run) => run.map((each) => Number(each > value))));
    const independent = Math.max(2, Math.floor(samples / Math.max(framesByRank, framesInTail)));
    const low = Math.max(0, -upperBound(mirrored, 1 - share, independent));
    const high = samples < samplesToBound(share) ? null : upperBound(sorted, share, independent);
    return { value, samples, interval: [low, high] };
  };
}
