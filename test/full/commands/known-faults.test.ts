import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { failuresOf, shadowcheck, write } from '../../support/cli.ts';
import { read, tinyProject, tinyScene } from '../../support/tiny-project.ts';

const FLAGS = ['--size', '240x135', '--frames', '1', '--check', 'truth,resources'];
/** The crate has no name, and an unsound mesh is on a layer that the sun does not see. */
const scene = ({ x = 0, isCrateSound = false, isPostSound = true }) =>
  tinyScene(`
    crate.name = '';
    crate.position.x = ${x};
    const post = new THREE.Mesh(new THREE.BoxGeometry(0.5, 1.5, 0.5).translate(-1, 0.75, 2.5), paint);
    scene.add(Object.assign(post, { name: 'post', castShadow: true }));
    for (const [mesh, isSound] of [[crate, ${isCrateSound}], [post, ${isPostSound}]])
      if (!isSound) mesh.layers.set(1), camera.layers.enable(1), sun.shadow.camera.layers.enable(2)`);

test('a team adopts its faults, and sees what each change adds or fixes', async () => {
  const budgets = [{ label: 'Gated', metric: 'shadow.bytes', max: '64 MiB', why: 'a phone' }];
  const folder = tinyProject({ quay: '' }, { budgets });
  const run = (name, state) => {
    write(folder, 'quay.js', scene(state));
    return shadowcheck(folder, ['run', ...FLAGS]).finally(() =>
      cpSync(join(folder, 'reports'), join(folder, 'runs', name), { recursive: true }),
    );
  };
  const cli = (...args) => shadowcheck(folder, args);

  const first = await run('first', {});
  expect([first.code, first.output]).toEqual([1, expect.stringContaining('approve --run')]);
  expect((await cli(...first.report.knownFaultsCommand.split(' ').slice(4))).code).toBe(0);
  expect(read(folder, 'baselines/known-faults/quay/as-authored.json')).toMatch(
    /^ {4}\{"rule":"truth\/missing".*"size":[\d.]+,"unit":"ratio"\}$/m,
  );

  const moved = await run('moved', { x: 0.3 });
  expect([moved.code, moved.output]).toEqual([0, expect.stringContaining('1 known fault')]);
  for (const file of ['summary.md', 'junit.xml', 'index.html'])
    expect(read(folder, 'reports', file)).toContain('1 known fault');
  expect((await cli('audit')).output).toMatch(
    /known fault truth\/missing.*Measured|Measured.*known fault truth\/missing/,
  );

  const added = await run('added', { isPostSound: false });
  expect([added.code, failuresOf(added.report.cases[0])]).toMatchObject([1, [{ object: 'post' }]]);
  const against = await cli('report', '--against', 'runs/moved', 'runs/first');
  const { changes, trends } = against.report.against;
  expect([against.code, changes]).toMatchObject([
    1,
    [{ newFaults: [{ object: 'post' }], fixedFaults: [], worseFaults: [] }],
  ]);
  expect(read(folder, 'reports/summary.md')).toMatch(/^## .*\n\n\*\*Faults since the earlier run: 1 new\.\*\*/);
  expect(existsSync(join(folder, 'reports', changes[0].from.folder, changes[0].pixels[0].file))).toBe(true);
  expect(trends.find(({ metric }) => metric === 'shadow.bytes').values).toEqual(
    Array(3).fill(added.report.cases[0].numbers['shadow.bytes'].value),
  );
  expect(await cli('report', 'runs/added', '--against', 'reports')).toMatchObject({
    code: 2,
    output: expect.stringContaining('--out'),
  });

  const mended = await run('mended', { isCrateSound: true });
  expect([mended.code, mended.output]).toEqual([
    0,
    expect.stringMatching(/fixed truth\/missing.*--known-faults --prune/s),
  ]);
  expect((await cli('report', '--against', 'runs/first')).output).toContain('1 fixed');
  await cli('approve', '--known-faults', '--prune');
  expect((await cli('report', 'runs/first')).code).toBe(1);
});
