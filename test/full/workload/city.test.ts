import { expect, it } from 'vitest';
import { sceneCalling } from '../../support/cli.ts';
import { measure } from './measure.ts';

const MIB = 2 ** 20;
const city = (options) => sceneCalling('workload/stock-city.js', 'buildStockCity', options);

it.each([
  ['one map', undefined, 5000, 8],
  ['Tile', 'tile', 20_000, 20],
])('the city under %s draws every building in every view', async (_, node, draws, mebibytes) => {
  const { values } = await measure(city({ node }), { frames: 1, warmupFrames: 2 });
  expect(values).toMatchObject({
    'shadow.draws.mean': draws,
    'shadow.triangles.mean': 12 * draws,
    'shadow.bytes': mebibytes * MIB,
  });
});

it('the city under CSM takes 6,858 draws a frame over frames 8 to 47, and 32 MiB', async () => {
  const { values } = await measure(city({ node: 'csm' }), { checks: ['resources'], frames: 1, warmupFrames: 2 });
  expect(values['shadow.bytes']).toBe(32 * MIB);
  const { trace } = await measure(city({ node: 'csm' }), { checks: ['trace'], frames: 48, warmupFrames: 1 });
  const draws = trace.details.series['shadow.draws'].values.slice(8);
  expect(Math.round(draws.reduce((a, b) => a + b) / draws.length)).toBe(6858);
});
