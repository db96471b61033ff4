import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { caseOf, failuresOf, project, sceneCalling, shadowcheck } from '../../support/cli.ts';

test('the sample behind a finding is kept outside CI, and gives the same diagnosis with no browser', async () => {
  const folder = project({
    'leaves.js': sceneCalling('faults/index.js', 'buildFault', 'parity-blended-foliage', true),
  });
  const flags = ['run', 'leaves.js', '--check', 'truth', '--size', '256x144', '--frames', '1', '--renderer', 'webgl'];
  const { report } = await shadowcheck(folder, flags, { CI: '' });
  const before = report.cases[0];
  const [evidence, sample] = ['evidence.json', 'default.sample'].map((file) =>
    join(folder, 'reports', before.folder, file),
  );
  const figure = ({ numbers }) => numbers['truth.visibleErrorRatio'].value;

  const stored = readFileSync(evidence, 'utf8');
  writeFileSync(evidence, stored.replaceAll('parity/blend', 'parity/unseen'));
  const again = await shadowcheck(folder, ['report', '--diagnose', '--out', 'again', 'reports']);
  const [after] = JSON.parse(readFileSync(join(folder, 'again/report.json'), 'utf8')).cases;
  expect([again.code, figure(after)]).toEqual([1, figure(before)]);
  expect(failuresOf(after).map(({ hint }) => hint)).toContain(failuresOf(before)[0].hint);

  writeFileSync(evidence, stored);
  writeFileSync(sample, 'damaged');
  expect(await shadowcheck(folder, ['report', '--diagnose'])).toMatchObject({
    code: 2,
    output: expect.stringContaining('cannot be read as a sample'),
  });
  rmSync(sample);
  expect(caseOf((await shadowcheck(folder, ['report'])).report, before.scene).verdict).toBe('fail');

  const hasPlan = () => gunzipSync(readFileSync(sample.replace(/sample$/, 'inspection'))).includes('"casters"');
  expect(hasPlan()).toBe(true);
  await shadowcheck(folder, flags, { CI: 'true' });
  expect([existsSync(sample), hasPlan()]).toEqual([false, false]);
});
