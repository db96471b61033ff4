import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configId } from '../src/run/plan/owner.ts';
import { ROOT, shadowcheck, write } from './support/cli.ts';
import { CONFIG, copyOf, editJson, rulesOf, scenesNamed } from './support/tiny-project.ts';

/** A passing run, as if it had been captured in an environment that this machine lacks. */
function capturedIn(edit) {
  const folder = copyOf(join(ROOT, 'test/formats/v1'));
  editJson(join(folder, 'reports/evidence/yard/clipmap/evidence.json'), ({ evidence }) => edit(evidence.environment));
  return folder;
}

test('a newer three than those tested gets a warning', async () => {
  const { code, report } = await shadowcheck(
    capturedIn((environment) => Object.assign(environment, { three: '199dev' })),
    ['report'],
  );
  expect([code, rulesOf(report)]).toEqual([0, ['run/untested-three']]);
});

test("a remote browser's GPU gets baselines of its own, and the hardware budgets", async () => {
  const folder = capturedIn(({ adapter }) => Object.assign(adapter, { type: 'hardware', description: 'phone' }));
  expect((await shadowcheck(folder, ['report'])).code).toBe(3);
  await shadowcheck(folder, ['approve']);
  expect(existsSync(join(folder, 'baselines/hardware/phone/yard'))).toBe(true);
  expect((await shadowcheck(folder, ['report'])).code).toBe(0);

  const budgets = [{ label: 'Gated', metric: 'shadow.bytes', max: '1 MiB', adapter: 'hardware' }];
  write(folder, CONFIG, { scenes: scenesNamed('yard'), budgets });
  const { code, output } = await shadowcheck(folder, ['report'], {
    GITHUB_STEP_SUMMARY: join(folder, 'absent/step.md'),
  });
  expect([code, output]).toEqual([1, expect.stringContaining('summary could not be written')]);
});

test('report keeps evidence that lacks a file, so that restoring the file repairs it', async () => {
  const folder = copyOf(join(ROOT, 'test/formats/v1'));
  const picture = join(folder, 'reports/evidence/yard/clipmap/shadow-map-1.png');
  renameSync(picture, join(folder, 'aside.png'));
  expect((await shadowcheck(folder, ['report'])).code).toBe(3);
  renameSync(join(folder, 'aside.png'), picture);
  expect((await shadowcheck(folder, ['report'])).code).toBe(0);
});

test('--prune on an old run keeps a case that the config has gained since', async () => {
  const folder = copyOf(join(ROOT, 'test/formats/v1'));
  const owner = { config: { id: configId(CONFIG), file: CONFIG }, source: 'scene.js' };
  const record = { schemaVersion: 1, owner, topology: 'as-authored', measurements: {} };
  const scenes = ['added', 'removed'];
  const fileOf = (scene) => `baselines/software/${scene}/as-authored/baseline.json`;
  for (const scene of scenes) write(folder, fileOf(scene), { ...record, scene });
  write(folder, CONFIG, { scenes: scenesNamed('yard', 'added') });
  await shadowcheck(folder, ['approve', '--prune']);
  expect(scenes.filter((scene) => existsSync(join(folder, fileOf(scene))))).toEqual(['added']);
});

test('audit does not take a folder of runs for one in which nothing was captured', async () => {
  const folder = copyOf(join(ROOT, 'test/formats/v1'));
  write(folder, CONFIG, { scenes: scenesNamed('yard') });
  expect((await shadowcheck(folder, ['audit', '--out', '.'])).code).toBe(2);
});
