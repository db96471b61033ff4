import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { frameTimes, milliseconds, normalStream } from '../../../test/support/frame-times.ts';
import { quantileEstimator } from './quantiles.ts';

const TRIALS = 400;
const NORMAL_QUANTILES = { 0.5: 0, 0.95: 1.644854, 0.99: 2.326348 };

function coverage(share, runsOf) {
  const normal = normalStream(12345);
  const truth = milliseconds(NORMAL_QUANTILES[share]);
  const intervals = Array.from({ length: TRIALS }, () => quantileEstimator(runsOf(normal))(share).interval);
  return intervals.filter(([low, high]) => low !== null && low <= truth && truth <= (high ?? Infinity)).length / TRIALS;
}

describe('the 95% interval, by simulation', () => {
  const cases = [0, 0.5, 0.9].flatMap((correlation) =>
    [
      [0.5, 60],
      [0.95, 60],
      [0.5, 600],
      [0.95, 600],
      [0.99, 600],
    ].map(([share, frames]) => ({ share, frames, correlation })),
  );
  // 400 trials measure a true 95% to within about two points.
  it.each(cases)(
    'holds the true $share quantile of $frames frames at correlation $correlation',
    ({ share, frames, correlation }) => {
      expect(coverage(share, (normal) => [frameTimes(normal, frames, correlation)])).toBeGreaterThanOrEqual(0.93);
    },
  );

  it('holds it over pooled rounds', () => {
    expect(coverage(0.5, (normal) => [1, 2, 3].map(() => frameTimes(normal, 60, 0.8)))).toBeGreaterThanOrEqual(0.93);
  });

  it.each([20, 30, 60, 200])('seldom puts p95 below hitches that take 8%% of %i frames', (frames) => {
    const normal = normalStream(99);
    const hitching = () => frameTimes(normal, frames, 0).map((ms) => (normal() > 1.405 ? 100 : ms));
    const highs = Array.from({ length: TRIALS }, () => quantileEstimator([hitching()])(0.95).interval[1]);
    expect(highs.filter((high) => high !== null && high < 100).length / TRIALS).toBeLessThan(0.025);
  });

  it('would miss it if correlated frames were taken as independent', () => {
    const apart = (normal) => frameTimes(normal, 600, 0.9).map((ms) => [ms]);
    expect(coverage(0.5, apart)).toBeLessThan(0.6);
  });

  it('is narrow enough to decide a budget when frames are independent', () => {
    const [low, high] = quantileEstimator([frameTimes(normalStream(7), 600, 0)])(0.5).interval;
    expect(high / low).toBeLessThan(1.1);
  });
});

it('is unbounded with fewer frames than the quantile needs, and keeps the value', () => {
  const estimate = quantileEstimator([Array.from({ length: 60 }, (_, frame) => frame + 1)]);
  expect(estimate(0.99)).toEqual({ value: 60, samples: 60, interval: [null, null] });
  expect(estimate(0.95).value).toBe(57);
});

it('is a point for a constant series', () => {
  expect(quantileEstimator([Array(60).fill(4)])(0.95).interval).toEqual([4, 4]);
});

it('always holds its own value', () => {
  const times = fc.array(fc.integer({ min: 0, max: 500 }), { minLength: 20, maxLength: 200 });
  fc.assert(
    fc.property(times, fc.constantFrom(0.5, 0.95), (values, share) => {
      const { value, interval } = quantileEstimator([values])(share);
      return interval[0] <= value && value <= (interval[1] ?? value) && Number.isFinite(interval[1] ?? 0);
    }),
    { seed: 1 },
  );
});
