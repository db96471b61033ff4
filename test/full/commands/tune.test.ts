import { expect, test } from 'vitest';
import { buildApps } from '../../support/apps.ts';
import { fixture, project, sceneCalling, shadowcheck } from '../../support/cli.ts';
import { serveFolder } from '../../support/serve.ts';
import { SMALL, tuningsIn } from '../../support/tuning.ts';

test('where one map cannot be wide and fine, it says so and tries topologies', async () => {
  const world = `import * as THREE from 'three/webgpu';
    import { bench } from ${JSON.stringify(fixture('faults/bench.js'))};
    export default () => {
      const set = bench();
      for (const at of [-1000, 1000]) set.put('far crate', set.crate.clone(), [at, 0.6, at]);
      Object.assign(set.shadow.camera, { left: -1500, right: 1500, top: 1500, bottom: -1500, near: -2000, far: 2000 });
      return set;
    };`;
  const folder = project({ 'world.js': world });
  const { code, output } = await shadowcheck(folder, ['tune', 'world.js', ...SMALL]);
  expect([code, output]).toEqual([1, expect.stringContaining('needs another topology')]);
  expect(tuningsIn(folder).world.choices).toContainEqual(
    expect.objectContaining({
      verdict: 'pass',
      picture: expect.stringMatching(/\.png$/),
      code: expect.stringContaining('sun'),
    }),
  );
});

test('a trial takes effect on what three has cached, and on cascades whose maps the walk had skipped', async () => {
  const scenes = { 'cut-out.js': 'parity-opacity-cutout', 'cascades.js': 'seam-csm-splits' };
  const folder = project(
    Object.fromEntries(
      Object.entries(scenes).map(([file, name]) => [file, sceneCalling(`cases/${name}.js`, 'build', true)]),
    ),
  );
  const { code, output } = await shadowcheck(folder, ['tune', ...Object.keys(scenes), ...SMALL, '--frames', '8']);
  expect([code, output]).toEqual([0, expect.stringMatching(/maskShadowNode = .*customSplitsCallback = /s)]);
});

test('a minified app is tuned by its URL, and takes topologies on its own sun', async () => {
  const url = await serveFolder(await buildApps(['wrapped']));
  const folder = project();
  const app = `${url}wrapped/?case=acne-double-sided`;
  expect((await shadowcheck(folder, ['tune', app, ...SMALL])).code).toBe(0);
  expect(Object.values(tuningsIn(folder))[0].changes).toContainEqual(
    expect.objectContaining({ property: 'shadow.normalBias' }),
  );

  const { report } = await shadowcheck(folder, [
    'compare',
    app,
    '--topology',
    'as-authored,csm,clipmap',
    '--size',
    '320x180',
    '--frames',
    '3',
    '--check',
    'truth,trace',
  ]);
  expect(report.cases.map(({ verdict }) => verdict)).toEqual(['fail', 'pass', 'pass']);
  expect(report.comparisons[0]).toMatchObject({
    recommended: 'csm',
    code: expect.stringContaining('new CSMShadowNode(sun'),
  });
});
