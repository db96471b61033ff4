import { createHash } from 'node:crypto';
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

async function listen(handle, onSocket = () => {}) {
  const three = sirv(threeFolder('185'), { dev: true });
  const server = createServer((request, response) => three(request, response, () => handle(request, response)));
  server.on('upgrade', (request, socket) => {
    const key = `${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash('sha1').update(key).digest('base64');
    socket.on('error', () => {});
    if (onSocket(request) === false) return socket.end('HTTP/1.1 401 Unauthorized\r\n\r\n');
    socket.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    socket.end(Buffer.from('\x81\x02hi', 'latin1'));
  });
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

const page = (response, html) => response.writeHead(200, { 'Content-Type': 'text/html' }).end(html);
const greetingOf = (url) => `await new Promise((resolve, reject) =>
  Object.assign(new WebSocket('${url}'), { onmessage: resolve, onerror: () => reject(new Error('no socket')) }))`;

test('an origin that a request is redirected to learns only the origin that it came from', async () => {
  const referers = { cdn: [], own: [] };
  const cdn = await listen(({ headers }, response) => {
    referers.cdn.push(headers.referer);
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end();
  });
  const url = await listen(({ url: path, headers }, response) => {
    if (path.startsWith('/?')) return page(response, appAfter("await fetch('/moved')"));
    if (!path.startsWith('/moved')) return response.end();
    referers.own.push(headers.referer);
    response.writeHead(302, { Location: path === '/moved' ? '/moved-again' : cdn }).end();
  });
  const source = `${url}?token=${SECRET}`;
  const { code } = await runApps({ app: { source, headers: { 'X-Key': 'k' } } }, QUICK);
  expect([code, referers]).toEqual([0, { cdn: [url], own: [source, source] }]);
});

test('a login in the URL opens relative URLs and sockets, and answers no other origin', async () => {
  const offered = [];
  const challenge = (response) =>
    response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="app"', 'Access-Control-Allow-Origin': '*' }).end();
  const cdn = await listen(({ headers }, response) => {
    offered.push(headers.authorization);
    challenge(response);
  });
  const isKnown = ({ headers }) => headers.authorization === `Basic ${btoa(`ci:p@ss/${SECRET}`)}`;
  const gate = `await new THREE.FileLoader().loadAsync('level.json'); await fetch('/moved').catch(() => {}); ${greetingOf('/')}`;
  const url = await listen((request, response) => {
    if (!isKnown(request)) return challenge(response);
    if (request.url === '/moved') return response.writeHead(302, { Location: cdn }).end();
    page(response, appAfter(gate));
  }, isKnown);
  const withLogin = (password) => url.replace('//', `//ci:${encodeURIComponent(password)}@`);
  const { report } = await runApps({ right: withLogin(`p@ss/${SECRET}`), wrong: withLogin('guessed') }, QUICK);
  expect(caseOf(report, 'right').findings).toEqual([]);
  expect(caseOf(report, 'wrong').findings[0].message).toContain('401');
  expect(offered).toEqual([undefined]);
});

test("headers go with a service worker's requests and with WebSocket handshakes, to the app's origin alone", async () => {
  const elsewhere = [];
  const cdn = await listen(
    (_, response) => response.end(),
    ({ headers }) => elsewhere.push(headers['x-key']),
  );
  const gate = `await navigator.serviceWorker.register('/worker.js');
    if (!navigator.serviceWorker.controller) await new Promise((resolve) => { navigator.serviceWorker.oncontrollerchange = resolve; });
    if (await (await fetch('/level')).text() !== '/by-worker') throw new Error('no level');
    document.cookie = 'id=1';
    ${greetingOf('/live?room=1')}; ${greetingOf(cdn)}`;
  const worker = `onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch('/by-worker'));`;
  const url = await listen(
    ({ url: path, headers }, response) => {
      if (headers['x-key'] !== SECRET) return response.writeHead(401).end();
      if (path === '/worker.js') return response.writeHead(200, { 'Content-Type': 'text/javascript' }).end(worker);
      response.setHeader('Content-Security-Policy', `connect-src 'self' ${cdn.replace('http', 'ws')}`);
      page(response, path === '/' ? appAfter(gate) : path);
    },
    ({ url: path, headers }) => path === '/live?room=1' && headers['x-key'] === SECRET && headers.cookie === 'id=1',
  );
  const { report } = await runApps({ app: { source: url, headers: { 'X-Key': SECRET } } }, QUICK);
  expect([caseOf(report, 'app').findings, elsewhere]).toEqual([[], [undefined]]);
});
