import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FAULTS } from '../../fixtures/faults/index.js';
import { caseOf, failuresOf, fixture, runScenes, sceneCalling } from '../support/cli.ts';

// Each scene runs under the one check that decides it. Those of `truth` are in truth.test.ts.
const REPORTED = readdirSync(fixture('cases')).map((file) => file.replace('.js', ''));
const OWN = Object.keys(FAULTS).filter((name) => /^(shimmer|leak)/.test(name));
const kindOf = (name) => name.split('-')[0];
const checkOf = (name) => ({ shimmer: 'shimmer', leak: 'lifecycle' })[kindOf(name)];

const sceneOf = (name, faulty) =>
  OWN.includes(name)
    ? sceneCalling('faults/index.js', 'buildFault', name, faulty)
    : sceneCalling(`cases/${name}.js`, 'build', faulty);

test.each(['shimmer', 'lifecycle'])('%s fails each fault with its kind, and passes each repair', async (check) => {
  const names = [...REPORTED, ...OWN].filter((name) => checkOf(name) === check);
  const sources = names.flatMap((name) => [
    [name, sceneOf(name, true)],
    [`${name}-repaired`, sceneOf(name, false)],
  ]);
  const { code, report } = await runScenes(Object.fromEntries(sources), [
    '--check',
    check,
    '--size',
    '320x180',
    '--frames',
    '6',
  ]);
  expect(code).toBe(1);
  for (const name of names) {
    expect.soft([...new Set(failuresOf(caseOf(report, name)).map(({ kind }) => kind))], name).toEqual([kindOf(name)]);
    expect.soft(caseOf(report, `${name}-repaired`).verdict, name).toMatch(/pass|warn/);
  }
  if (check === 'lifecycle') expect(failuresOf(caseOf(report, 'leak-rebuilt-geometry'))[0].object).toBe('ball');
  if (check === 'shimmer')
    expect(caseOf(report, 'shimmer-follow-camera-repaired').numbers['shimmer.ratio'].value).toBeLessThan(0.0001);
});

test('shimmer has no noise floor, and what moves on purpose is no shimmer', async () => {
  const awkward = (name) => sceneCalling('faults/awkward.js', 'buildAwkward', name);
  const sources = {
    fixed: awkward('post-processed'),
    cascades: sceneOf('seam-csm-splits', false),
    turning: awkward('turning-with-every-frame'),
  };
  const moving = { torch: awkward('torch-on-the-camera'), day: awkward('sun-that-creeps') };
  const { code, report } = await runScenes({ ...sources, ...moving }, ['--check', 'shimmer', '--size', '320x180']);
  expect(code).toBe(0);
  for (const name of Object.keys(sources))
    expect.soft(caseOf(report, name).numbers['shimmer.ratio'].value, name).toBe(0);
  expect(caseOf(report, 'fixed').numbers['shimmer.roundingRatio'].value).toBe(0);
});

test('a sun that turns as it follows a player is measured, and a light that cannot be is named', async () => {
  const turning = (faulty) => sceneCalling('cases/shimmer-in-wind.js', 'build', faulty, 0.02);
  const torch = sceneCalling('faults/awkward.js', 'buildAwkward', 'torch-on-the-camera');
  const sources = { unsnapped: turning(true), snapped: turning(false), torch };
  const { report, output } = await runScenes(sources, ['--check', 'shimmer', '--size', '256x144']);
  expect(failuresOf(caseOf(report, 'unsnapped'))).toMatchObject([{ hint: expect.stringContaining('Snap its centre') }]);
  expect(caseOf(report, 'snapped').numbers['shimmer.ratio'].value).toBeLessThan(0.0001);
  expect(caseOf(report, 'torch').numbers['shimmer.ratio']).toBeUndefined();
  expect(output).toContain('Shimmer was not measured for spot light');
});
