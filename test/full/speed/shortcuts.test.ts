import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveWithThree } from '../../support/apps.ts';
import { fixture, project, shadowcheck } from '../../support/cli.ts';
import { CONFIG, contentsOf, read, tinyScene } from '../../support/tiny-project.ts';

const updating = (setup, update) => tinyScene(`${setup}; return { scene, camera, update({ frame }) { ${update} } }`);

/** Each needs, at some point, work that a shortcut would like to leave out. */
const SCENES = {
  still: tinyScene('sun.shadow.bias = -0.002'),
  'frozen-late': updating('', 'crate.position.x = Math.min(frame, 5) / 5; sun.shadow.autoUpdate = frame <= 5'),
  'bias-changes': updating('', 'sun.shadow.bias = frame === 7 ? -0.002 : 0'),
  'vertices-change': updating(
    'const { position } = crate.geometry.attributes',
    'position.setY(0, 2 + frame / 4).needsUpdate = true',
  ),
  'stale-map': updating(
    'sun.shadow.autoUpdate = false',
    'sun.shadow.needsUpdate = frame < 2; crate.position.x = frame / 4',
  ),
};
const CHECKS = ['--check', 'golden,truth,shimmer,resources,lifecycle,rules', '--size', '96x54', '--frames', '8'];

async function evidenceOf(folder, args, SHADOWCHECK_SHORTCUTS) {
  const { report, output } = await shadowcheck(folder, ['run', ...CHECKS, ...args], { SHADOWCHECK_SHORTCUTS });
  for (const { checks } of report.cases)
    expect(checks.find(({ id }) => id === 'truth').verdict, output).toMatch(/pass|warn|fail/);
  const withoutTimes = (key, value) => (key.endsWith('Ms') ? undefined : value);
  return Object.entries(contentsOf(join(folder, 'reports/evidence')))
    .filter(([file]) => /\.(json|png)$/.test(file))
    .map(([file, text]) => [file, file.endsWith('.json') ? JSON.parse(text, withoutTimes).evidence.parts : text]);
}

async function expectSameEvidence(folder, args) {
  const [quick, thorough] = [await evidenceOf(folder, args, ''), await evidenceOf(folder, args, 'none')];
  expect(quick.map(([file]) => file)).toEqual(thorough.map(([file]) => file));
  for (const [index, [file, content]] of quick.entries()) {
    if (file.endsWith('.png')) expect.soft(content === thorough[index][1], file).toBe(true);
    else expect.soft(content, file).toEqual(thorough[index][1]);
  }
}

test.each(['webgpu', 'webgl'])('%s: modules give the same evidence with no shortcut taken', async (renderer) => {
  const files = Object.fromEntries(Object.entries(SCENES).map(([name, source]) => [`${name}.js`, source]));
  await expectSameEvidence(project(files), [...Object.keys(files), '--renderer', renderer]);
});

test('so does an app, and a second topology that reuses the rays of the first', async () => {
  const source = await serveWithThree({ 'index.html': read(fixture('apps/import-map/index.html')) });
  const scenes = { app: { source }, rivals: { source: './still.js', topologies: ['as-authored', 'single'] } };
  await expectSameEvidence(project({ 'still.js': SCENES.still, [CONFIG]: { scenes } }), []);
});
