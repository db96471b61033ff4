import { extent, mean, sampleSkewness, sampleStandardDeviation } from 'simple-statistics';
import { correlationFrames } from './correlation.ts';
import { type Estimate, MIN_SAMPLES } from './quantiles.ts';

const NORMAL_FACTOR = 1.96;

/** A fit to Student's 97.5% point, good to 0.5%. */
const studentFactor = (freedom: number): number =>
  NORMAL_FACTOR + 2.4 / freedom + 3.3 / freedom ** 2 + 5.05 / freedom ** 4;

/**
 * Estimates the mean frame time which, unlike the median, pays for every hitch. `runs` are separate stretches of
 * consecutive frames. A trace tends to hold too few of the rare slow frames, so the interval reaches further on their side.
 */
export function estimateMean(runs: number[][]): Estimate {
  const values = runs.flat();
  const [value, samples] = [mean(values), values.length];
  if (samples < MIN_SAMPLES) return { value, samples, interval: [null, null] };
  const deviation = sampleStandardDeviation(values);
  if (deviation < 1e-9) return { value, samples, interval: [value, value] };
  const independent = Math.max(2, samples / correlationFrames(runs));
  // The correlation is estimated from the same frames, which is charged as half of the degrees of freedom.
  const factor = studentFactor(Math.max(1, (independent - 1) / 2));
  const error = deviation / Math.sqrt(independent - 1);
  // Johnson's correction of the t statistic for skew.
  const lean = (sampleSkewness(values) * (2 * NORMAL_FACTOR ** 2 + 1)) / (6 * Math.sqrt(independent));
  const [below, above] = [factor + Math.max(0, -lean), factor + Math.max(0, lean)];
  // With one slow round among three, Student's factor alone would reach far beyond any frame that was seen.
  const [least, most] = extent(values);
  return { value, samples, interval: [Math.max(least, value - below * error), Math.min(most, value + above * error)] };
}
