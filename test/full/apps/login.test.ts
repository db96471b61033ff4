import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import sirv from 'sirv';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowsers } from '../../../src/capture/browser/find.ts';
import { runApps } from '../../support/apps.ts';
import { caseOf, fixture, project, shadowcheck, threeFolder } from '../../support/cli.ts';

const SECRET = 'MARKER7f3a';
const QUICK = ['--size', '64x36', '--frames', '1', '--check', 'resources'];
const APP = readFileSync(fixture('apps/import-map/index.html'), 'utf8');

/** The app, which begins to draw only after `gate`. */
const appAfter = (gate) => APP.replace('const renderer', `${gate}; const renderer`);

async function listen(handle) {
  const three = sirv(threeFolder('185'), { dev: true });
  const server = createServer((request, response) => three(request, response, () => handle(request, response)));
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

const SESSION = `await new Promise((resolve) => {
  const request = indexedDB.open('auth', 1);
  request.onupgradeneeded = () => request.result.createObjectStore('users');
  request.onsuccess = () => resolve(request.result);
}).then((database) => database.transaction('users', 'readwrite').objectStore('users'))`;

async function logIn(url, path) {
  const browser = await chromium.launch({ executablePath: findBrowsers()[0] });
  const page = await browser.newPage();
  await page.goto(`${url}login`);
  await page.evaluate(`(async () => {
    localStorage.token = '${SECRET}';
    const store = ${SESSION};
    store.put({ tokens: ['${SECRET}'], email: undefined, since: new Date(5) }, 'me');
    await new Promise((resolve) => { store.transaction.oncomplete = resolve; });
  })()`);
  await page.context().storageState({ path, indexedDB: true });
  await browser.close();
}

test('storageState and headers open an app behind a login, and reach no output and no other origin', async () => {
  const elsewhere = [];
  const cdn = await listen((request, response) => {
    elsewhere.push(request.headers);
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end();
  });
  const url = await listen(({ url: path, headers }, response) => {
    if (path === '/login') return response.writeHead(200, { 'Set-Cookie': `id=${SECRET}; HttpOnly` }).end('welcome');
    if (path === '/moved') return response.writeHead(302, { Location: cdn }).end();
    if (headers.cookie !== `id=${SECRET}` || headers['x-key'] !== SECRET) return response.writeHead(401).end();
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(
      appAfter(`await Promise.all([fetch('${cdn}'), fetch('/moved')]);
        const request = (${SESSION}).get('me');
        await new Promise((resolve) => { request.onsuccess = resolve; });
        const { tokens, since } = request.result;
        if (tokens[0] !== localStorage.token || since.getTime() !== 5) throw new Error('not logged in');
        reportError(new Error('expiring: ' + localStorage.token))`),
    );
  });
  const saved = project({ 'cut.json': `{ "cookies": ${SECRET}` });
  const storageState = join(saved, `${SECRET}.json`);
  await logIn(url, storageState);
  const headers = { 'X-Key': SECRET };

  const { folder, output, report } = await runApps(
    {
      member: { source: url, storageState, headers },
      stranger: { source: url, headers },
      cut: { source: url, storageState: join(saved, 'cut.json') },
      absent: { source: url, storageState: 'absent.json' },
    },
    QUICK,
  );
  expect(caseOf(report, 'member').verdict).toBe('pass');
  expect(caseOf(report, 'stranger').findings[0]).toMatchObject({
    message: expect.stringContaining('401'),
    hint: expect.stringContaining('storageState'),
  });
  expect(caseOf(report, 'cut').findings[0].message).toContain('is not JSON');
  expect(caseOf(report, 'absent').findings[0].message).toContain('does not exist');
  const files = readdirSync(join(folder, 'reports'), { recursive: true, withFileTypes: true });
  const written = files.filter((file) => file.isFile()).map((file) => join(file.parentPath, file.name));
  expect(written.filter((file) => readFileSync(file, 'latin1').includes(SECRET))).toEqual([]);
  expect(output).not.toContain(SECRET);
  expect(elsewhere.length).toBeGreaterThanOrEqual(2);
  expect(elsewhere.filter((sent) => 'x-key' in sent)).toEqual([]);
});

test('--click gets past a start menu with no config', async () => {
  const menu = `for (const id of ['play', 'easy']) {
    const button = document.body.appendChild(Object.assign(document.createElement('button'), { id, textContent: id }));
    await new Promise((resolve) => { button.onclick = resolve; });
    button.remove();
  }`;
  const url = await listen((_, response) =>
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(appAfter(menu)),
  );
  const { code } = await shadowcheck(project(), ['run', url, '--click', '#play', '--click', '#easy, #hard', ...QUICK]);
  expect(code).toBe(0);
});
