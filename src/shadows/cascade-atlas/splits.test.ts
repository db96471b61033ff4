import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cascadeRanges } from './splits.ts';

const settings = { distance: 10_000, cascades: 4, blend: 0.1 };

test('splits lie halfway between uniform and logarithmic', () => {
  const ends = cascadeRanges({ near: 1, far: 10_000 }, settings).map(({ to }) => to);
  const expected = [(2500.75 + 10) / 2, (5000.5 + 100) / 2, (7500.25 + 1000) / 2, 10_000];
  for (const [index, end] of ends.entries()) expect(end).toBeCloseTo(expected[index], 6);
});

test('an orthographic view, whose near plane may be behind it, is split evenly', () => {
  const ranges = cascadeRanges({ near: -20, far: 60, isOrthographicCamera: true }, settings);
  expect(ranges.map(({ to }) => to)).toEqual([0, 20, 40, 60]);
});

test('neighbours overlap by the blend, and nothing fades before the distance', () => {
  const exponent = (min, max) => fc.double({ min, max, noNaN: true }).map((power) => 10 ** power);
  const property = fc.property(exponent(-4, 1), exponent(0.1, 6), exponent(-3, 5), (near, ratio, distance) => {
    const far = near * ratio;
    const ranges = cascadeRanges({ near, far }, { ...settings, distance });
    expect(ranges[0].from).toBe(near);
    expect(ranges[3].fadeFrom).toBeGreaterThanOrEqual(Math.min(distance, far));
    for (const [index, { from }] of ranges.slice(1).entries()) {
      expect(from).toBe(ranges[index].fadeFrom);
      expect(from).toBeLessThan(ranges[index].to);
      expect(from).toBeGreaterThan(ranges[index].from);
    }
  });
  fc.assert(property, { seed: 1 });
});
