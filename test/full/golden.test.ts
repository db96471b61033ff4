import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { caseOf, failuresOf, fixture, runScenes, shadowcheck, write } from '../support/cli.ts';

const ARGS = ['--size', '320x180', '--frames', '4', '--check', 'golden,resources,trace'];

/** Pebbles fall where `Math.random` puts them and sway with the clock, so both must be under control. */
const scene = (edit = '') => `import * as THREE from 'three/webgpu';
  import { bench } from ${JSON.stringify(fixture('faults/bench.js'))};
  export default () => {
    const set = bench();
    const pebbles = [1, 2, 3].map((index) => set.put('pebble ' + index, new THREE.SphereGeometry(0.25), [index - 2, 0.25, 2 * Math.random()]));
    ${edit};
    return { ...set, update: () => pebbles[0].position.setY(0.5 + Math.sin(Date.now() + performance.now()) / 4) };
  };`;

const countsOf = ({ numbers }) =>
  Object.entries(numbers).filter(([id]) => id.startsWith('shadow.') && !/\.(cpu|gpu)\b/.test(id));

test('no baseline is inconclusive; approved pixels repeat exactly; one small lost shadow fails', async () => {
  const first = await runScenes({ yard: scene() }, ARGS);
  expect(first.code).toBe(3);
  expect(first.output).toContain('shadowcheck approve');
  const { folder } = first;
  const picturesOf = ({ report }) => {
    const evidence = join(folder, 'reports', report.cases[0].folder);
    const files = readdirSync(evidence).filter((file) => /(shaded|visibility)\.png$/.test(file));
    return files.map((file) => readFileSync(join(evidence, file)));
  };
  const approved = picturesOf(first);
  expect(approved).toHaveLength(2);
  expect((await shadowcheck(folder, ['approve'])).code).toBe(0);

  const second = await shadowcheck(folder, ['run', ...ARGS]);
  expect(second.code).toBe(0);
  expect(picturesOf(second)).toEqual(approved);
  expect(countsOf(second.report.cases[0])).toEqual(countsOf(first.report.cases[0]));

  write(folder, 'yard.js', scene('pebbles[2].castShadow = false'));
  const third = await shadowcheck(folder, ['run', ...ARGS]);
  expect(third.code).toBe(1);
  expect(third.report.cases[0].numbers['golden.diffRatio'].value).toBeLessThan(0.01);
  expect(failuresOf(third.report.cases[0])[0]).toMatchObject({
    kind: 'golden',
    view: 'default',
    picture: expect.stringMatching(/diff\.png$/),
  });
});

test('what goes wrong in a page ends its own case only, with the right verdict and cause', async () => {
  const withRenderer = (edit) => scene(edit).replace('export default ()', 'export default ({ renderer })');
  const sources = {
    good: scene(),
    blank: scene('set.camera.lookAt(0, 100, 0)'),
    webgl: `${scene()}\nnavigator.gpu.requestAdapter = async () => null;`,
    invalid: withRenderer('renderer.backend.device.createBuffer({ size: 4, usage: 0 })'),
    lost: withRenderer('set.scene.onAfterRender = () => renderer.backend.device.destroy()'),
    endless: scene('set.scene.onAfterRender = () => { for (;;); }'),
    pending: 'export default () => new Promise(() => {});',
    throws: 'export default () => {\n  const scene = null;\n  return scene.children;\n};',
    syntax: 'export default () => {\n  return { scene, ;\n};',
    unexported: 'export const build = () => ({});',
    texture: scene("set.paint.map = new THREE.TextureLoader().load('./bricks.png')"),
  };
  const { code, report, output } = await runScenes(sources, [
    '--size',
    '160x90',
    '--frames',
    '1',
    '--check',
    'truth',
    '--timeout',
    '15',
  ]);
  const said = (name) =>
    caseOf(report, name)
      .findings.map(({ message }) => message)
      .join('\n');
  expect(code).toBe(2);
  expect(caseOf(report, 'good').verdict).toBe('pass');
  expect(caseOf(report, 'invalid').verdict).toBe('fail');
  for (const name of ['blank', 'webgl', 'lost', 'endless', 'pending'])
    expect.soft(caseOf(report, name).verdict, name).toBe('inconclusive');
  expect.soft(said('webgl')).toMatch(/WebGL/);
  expect.soft(said('lost')).toMatch(/device was lost/);
  expect.soft(said('endless')).toMatch(/no progress in 15 s/);
  expect.soft(said('throws')).toMatch(/throws\.js:3:\d+: TypeError/);
  expect.soft(said('syntax')).toMatch(/syntax\.js:2:\d+/);
  expect.soft(said('unexported')).toMatch(/no default export \(it exports build\)/);
  expect.soft(said('texture')).toMatch(/bricks\.png/);
  expect(output).not.toMatch(/^\s+at .*:\d+:\d+/m);
});
