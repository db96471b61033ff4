import fc from 'fast-check';
import { expect, it } from 'vitest';
import { contains } from '../core/rect.ts';
import { MAX_PRISMS, mergePrisms } from './region.ts';

const metres = (min, max) => fc.integer({ min, max });
const silhouette = fc
  .tuple(metres(-200, 200), metres(-200, 200), metres(0, 20), metres(0, 20), metres(-50, 50))
  .map(([x0, y0, width, height, near]) => ({ x0, y0, x1: x0 + width, y1: y0 + height, near }));

it('holds every silhouette in a bounded number of prisms', () => {
  fc.assert(
    fc.property(fc.array(silhouette, { maxLength: 80, size: 'max' }), (silhouettes) => {
      const prisms = mergePrisms(silhouettes);
      expect(prisms.length).toBeLessThanOrEqual(MAX_PRISMS);
      for (const each of silhouettes)
        expect(prisms.some((prism) => contains(prism, each) && prism.near <= each.near)).toBe(true);
    }),
  );
});

it('joins a body to its last pose, and keeps a distant one apart', () => {
  const at = (x0) => ({ x0, y0: 0, x1: x0 + 2, y1: 2, near: 0 });
  expect(mergePrisms([at(0), at(30), at(1)])).toEqual([{ ...at(0), x1: 3 }, at(30)]);
});
