import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import sirv from 'sirv';
import { expect, onTestFinished, test } from 'vitest';
import { runApps, serveWithThree } from '../../support/apps.ts';
import { caseOf, fixture, project, threeFolder } from '../../support/cli.ts';
import { vacantUrl } from '../../support/serve.ts';

const QUICK = ['--size', '64x36', '--frames', '1', '--check', 'resources'];
const APP = readFileSync(fixture('apps/import-map/index.html'), 'utf8');

test("what already listens on a webServer's port is checked only if the config says so", async () => {
  const source = await serveWithThree({ 'index.html': APP });
  const command = 'exit 7';
  const { code, report } = await runApps(
    { refused: { source, webServer: command }, reused: { source, webServer: { command, reuseExistingServer: true } } },
    QUICK,
  );
  expect(caseOf(report, 'refused').findings).toMatchObject([
    { message: expect.stringContaining('already listens'), hint: expect.stringContaining('reuseExistingServer') },
  ]);
  expect([code, caseOf(report, 'reused').verdict]).toEqual([2, 'pass']);
});

test('two apps that are served on one port each get their own server', async () => {
  const source = await vacantUrl();
  const answering = (status) => ({
    source,
    webServer: `node -e "http.createServer((_, r) => r.writeHead(${status}).end()).listen(${new URL(source).port}, '127.0.0.1')"`,
  });
  const { report } = await runApps({ a: answering(404), b: answering(410) }, [...QUICK, '--workers', '2']);
  expect(report.cases.map(({ findings }) => findings[0].message.match(/HTTP \d+/)[0])).toEqual([
    'HTTP 404',
    'HTTP 410',
  ]);
});

test('a self-signed certificate is accepted on loopback', async () => {
  const cwd = project();
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -keyout key -out cert';
  execFileSync('openssl', request.split(' '), { cwd, stdio: 'pipe' });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
  const three = sirv(threeFolder('185'), { dev: true });
  const server = createServer({ key, cert }, (asked, response) =>
    three(asked, response, () => response.writeHead(200, { 'Content-Type': 'text/html' }).end(APP)),
  );
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  expect((await runApps({ app: `https://127.0.0.1:${server.address().port}/` }, QUICK)).code).toBe(0);
});
