import { describe, expect, it } from 'vitest';
import { frameTimes, normalStream, SPREAD, USUAL_MS } from '../../../test/support/frame-times.ts';
import { estimateMean } from './mean.ts';

const TRIALS = 400;
const TRUE_MEAN = USUAL_MS * Math.exp(SPREAD ** 2 / 2);

function coverage(truth, runsOf) {
  const normal = normalStream(12345);
  const intervals = Array.from({ length: TRIALS }, () => estimateMean(runsOf(normal)).interval);
  return intervals.filter(([low, high]) => low <= truth && truth <= high).length / TRIALS;
}

describe('the 95% interval, by simulation', () => {
  it.each([0, 0.5, 0.9].flatMap((correlation) => [60, 600].map((frames) => ({ frames, correlation }))))(
    'holds the true mean of $frames frames at correlation $correlation',
    ({ frames, correlation }) => {
      expect(coverage(TRUE_MEAN, (normal) => [frameTimes(normal, frames, correlation)])).toBeGreaterThanOrEqual(0.93);
    },
  );

  it('holds it when one frame in forty hitches', () => {
    const hitching = (normal) => frameTimes(normal, 60, 0.5).map((ms) => ms + (normal() > 1.96 ? 80 : 0));
    expect(coverage(TRUE_MEAN + 2, (normal) => [1, 2, 3].map(() => hitching(normal)))).toBeGreaterThanOrEqual(0.93);
  });

  it('is narrow enough to rank by when frames are independent', () => {
    const [low, high] = estimateMean([frameTimes(normalStream(7), 600, 0)]).interval;
    expect(high / low).toBeLessThan(1.1);
  });
});

it('stays among the frames that were seen when one round is slow', () => {
  expect(estimateMean([12, 12, 20].map((ms) => Array(60).fill(ms))).interval).toEqual([12, 20]);
});

it('is unbounded for a few frames, and a point for a constant series', () => {
  expect(estimateMean([[1, 2, 6]])).toEqual({ value: 3, samples: 3, interval: [null, null] });
  expect(estimateMean([Array(60).fill(4)]).interval).toEqual([4, 4]);
});
