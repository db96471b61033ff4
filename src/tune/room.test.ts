import { expect, test } from 'vitest';
import { roomUnder } from './room.ts';

const NUMBERS = { 'shadow.bytes': { value: 8 }, 'frame.bytes': { value: 30 }, 'shadow.fragments': { value: 1000 } };

test.each([
  ['shadow.bytes', 20, 20],
  ['frame.bytes', 40, 18],
  ['shadow.fragments', 500, 4],
  ['shadow.depthBytes', 1, Number.POSITIVE_INFINITY],
  ['shadow.draws.mean', 1, Number.POSITIVE_INFINITY],
])('a limit on %s of %d leaves the maps %d bytes', (metric, limit, mostBytes) => {
  expect(roomUnder([{ metric, limit }], NUMBERS)).toEqual({ mostBytes, mostSide: Number.POSITIVE_INFINITY });
});
