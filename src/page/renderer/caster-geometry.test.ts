import fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchesOf, placeRanges, pointsOf } from './caster-geometry.ts';

const upTo = (max) => fc.integer({ min: 0, max });
const ranges = fc.array(
  fc.record({ firstVertex: upTo(5), vertexCount: upTo(30), firstInstance: upTo(5), instanceCount: upTo(9) }),
);

/** Each point's number, with the vertex and the instance that are run for it. */
const pointsIn = (placed) =>
  placed.flatMap(({ firstPoint, firstVertex, vertexCount, firstInstance, instanceCount }) =>
    Array.from({ length: vertexCount * instanceCount }, (_, at) => [
      firstPoint + at,
      firstVertex + (at % vertexCount),
      firstInstance + Math.floor(at / vertexCount),
    ]),
  );

test('batches hold every point once, in order, and none holds too many', () => {
  fc.assert(
    fc.property(ranges, fc.integer({ min: 1, max: 70 }), (draws, most) => {
      const placed = placeRanges(draws.map((draw) => ({ ...draw, corners: [] })));
      const batches = batchesOf(placed, most);
      expect(pointsIn(batches.flat())).toEqual(pointsIn(placed));
      expect(batches.filter((batch) => pointsOf(batch) === 0 || pointsOf(batch) > most)).toEqual([]);
    }),
  );
});

test('half a million trees can be traced, and ten times as many are refused by their number', () => {
  const forest = (instanceCount) => [{ vertexCount: 12, instanceCount, corners: new Uint32Array(60) }];
  expect(placeRanges(forest(500_000))).toHaveLength(1);
  expect(() => placeRanges(forest(5_000_000))).toThrow('60000000 vertices');
});
