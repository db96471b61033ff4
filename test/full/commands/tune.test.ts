import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildApps } from '../../support/apps.ts';
import { caseOf, fixture, project, sceneCalling, shadowcheck, write } from '../../support/cli.ts';
import { serveFolder } from '../../support/serve.ts';

const SMALL = ['--size', '320x180', '--frames', '3', '--check', 'truth,resources'];
const tuningsIn = (folder) =>
  Object.fromEntries(
    JSON.parse(readFileSync(join(folder, 'reports/tune.json'), 'utf8')).scenes.map((each) => [each.scene, each]),
  );

test("the written module makes a separate run pass, with no more error or bytes than the case's own repair", async () => {
  const folder = project({
    'Yard.js': sceneCalling('cases/coarse-huge-frustum.js', 'build', true),
    'repair.js': sceneCalling('cases/coarse-huge-frustum.js', 'build', false),
  });
  const { code, output } = await shadowcheck(folder, ['tune', 'Yard.js', ...SMALL]);
  expect([code, output]).toEqual([0, expect.stringContaining('light.shadow.camera.left = ')]);
  const { changes, before, after, remaining } = tuningsIn(folder).Yard;
  expect(changes).toContainEqual(
    expect.objectContaining({ target: 'sun', property: 'shadow.camera.left', from: -150 }),
  );
  expect([remaining, after['truth.errorRatio'].value < before['truth.errorRatio'].value / 10]).toEqual([[], true]);

  write(
    folder,
    'tuned.js',
    `import build from './Yard.js';
    import applyShadowSettings from './reports/tune/Yard.js';
    export default (context) => {
      const built = build(context);
      applyShadowSettings({ ...context, ...built });
      return built;
    };`,
  );
  const run = await shadowcheck(folder, ['run', 'tuned.js', 'repair.js', ...SMALL]);
  expect(run.code).toBe(0);
  for (const metric of ['truth.errorRatio', 'shadow.bytes']) {
    const [tuned, repair] = ['tuned', 'repair'].map((scene) => caseOf(run.report, scene).numbers[metric].value);
    expect(tuned, metric).toBeLessThanOrEqual(repair);
  }
  expect(existsSync(join(folder, 'reports/tune/Yard.js'))).toBe(true);
});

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
  expect([code, output]).toEqual([1, expect.stringContaining('No setting is enough')]);
  expect(tuningsIn(folder).world.topologies).toContainEqual(
    expect.objectContaining({
      topology: 'clipmap',
      verdict: 'pass',
      code: expect.stringContaining('new ClipmapShadowNode(sun'),
    }),
  );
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
