import { expect, it } from 'vitest';
import { coveredMs } from './spans.ts';

it('counts overlapping passes once and idle time not at all, in whatever order they were begun', () => {
  const main = [10, 14];
  const shadows = [
    [0, 2],
    [1, 3],
    [1.5, 2.5],
  ];
  expect(coveredMs([main, ...shadows])).toBe(7);
  expect(coveredMs([])).toBe(0);
});
