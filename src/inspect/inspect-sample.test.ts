import { expect, test } from 'vitest';
import { examined, sampleOf, slab } from '../../test/support/truth-sample.ts';
import { COVERAGES, FIRST, NONE, SHADES, sizeAt } from '../model/evidence/inspection.ts';
import { inspectSample } from './inspect-sample.ts';

async function inspect(description, withPlan = true) {
  const sample = sampleOf(description);
  return inspectSample(sample, await examined(sample), { withPlan, hasFindings: true });
}

/** The picture is 96 cells and 8 m wide. */
const cellAt = (x, z) => Math.floor((z + 4) * 12) * 96 + Math.floor((x + 4) * 12);

test('a pixel tells its receiver, its blocker, its texel and its fault', async () => {
  const { objects, receiver, planes, faultKinds } = await inspect({ rendered: () => 1, object: { drawnAgo: [null] } });
  const [{ blocker, shade, fault, texelMetres, texelPixels }] = planes;
  const [under, beside] = [cellAt(0, 0), cellAt(3, 3)];
  expect([objects[receiver[under] - FIRST], objects[blocker[under] - FIRST], blocker[beside]]).toEqual([
    'ground',
    'slab',
    NONE,
  ]);
  expect([SHADES[shade[under] - 1], faultKinds[fault[under] - 1], fault[beside]]).toEqual(['lit', 'missing', 0]);
  // 16 m over 1024 texels, in a view that is 8 m high.
  expect(sizeAt(texelMetres[under])).toBe(1 / 64);
  expect(sizeAt(texelPixels[under]) / (1080 / 512)).toBeCloseTo(1, 0.7);
});

test('the plan has the frustum on the ground, and knows which casters it misses', async () => {
  const quads = [slab({ half: 0.5 }), slab({ z: 2 }), slab({ z: 6 })];
  const { plan, planes } = await inspect({ quads, map: { half: 2 } });
  const [{ coverage, frustums }] = plan.lights;
  expect(coverage.map((index) => COVERAGES[index])).toEqual(['inside', 'partly outside', 'outside']);
  // A sun at 45° stretches the map along its own direction.
  expect(frustums[0].footprint.map((corner) => corner.map(Math.abs))).toEqual(Array(4).fill([2.828, 2]));
  expect([planes[0].map[cellAt(0, 1.9)], planes[0].map[cellAt(0, 2.1)]]).toEqual([FIRST, NONE]);
  expect((await inspect({ quads }, false)).plan).toBeUndefined();
});
