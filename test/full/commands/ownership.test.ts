import { lstatSync, mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { shadowcheck, write } from '../../support/cli.ts';
import { CONFIG, contentsOf, copyOf, editJson, scenesNamed, TINY, tinyProject } from '../../support/tiny-project.ts';

const RUN = ['run', '--check', 'golden', ...TINY];
const NIGHTLY = ['--out', 'nightly'];

// Both configs have a `quay`, and they are different scenes.
const approved = tinyProject({ quay: '', pier: 'crate.position.x = 1' });
const baselinesOf = (folder) => contentsOf(join(folder, 'baselines'));
const codeOf = async (folder, ...args) => (await shadowcheck(folder, args)).code;

function asReleased() {
  const folder = copyOf(approved);
  for (const scene of ['quay', 'pier'])
    editJson(join(folder, `baselines/software/${scene}/as-authored/baseline.json`), (record) => delete record.owner);
  return folder;
}

beforeAll(async () => {
  write(approved, 'nightly.json', { scenes: { quay: { source: './pier.js' } } });
  await shadowcheck(approved, RUN);
  expect(await codeOf(approved, 'approve')).toBe(0);
  // Another config's picture of another scene is no baseline.
  expect(await codeOf(approved, ...RUN, '--config', 'nightly.json', ...NIGHTLY)).toBe(3);
});

test.each([
  ['that name their config', () => copyOf(approved)],
  ['that name no owner', asReleased],
])('a second config neither replaces nor prunes baselines %s', async (_, copy) => {
  const folder = copy();
  const before = baselinesOf(folder);
  expect(await codeOf(folder, 'approve', '--prune', ...NIGHTLY)).toBe(0);
  expect(baselinesOf(folder)).toMatchObject(before);
  expect(await codeOf(folder, 'approve', '--prune')).toBe(0);
  expect([await codeOf(folder, 'report'), await codeOf(folder, 'report', ...NIGHTLY)]).toEqual([0, 0]);
});

test('a baseline that names no owner is pruned only by name', async () => {
  const folder = asReleased();
  write(folder, CONFIG, { scenes: scenesNamed('quay') });
  editJson(join(folder, 'reports/run.json'), ({ cases, config }) => [cases.pop(), config.cases.pop()]);
  expect((await shadowcheck(folder, ['approve', '--prune'])).output).toMatch(/kept +pier\/as-authored/);
  expect((await shadowcheck(folder, ['approve', '--prune', 'pier'])).output).toMatch(/pruned +pier\/as-authored/);
});

test('a config of the same scenes shares their baselines, from any folder', async () => {
  const folder = copyOf(approved);
  editJson(join(folder, 'reports/run.json'), (run) => {
    Object.assign(run.config, { file: '../strict.json', id: '1' });
    for (const each of run.cases) each.source = `../${each.source}`;
  });
  mkdirSync(join(folder, 'sub'));
  expect(await codeOf(join(folder, 'sub'), 'report', '--out', '../reports', '--baselines', '../baselines')).toBe(0);
});

test.each(['baselines', 'baselines/software', 'baselines/software/quay'])(
  'with %s a link, a refused approval changes nothing, and a sound one keeps the link',
  async (path) => {
    const folder = copyOf(approved);
    const [link, target] = [join(folder, path), join(folder, 'elsewhere')];
    renameSync(link, target);
    symlinkSync(relative(join(link, '..'), target), link, 'dir');
    write(folder, 'baselines/software/quay/as-authored/default.shaded.png', 'the old picture');
    const before = contentsOf(target);
    const picture = 'reports/evidence/pier/as-authored/default.visibility.png';
    const whole = readFileSync(join(folder, picture));
    write(folder, picture, whole.subarray(0, 200));
    expect([await codeOf(folder, 'approve'), contentsOf(target)]).toEqual([2, before]);
    write(folder, picture, whole);
    expect([await codeOf(folder, 'approve'), await codeOf(folder, 'report')]).toEqual([0, 0]);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
  },
);
