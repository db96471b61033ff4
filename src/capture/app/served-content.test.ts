import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { servedContent } from './served-content.ts';

const FILES = { '/': '<script src="/game.js"></script>', '/game.js': 'build 7', '/login': '<input type="password">' };

/** What is read of an app that shows its files only to requests for which `isKnown` holds. */
async function contentBehind(isKnown, sourceAt) {
  const server = createServer(({ url, headers }, response) => {
    if (url !== '/login' && !isKnown(headers)) return response.writeHead(302, { Location: '/login' }).end();
    response.writeHead(200, { 'Content-Type': url.endsWith('.js') ? 'text/javascript' : 'text/html' }).end(FILES[url]);
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const read = [];
  const source = sourceAt(`http://127.0.0.1:${server.address().port}/`);
  for await (const content of servedContent({ timeoutSeconds: 60 }, source)) read.push(content);
  return read;
}

test('an app behind headers or a login in its URL is read', async () => {
  const withKey = (url) => ({ url, headers: { 'x-key': 'k' } });
  expect(await contentBehind((headers) => headers['x-key'] === 'k', withKey)).toContain('build 7');
  const withLogin = (url) => ({ url: url.replace('//', '//ci:p%40ss@') });
  const isKnown = ({ authorization }) => authorization === `Basic ${btoa('ci:p@ss')}`;
  expect(await contentBehind(isKnown, withLogin)).toContain('build 7');
});

test("an app behind a saved login is read with its own cookies, and no other site's", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'shadowcheck-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const storageState = join(folder, 'state.json');
  const cookies = ['127.0.0.1', '.example.test'].map((domain) => ({ name: 'id', value: domain, domain }));
  writeFileSync(storageState, JSON.stringify({ cookies }));
  const isKnown = ({ cookie }) => cookie === 'id=127.0.0.1';
  expect(await contentBehind(isKnown, (url) => ({ url, storageState }))).toContain('build 7');
});

test('an app that only its steps log in to cannot be sharded', async () => {
  const bySteps = (url) => ({ url, steps: [{ click: '#log-in' }] });
  await expect(contentBehind(() => false, bySteps)).rejects.toThrow('leave out --shard');
});
