import { expect, test } from 'vitest';
import { LaterFrames } from './truth-frames.ts';

/** The second of each look, and of those that are due. */
function looksAt({ objects = 10, frames = 60, daylight = (_) => [1] }) {
  const looks = new LaterFrames({ frames, target: { refreshHz: 60 } }, { casters: objects, objects });
  const [all, due] = [[], []];
  for (let frame = looks.next(); frame !== undefined; frame = looks.next()) {
    const seconds = Math.round((frame - frames) / 60);
    looks.noteDaylight(daylight(seconds));
    all.push(seconds);
    if (looks.isDue) due.push(seconds);
  }
  return { all, due };
}

const turningIn = (period) => (seconds) => [Math.cos, Math.sin].map((part) => part((2 * Math.PI * seconds) / period));

test('under steady daylight, a larger scene is followed for less long', () => {
  const dues = [10, 100, 5000].map((objects) => looksAt({ objects }).due);
  expect(dues.map((due) => due.at(-1))).toEqual([240, 60, 30]);
  expect(dues.map(({ length }) => length)).toEqual([2, 2, 2]);
  expect(looksAt({ frames: 1 }).all).toEqual([]);
});

test('a slow day is followed into its night, and a short or a very long one is not followed for ever', () => {
  const endOf = (period) => looksAt({ objects: 200, daylight: turningIn(period) }).all.at(-1);
  expect(endOf(1200)).toBe(720);
  expect(endOf(20)).toBeLessThan(90);
  expect(endOf(86_400)).toBe(30);
});
