import { expect, test } from 'vitest';
import { caseOf, project, shadowcheck } from '../../support/cli.ts';
import { TINY, tinyProject } from '../../support/tiny-project.ts';

test('a scene that outgrows its memory is stopped, and the next still runs', async () => {
  // It stops allocating at 2 GiB, so that a guard which fails cannot take the machine down.
  const hoard = 'const kept = []; while (true) if (kept.length < 64) kept.push(new Uint8Array(2 ** 25).fill(1))';
  const folder = tinyProject({ hoard, sound: '' });
  const { code, report } = await shadowcheck(folder, ['run', '--check', 'resources', '--max-memory', '0.75', ...TINY]);
  expect(caseOf(report, 'hoard').findings.map(({ message }) => message)).toEqual([
    'The scene took more than 768 MiB of memory, which is the limit.',
  ]);
  expect([code, caseOf(report, 'sound').verdict]).toEqual([2, 'pass']);
});

// Each stops at about 2 GiB, so that a guard which fails cannot take the machine down.
const STRANDS_MAPS = `sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.bias = -0.004;
  let [light, made] = [sun, 0];
  return { scene, camera, update({ frame }) {
    if (frame % 2 === 0 || made++ > 80) return;
    scene.remove(light).add((light = light.clone()));
  } }`;

test('what is certain when a scene outgrows its memory is reported, and the other checks still run', async () => {
  const args = ['--check', 'truth,lifecycle', '--max-memory', '0.9', '--size', '160x90', '--frames', '8'];
  const { code, report } = await shadowcheck(tinyProject({ strands: STRANDS_MAPS }), [
    'run',
    ...args,
    '--workers',
    '1',
  ]);
  const { findings, checks } = caseOf(report, 'strands');
  expect(findings.map(({ rule }) => rule)).toContain('capture/memory');
  expect(findings.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['detachment', 'leak']));
  expect([code, checks.map(({ verdict }) => verdict)]).toEqual([1, ['fail', 'fail']]);
});

test('a config whose top-level await never settles is named', async () => {
  const folder = project({ 'shadowcheck.config.ts': 'await new Promise(() => {});\nexport default {};' });
  const { code, output } = await shadowcheck(folder, ['run']);
  expect([code, output]).toEqual([2, expect.stringMatching(/config\.ts.*top-level `await` never settles/)]);
});
