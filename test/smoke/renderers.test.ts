import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shadowcheck } from '../support/cli.ts';
import { expectKinds, lamp, webGlFault } from '../support/renderer-faults.ts';
import { TINY, tinyProject } from '../support/tiny-project.ts';

test.each([
  ['webgl', '150', { ...lamp, ...webGlFault('parity-discard') }],
  ['webgpu', '176', lamp],
  ['webgl-fallback', '185', lamp],
])('%s on r%s fails each fault with its kind, and passes each repair', expectKinds);

test('renderers count the same shadow work, are compared, and keep their own baselines', async () => {
  const folder = tinyProject({ yard: '' });
  const run = (renderers, checks) => shadowcheck(folder, ['run', '--renderer', renderers, '--check', checks, ...TINY]);
  const { report, output } = await run('webgpu,webgl,webgl-fallback', 'trace');
  expect(report.cases.map(({ id }) => id.split('@')[1])).toEqual(['webgpu', 'webgl', 'webgl-fallback']);
  const [reference, ...others] = report.cases.map(({ numbers }) => numbers);
  for (const numbers of others) {
    expect(numbers['shadow.draws.mean'].value).toBe(reference['shadow.draws.mean'].value);
    for (const metric of ['shadow.fragments', 'shadow.receiverPixels'])
      expect(numbers[metric].value / reference[metric].value).toBeCloseTo(1, 1);
  }
  expect(output).toMatch(/from webgpu r185 .* to webgl r185/);

  await shadowcheck(folder, ['approve']);
  for (const name of ['as-authored', 'as-authored.webgl', 'as-authored.webgl-fallback'])
    expect(existsSync(join(folder, 'baselines/software/yard', name, 'baseline.json')), name).toBe(true);
  expect((await run('webgl', 'golden')).code).toBe(0);
});
