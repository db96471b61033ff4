import { expect, test } from 'vitest';
import { examined, isInSquare, sampleOf } from '../../../test/support/truth-sample.ts';

const SIZE = 96;

/** A catcher that takes 30% from a backdrop of this level. Where `isUnlit`, an unlit surface lies in its plane. */
async function errorOver(backdrop, { isUnlit = () => false, ...description }) {
  const sample = sampleOf({ receiver: { isCatcher: true }, levels: [187, 131], ...description });
  sample.receivers.push({ ...sample.receivers[0], isCatcher: false, declines: 'material', isLitBy: [false] });
  const [[words], data] = [sample.surface.layers, new Uint8Array(SIZE * SIZE * 4)];
  for (let pixel = 0; pixel < SIZE * SIZE; pixel++) {
    data.fill((backdrop * sample.colours.shaded[pixel * 3]) / 187, pixel * 4, pixel * 4 + 4);
    if (!isUnlit(pixel % SIZE, Math.floor(pixel / SIZE))) continue;
    words[pixel * 4 + 1]++;
    words[pixel * 4 + 3] = 0;
  }
  const { lights } = await examined({ ...sample, picture: { width: SIZE, height: SIZE, data } });
  return lights[0].errors.flatMap(({ pixels }) => pixels).length;
}

test('half of a shadow is missed on a white page, and not on a nearly black one', async () => {
  const rendered = (point) => Number(!isInSquare(point) || point[2] > 0);
  expect(await errorOver(255, { rendered })).toBeGreaterThan(100);
  expect(await errorOver(10, { rendered })).toBe(0);
});

test("a grid's lines are no edge of a catcher, and an unlit floor around it is", async () => {
  expect(await errorOver(255, { isUnlit: (x, y) => x % 8 === 4 || y % 8 === 4 })).toBeLessThan(20);
  expect(await errorOver(255, { isUnlit: (x) => x > SIZE / 2 })).toBeGreaterThan(100);
});
