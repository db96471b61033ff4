import { expect, test } from 'vitest';
import { Repeats } from './repeats.ts';

const readings = (last, facts = '') => ({ arrays: [Uint32Array.of(7), Float32Array.of(Number.NaN, last)], facts });

test('a sample repeats the first or the latest only if every word and fact does', () => {
  const repeats = new Repeats();
  const longer = { arrays: [Uint32Array.of(7, 0), Float32Array.of(Number.NaN, 1)], facts: '' };
  const walk = [
    [readings(1), false],
    [readings(1), true],
    [readings(2), false],
    [readings(2), true],
    [readings(1), true],
    [readings(1, 'a light has moved'), false],
    [longer, false],
  ];
  expect(walk.map(([taken]) => repeats.isRepeat(taken))).toEqual(walk.map(([, isRepeat]) => isRepeat));
});

test('a sample that would weigh on the memory limit is not kept', () => {
  const [repeats, large] = [new Repeats(), { arrays: [new Uint32Array(2 ** 25), Uint32Array.of(1)], facts: '' }];
  expect([repeats.isRepeat(large), repeats.isRepeat(large)]).toEqual([false, false]);
});
