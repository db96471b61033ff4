import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shadowcheck, write } from '../../support/cli.ts';
import { openReport, textsOf } from '../../support/report-page.ts';
import { contentsOf, copyOf, TINY, tinyProject, tinyScene, verdictsOf } from '../../support/tiny-project.ts';

const RUN = ['run', '--check', 'golden', ...TINY];

test("the command in an artifact's report approves the cases that it shows, of that run and no other", async () => {
  const laptop = tinyProject({ quay: '', pier: '' });
  await shadowcheck(laptop, RUN);
  await shadowcheck(laptop, ['approve']);
  const before = contentsOf(join(laptop, 'baselines'));

  const ci = copyOf(laptop);
  for (const scene of ['quay', 'pier']) write(ci, `${scene}.js`, tinyScene('crate.position.x = 1'));
  const { code, report } = await shadowcheck(ci, RUN);
  expect(code).toBe(1);
  cpSync(join(ci, 'reports'), join(laptop, 'artifact'), { recursive: true });

  const [command] = await textsOf(await openReport(join(laptop, 'artifact'), '#search=quay'), '.copyable pre');
  expect(report.cases[0].findings[0].hint).toContain(command);
  const args = command.split(' ').slice(4);
  expect(await shadowcheck(laptop, args)).toMatchObject({
    code: 2,
    output: expect.stringContaining('Add --out FOLDER'),
  });
  expect(contentsOf(join(laptop, 'baselines'))).toEqual(before);

  expect((await shadowcheck(laptop, [...args, '--out', 'artifact'])).code).toBe(0);
  expect(verdictsOf(await shadowcheck(laptop, ['report', 'artifact']))).toEqual({
    'quay/as-authored': 'pass',
    'pier/as-authored': 'fail',
  });
});
