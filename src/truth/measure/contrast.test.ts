import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differingBy, levelsBetween } from './contrast.ts';

test.each([
  ['grey', [200, 200, 200], [80, 80, 80], 120],
  ['a dim blue in the dark', [0, 0, 25], [0, 0, 0], 13],
  ['the same blue in a bright red pool', [200, 50, 25], [200, 50, 0], 0],
  ['a bright blue in that pool', [200, 50, 160], [200, 50, 0], 35],
  ['a little more red', [170, 27, 60], [159, 27, 60], 5],
])('%s', (_, lit, dark, levels) => {
  expect(levelsBetween(Uint8Array.from(lit), Uint8Array.from(dark), 0)).toBe(levels);
});

test('the quick test of a contrast misses no difference that its measure finds', () => {
  const colour = fc.uint8Array({ minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(colour, colour, (a, b) => {
      const levels = levelsBetween(a, b, 0);
      const [grey, other] = [a, b].map((own) => Uint8Array.of(own[0], own[0], own[0]));
      const ofGrey = Math.abs(a[0] - b[0]);
      expect([levels < 6 || differingBy(1)(a, b, 0), differingBy(ofGrey + 1)(grey, other, 0)]).toEqual([true, false]);
      expect(ofGrey === 0 || differingBy(ofGrey)(grey, other, 0)).toBe(true);
    }),
  );
});
