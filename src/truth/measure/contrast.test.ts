import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differingBy, levelsBetween } from './contrast.ts';

test.each([
  ['grey', [200, 200, 200], [80, 80, 80], 120],
  ['a dim blue in the dark', [0, 0, 25], [0, 0, 0], 25],
  ['the same blue in a bright red pool', [200, 50, 25], [200, 50, 0], 1],
  ['a bright blue in that pool', [200, 50, 160], [200, 50, 0], 70],
])('%s', (_, lit, dark, levels) => {
  expect(levelsBetween(Uint8Array.from(lit), Uint8Array.from(dark), 0)).toBe(levels);
});

test('the quick test of a contrast agrees with its measure', () => {
  const colour = fc.uint8Array({ minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(colour, colour, (a, b) => {
      const levels = levelsBetween(a, b, 0);
      expect([levels === 0 || differingBy(levels)(a, b, 0), differingBy(levels + 1)(a, b, 0)]).toEqual([true, false]);
    }),
  );
});
