import { get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { project } from '../../test/support/cli.ts';
import { judgedCase, reportOf } from '../../test/support/sample-report.ts';
import { serveLiveReport } from './live-server.ts';

test("only the report's page and pictures are served, and only under their own address", async () => {
  const files = ['evidence/a.png', 'evidence/a.sample', 'run.json'];
  const folder = project({
    ...Object.fromEntries([...files, 'mine.png'].map((file) => [file, 'x'])),
    'shadowcheck-files.json': { schemaVersion: 1, files },
  });
  const live = await serveLiveReport();
  onTestFinished(live.close);
  await live.show(reportOf([judgedCase('a', 'csm')]), folder);
  const { hostname, port, pathname, host: own } = new URL(live.url);
  const statusOf = (path, host = own) =>
    new Promise((resolve) =>
      get({ hostname, port, path, headers: { host } }, (response) => resolve(response.resume().statusCode)),
    );

  expect(hostname).toBe('127.0.0.1');
  for (const name of ['', 'evidence/a.png?1']) expect(await statusOf(pathname + name)).toBe(200);
  for (const name of ['mine.png', 'evidence/../mine.png', 'evidence/a.sample', 'run.json', '%'])
    expect(await statusOf(pathname + name)).toBe(404);
  expect([await statusOf('/'), await statusOf(pathname, `example.com:${port}`)]).toEqual([404, 403]);
});
