import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { filesAt, serveScene, urlOfFile } from './server.ts';

const outer = mkdtempSync(join(tmpdir(), 'shadowcheck-server-'));
const root = join(outer, 'my scène');
mkdirSync(join(root, '.git'), { recursive: true });
for (const file of ['wall #1 50%.png', '.env', '.git/config', '../private.txt']) writeFileSync(join(root, file), file);
symlinkSync(join(outer, 'private.txt'), join(root, 'link.txt'));
const server = await serveScene({ built: {}, pageBase: `${urlOfFile(root)}/`, roots: [root], mounts: [['/', root]] });
const cookie = (await fetch(server.pageUrl)).headers.get('set-cookie').split(';')[0];
const get = (path, headers = { cookie }) => fetch(new URL(path, server.pageUrl), { headers });

afterAll(() => {
  server.close();
  rmSync(outer, { recursive: true });
});

test('it serves the files of its roots on loopback, whatever their names', async () => {
  expect(new URL(server.pageUrl).hostname).toBe('127.0.0.1');
  const name = encodeURIComponent('wall #1 50%.png');
  for (const path of [name, `/${name}`, urlOfFile(join(root, 'wall #1 50%.png'))]) {
    expect(await (await get(path)).text(), path).toBe('wall #1 50%.png');
  }
});

test('it serves nothing to a client that is not its page', async () => {
  const name = encodeURIComponent('wall #1 50%.png');
  for (const headers of [{}, { cookie: 'shadowcheck=1' }, { referer: new URL('/', server.pageUrl).href }])
    expect((await get(name, headers)).status).toBe(403);
  expect((await get(name, { referer: server.pageUrl })).status).toBe(200);
});

test('a bare % stands for itself', async () => {
  expect((await get('wall %231 50%.png')).status).toBe(200);
  expect(server.fileOf(new URL('/100%.png', server.pageUrl).href)).toBe(join(root, '100%.png'));
});

test.each(['.env', '/.env', '.git/config', '../private.txt', '/..%2Fprivate.txt', 'link.txt'])(
  'it refuses %s',
  async (path) => {
    expect((await get(path)).status).toBe(404);
  },
);

test("on Windows, a file on a share is found on its root's server", () => {
  const roots = ['\\\\nas\\art\\game', 'C:\\three'];
  expect(filesAt('/art/game/a b.glb', roots, true)).toEqual(['\\\\nas\\art\\game\\a b.glb']);
  expect(filesAt('/C:/three/a.js', roots, true)).toEqual(['C:\\three\\a.js']);
});
