import { cpSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, sceneCalling, shadowcheck } from '../support/cli.ts';
import { navigate, openReport, textsOf } from '../support/report-page.ts';

test('a failing run reaches every report, and its page works from wherever the folder is put', async () => {
  const cwd = project({ 'crates.js': sceneCalling('cases/detachment-depth-bias.js', 'build', true) });
  const env = {
    GITHUB_ACTIONS: 'true',
    GITHUB_WORKSPACE: realpathSync(cwd),
    GITHUB_STEP_SUMMARY: join(cwd, 'step.md'),
  };
  const flags = ['--check', 'truth,trace,resources', '--size', '320x180', '--frames', '2'];
  const { code, output, report } = await shadowcheck(cwd, ['run', 'crates.js', ...flags], env);
  const read = (file) => readFileSync(join(cwd, file), 'utf8');
  expect(code).toBe(1);
  expect(output).toMatch(/^::error file=crates\.js,title=Detached shadow in crates\/as-authored /m);
  expect(read('reports/summary.md')).toMatch(/^### crates\/as-authored, light .*\n\n- ❌ \*\*Detached shadow\*\*/m);
  expect(read('step.md')).toContain(read('reports/summary.md'));
  expect(read('reports/junit.xml')).toContain('type="truth/detachment"');

  const artifact = join(project(), 'downloaded #1');
  cpSync(join(cwd, 'reports'), artifact, { recursive: true });
  const page = await openReport(artifact);
  await navigate(page, () => page.click('.finding h3 a'));
  expect(await textsOf(page, '.finding:focus .message')).toEqual([report.cases[0].findings[0].message]);
  expect(await page.$eval('.stage img', (image) => image.decode().then(() => image.naturalWidth))).toBe(320);
  expect(await textsOf(page, '.exhibit .legend li')).toContainEqual(expect.stringContaining('detachment'));
  expect(await textsOf(page, '.plots h3')).toEqual(expect.arrayContaining(['frame.cpu', 'shadow.draws']));
  expect(await textsOf(page, '[aria-label=Resources] td')).toContain('2048×2048');
});
