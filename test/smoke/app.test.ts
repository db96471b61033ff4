import { expect, test } from 'vitest';
import { buildApps } from '../support/apps.ts';
import { project, shadowcheck } from '../support/cli.ts';
import { serveFolder } from '../support/serve.ts';

test('a URL alone gets every check: a Vite build with post-processing and orbit controls', async () => {
  const site = await buildApps(['orbit']);
  const { code, report } = await shadowcheck(project(), [
    'run',
    `${await serveFolder(site)}orbit/`,
    '--size',
    '256x144',
    '--frames',
    '4',
  ]);
  expect(code).toBe(0);
  const [{ checks, numbers }] = report.cases;
  const judged = checks.filter(({ verdict }) => verdict === 'pass').map(({ id }) => id);
  expect(judged).toEqual(expect.arrayContaining(['shimmer', 'truth', 'trace', 'resources', 'lifecycle', 'rules']));
  expect(numbers['shadow.draws.mean'].value).toBe(5);
});
