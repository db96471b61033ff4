import { expect, test } from 'vitest';
import { examine, isInSquare, slab } from '../../../test/support/truth-sample.ts';

/** The ground is taken for a wall, from which a small part of the same object stands out. */
const OWN = { quads: [slab({ half: 0.45 })], draw: { object: 0 }, up: [0, 0, 1], rendered: () => 1 };

test("a thing's small shadow on its own side may be wholly absent", async () =>
  expect((await examine(OWN)).faults).toEqual([]));

test.each([
  ['that is large', { quads: [slab()] }],
  ['that is cut in half', { rendered: (point) => Number(!isInSquare(point, 0, 0.45) || point[2] > -0.1) }],
  ['on level ground', { up: [0, 1, 0] }],
  ['of another thing', { draw: { object: 1 } }],
])('but not one %s', async (_, change) => expect((await examine({ ...OWN, ...change })).faults).not.toEqual([]));
