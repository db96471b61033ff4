import { expect, test } from 'vitest';
import { ratioOf } from './diagnose.ts';

test.each([
  ['what the light reaches', 640 * 360, 200_000, 200_000],
  ['half of the picture, for a light that reaches little', 640 * 360, 500, 115_200],
  ['3,600 pixels, so that one pixel of pixel art is no fault', 80 * 45, 400, 3600],
])('a fault is a share of %s', (_, pixels, checked, whole) => {
  expect(ratioOf([{ pixels: 1 }, { pixels: 2 }], { checked }, { pixels })).toBe(3 / whole);
});
