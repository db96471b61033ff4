import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { serveScene, urlOfFile } from './server.ts';

const outer = mkdtempSync(join(tmpdir(), 'shadowcheck-server-'));
const root = join(outer, 'my scène');
mkdirSync(join(root, '.git'), { recursive: true });
for (const file of ['wall #1 50%.png', '.env', '.git/config', '../private.txt']) writeFileSync(join(root, file), file);
symlinkSync(join(outer, 'private.txt'), join(root, 'link.txt'));
const server = await serveScene({ scripts: {}, pageFolder: root, roots: [root], mounts: [['/', root]] });
const get = (path) => fetch(new URL(path, server.pageUrl));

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

test.each(['.env', '/.env', '.git/config', '../private.txt', '/..%2Fprivate.txt', 'link.txt'])(
  'it refuses %s',
  async (path) => {
    expect((await get(path)).status).toBe(404);
  },
);
