import fc from 'fast-check';
import { mean } from 'simple-statistics';
import { expect, it } from 'vitest';
import { sampleAlong } from './sample-plan.ts';

it('gives the exact mean where fragments are in proportion to draws', () => {
  const paths = fc.array(fc.oneof(fc.constant(0), fc.nat(5000)), { minLength: 1, maxLength: 200 });
  fc.assert(
    fc.property(paths, (draws) => {
      const { raster } = sampleAlong(draws);
      const estimate = raster.reduce((total, [frame, weight]) => total + (weight * draws[frame]) / raster.length, 0);
      expect(estimate).toBeCloseTo(mean(draws), 6);
      expect(raster.length).toBeLessThanOrEqual(8);
    }),
    { seed: 1 },
  );
});

it("meets a cache's one heavy frame, and spreads the receivers' frames", () => {
  const { raster, receivers } = sampleAlong(Array.from({ length: 80 }, (_, frame) => (frame === 33 ? 2000 : 5)));
  expect(raster.map(([frame]) => frame)).toContain(33);
  expect(receivers).toEqual([10, 30, 50, 70]);
});
