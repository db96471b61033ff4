import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../../test/support/cli.ts';
import { casesOfShards } from '../../model/evidence/manifest.ts';
import { planRun } from './plan-run.ts';

const scenes = {
  quay: { source: 'quay.glb' },
  city: { source: 'city.js', topologies: ['far', 'tile'], checks: ['trace'] },
  yard: { source: 'yard.js' },
  app: { source: 'http://127.0.0.1:5173/' },
};
const config = join(project({ 'c.json': { scenes, topologies: { far: { kind: 'csm', filter: 'basic' } } } }), 'c.json');
const plan = (options, command = 'run') => planRun(command, { config, ...options });
const ids = async (...args) => (await plan(...args)).cases.map(({ plan }) => plan.id);

test('a model runs as single, and a module or an app as authored', async () => {
  expect(await ids({})).toEqual(['quay/single', 'city/far', 'city/tile', 'yard/as-authored', 'app/as-authored']);
});

test('a scene given by path has every check but golden, and never takes the name of another', async () => {
  const { cases } = await plan({ scenes: ['yard', 'a/pier.GLB', 'b/yard.js', 'a/x.js', 'b/x.js', 'a/x.js'] });
  expect(cases.map(({ plan }) => [plan.scene, plan.checks.includes('golden')])).toEqual([
    ['yard', true],
    ['pier', false],
    ['b/yard.js', false],
    ['a/x.js', false],
    ['b/x.js', false],
  ]);
});

test('only several revisions change the ids, and none those of an app', async () => {
  expect(await ids({ scenes: ['yard'], three: ['r188'] })).toEqual(['yard/as-authored']);
  expect(await ids({ scenes: ['yard', 'app'], three: ['185', '188'] })).toEqual([
    'yard/as-authored@r185',
    'yard/as-authored@r188',
    'app/as-authored',
  ]);
});

test("compare tries every kind with the scene's own filter, unless the scene names rivals", async () => {
  expect(await ids({ scenes: ['city'] }, 'compare')).toEqual(['city/far', 'city/tile']);
  const one = join(
    project({
      'c.json': {
        scenes: { a: { source: 'a.js', topologies: ['far'] } },
        topologies: { far: { kind: 'csm', filter: 'basic' } },
      },
    }),
    'c.json',
  );
  const { cases } = await plan({ config: one }, 'compare');
  expect(cases.map(({ plan }) => plan.topology)).toEqual([
    'far',
    'single',
    'follow',
    'sun',
    'tile',
    'clipmap',
    'cascade-atlas',
  ]);
  expect(new Set(cases.map(({ plan }) => plan.topologyPlan.filter))).toEqual(new Set(['basic']));
});

test('shards share the cases evenly, each case once', async () => {
  const shards = await Promise.all(['1/3', '2/3', '3/3'].map(async (shard) => casesOfShards(await plan({ shard }))));
  expect(shards.map((cases) => cases.length)).toEqual([2, 2, 1]);
  expect(
    shards
      .flat()
      .map(({ plan }) => plan.id)
      .sort(),
  ).toEqual((await ids({})).sort());
});

test.each([
  [{ scenes: ['qauy'] }, 'Did you mean "quay"?'],
  [{ scenes: ['yard'], topology: ['clipmpa'] }, 'Did you mean "clipmap"?'],
  [{ scenes: ['yard'], topology: ['custom'] }, 'needs a module'],
  [{ check: ['shimer'] }, 'Did you mean "shimmer"?'],
  [{ adapter: 'gpu' }, 'software, hardware'],
  [{ size: '640' }, 'write it as WxH'],
  [{ size: '100000x100' }, 'the limit is 8,192'],
  [{ frames: 0 }, 'at least 1'],
  [{ frames: Number.NaN }, 'must be a number'],
  [{ shard: '4/3' }, 'i from 1 to n'],
  [{ three: ['199'] }, 'three-r199@npm:three@0.199'],
  [{ three: ['149'] }, 'from 150 on'],
  [{ renderer: ['webgl2'] }, 'webgl'],
  [
    { renderer: ['webgl'], topology: ['clipmap'] },
    'clipmap needs WebGPURenderer and three r185 or later, not WebGLRenderer',
  ],
  [{ three: ['176'], topology: ['cascade-atlas'] }, 'r185 or later, not r176'],
])('%j is refused', async (options, message) => {
  await expect(plan(options)).rejects.toThrow(message);
});

test('too many cases are refused', async () => {
  const many = Object.fromEntries(Array.from({ length: 5001 }, (_, index) => [`s${index}`, { source: 'a.js' }]));
  await expect(plan({ config: join(project({ 'c.json': { scenes: many } }), 'c.json') })).rejects.toThrow(
    'the limit is 5000',
  );
});

test('compare gives a cache the rivals that it must beat', async () => {
  const folder = project({ 'c.json': { scenes: { a: { source: 'a.js', topologies: ['clipmap', 'csm'] } } } });
  const { cases } = await plan({ config: join(folder, 'c.json') }, 'compare');
  expect(cases.map(({ plan }) => plan.topology)).toEqual(['clipmap', 'csm', 'single', 'tile']);
});
