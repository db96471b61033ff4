import { expect, test } from 'vitest';
import { catalogOf } from '../catalog.ts';
import { changesBetween } from './changes.ts';

const catalog = catalogOf([
  { id: 'trace', rules: {}, metrics: { bytes: { unit: 'bytes' }, cpu: { unit: 'ms', timed: true } } },
]);
const fault = (rule) => ({ rule, kind: 'acne', verdict: 'fail' });
const side = (more) => ({
  verdict: 'fail',
  checks: [{ id: 'truth', verdict: 'fail' }],
  findings: [],
  numbers: {},
  ...more,
});

test('faults are new or fixed only where both sides looked', () => {
  const before = side({ findings: [fault('truth/acne'), fault('truth/seam')] });
  const after = side({ findings: [fault('truth/seam'), fault('truth/stale')] });
  expect(changesBetween(before, after, catalog)).toMatchObject({
    newFaults: [fault('truth/stale')],
    fixedFaults: [fault('truth/acne')],
  });
  expect(
    changesBetween(before, side({ checks: [{ id: 'truth', verdict: 'inconclusive' }] }), catalog).fixedFaults,
  ).toEqual([]);
  expect(changesBetween(before, side({ checks: [] }), catalog).fixedFaults).toEqual([]);
});

test('a time has changed only beyond its noise', () => {
  const at = (bytes, cpu) =>
    side({ numbers: { bytes: { value: bytes }, cpu: { value: cpu, interval: [cpu - 1, cpu + 1] } } });
  const changed = (to) => changesBetween(at(8, 5), to, catalog).numbers.map(({ metric }) => metric);
  expect([changed(at(4, 6)), changed(at(8, 9))]).toEqual([['bytes'], ['cpu']]);
});

test('a fault is worse or better only if its size has clearly changed, wherever its object has moved', () => {
  const sized = (sizes) =>
    side({
      faults: Object.entries(sizes).map(([object, value]) => ({
        ...fault('truth/acne'),
        object,
        size: { value, unit: 'ratio' },
      })),
    });
  const before = sized({ wall: 0.1, roof: 0.1, 'Mesh at (0, 0, 0)': 0.1 });
  expect(changesBetween(before, sized({ wall: 0.2, roof: 0.05, 'Mesh at (4, 0, 0)': 0.11 }), catalog)).toMatchObject({
    newFaults: [],
    fixedFaults: [],
    worseFaults: [{ object: 'wall', size: { was: 0.1, value: 0.2 } }],
    betterFaults: [{ object: 'roof' }],
  });
});

test('a speck is neither new nor fixed for failing beside a large fault, but is when it grows', () => {
  const sized = (object, value, verdict) => ({
    ...fault('truth/acne'),
    object,
    verdict,
    size: { value, unit: 'ratio' },
  });
  const before = side({ faults: [sized('trunks', 0.001, 'pass'), sized('fox', 0.001, 'pass')] });
  const after = side({ faults: [sized('trunks', 0.001, 'fail'), sized('fox', 0.1, 'fail')] });
  expect(changesBetween(before, after, catalog)).toMatchObject({ newFaults: [{ object: 'fox' }], worseFaults: [] });
  expect(changesBetween(after, before, catalog)).toMatchObject({ fixedFaults: [{ object: 'fox' }], betterFaults: [] });
});
