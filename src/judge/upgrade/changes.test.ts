import { expect, test } from 'vitest';
import { catalogOf } from '../catalog.ts';
import { changesBetween } from './changes.ts';

const catalog = catalogOf([
  { id: 'trace', rules: {}, metrics: { bytes: { unit: 'bytes' }, cpu: { unit: 'ms', timed: true } } },
]);
const fault = (rule) => ({ rule, kind: 'acne', verdict: 'fail' });
const side = (more) => ({ verdict: 'fail', checks: [], findings: [], numbers: {}, ...more });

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
});

test('a time has changed only beyond its noise', () => {
  const at = (bytes, cpu) =>
    side({ numbers: { bytes: { value: bytes }, cpu: { value: cpu, interval: [cpu - 1, cpu + 1] } } });
  const changed = (to) => changesBetween(at(8, 5), to, catalog).numbers.map(({ metric }) => metric);
  expect([changed(at(4, 6)), changed(at(8, 9))]).toEqual([['bytes'], ['cpu']]);
});
