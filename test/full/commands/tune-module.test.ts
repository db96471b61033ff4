import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, shadowcheck, write } from '../../support/cli.ts';
import { contentsOf, editJson, read, tinyScene } from '../../support/tiny-project.ts';

const FLAGS = ['--size', '160x90', '--frames', '1', '--check', 'truth'];
const FAULT = "sun.name = 'sun'; sun.shadow.bias = -0.003";
const importing = (file, edit) =>
  `import apply from './${file}';\n${tinyScene(`${edit}; apply({ renderer, scene, camera })`)}`;

test('the settings accumulate, and survive a pass, a scene that throws, a formatter and a namesake', async () => {
  const folder = project({ 'quay.js': tinyScene(FAULT), 'other/quay.js': tinyScene() });
  const tune = async (...args) => (await shadowcheck(folder, ['tune', ...args, ...FLAGS])).code;
  const file = 'reports/tune/quay.js';
  expect(await tune('quay.js')).toBe(0);
  write(folder, file, `\uFEFF${read(folder, file).replace('["sun"', "[\n'sun'").replaceAll('\n', '\r\n')}`);
  const first = read(folder, file);
  expect(first).toContain('.shadow.bias = ');

  write(folder, 'quay.js', importing(file, FAULT));
  expect(await tune('quay.js')).toBe(0);
  write(folder, 'quay.js', importing(file, 'throw new Error()'));
  expect(await tune('quay.js')).toBe(2);
  expect(await tune('other/quay.js')).toBe(0);
  expect(read(folder, file)).toBe(first);

  write(folder, 'quay.js', importing(file, `${FAULT}; sun.shadow.camera.far = 7`));
  expect(await tune('quay.js')).toBe(0);
  expect(read(folder, file)).toMatch(/^(?=.*\.shadow\.bias = )(?=.*\.shadow\.camera\.far = )/s);
  expect((await shadowcheck(folder, ['run', 'quay.js', ...FLAGS])).code).toBe(0);
});

test('--write fills a file of the source, and every output says that the scene as it ships still fails', async () => {
  const folder = project({ 'quay.js': tinyScene(FAULT), 'pier.js': tinyScene() });
  const tuned = await shadowcheck(folder, ['tune', 'quay.js', '--write', 'src/shadows.ts', ...FLAGS]);
  expect([tuned.code, tuned.report.verdict, tuned.report.proofs[0].verdict]).toEqual([0, 'fail', 'pass']);
  expect(tuned.output).toMatch(/default export of src.shadows\.ts.*^FAIL .*as shipped/ms);
  expect(read(folder, 'reports/junit.xml')).toContain('<failure');
  expect(read(folder, 'reports/summary.md')).toMatch(/^## ❌ shadowcheck: 1 case failed/);
  const files = Object.keys(contentsOf(join(folder, 'reports'))).map((file) => file.replaceAll('\\', '/'));
  for (const { folder, pictures } of [...tuned.report.cases, ...tuned.report.proofs])
    for (const { file } of pictures) expect(files).toContain(`${folder}/${file}`);
  expect(await shadowcheck(folder, ['approve'])).toMatchObject({ code: 3, output: expect.stringContaining('refused') });
  expect((await shadowcheck(folder, ['report'])).code).toBe(1);

  // These are refused before a browser is looked for.
  const refusal = async (scene, file) => {
    const { code, output } = await shadowcheck(folder, ['tune', scene, '--write', file, '--browser', 'absent']);
    return `${code} ${output}`;
  };
  expect(await refusal('pier.js', 'src/shadows.ts')).toMatch(/^2 .*another scene/);
  expect(await refusal('quay.js', 'pier.js')).toMatch(/^2 .*will not be replaced/);
  write(folder, 'src/shadows.ts', `${read(folder, 'src/shadows.ts')}// Looks right on phones too.\n`);
  expect(await refusal('quay.js', 'src/shadows.ts')).toMatch(/^2 .*has changed since/);
});

test('the output of an earlier tune, which holds only its proof, never passes', async () => {
  const folder = project({ 'quay.js': tinyScene() });
  await shadowcheck(folder, ['run', 'quay.js', ...FLAGS]);
  editJson(join(folder, 'reports/run.json'), (manifest) => Object.assign(manifest, { command: 'tune' }));
  expect((await shadowcheck(folder, ['report'])).code).toBe(3);
});
