import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { project } from '../../../test/support/cli.ts';
import { installTrouble, readProject, webServerFor } from './project.ts';

const VITE = { dev: 'vite', build: 'vite build', preview: 'vite preview' };

test.each([
  ['http://localhost:5174', VITE, 'npm', 'npm run build && npm run preview -- --port 5174 --strictPort'],
  [
    'http://localhost:3000',
    { build: 'next build', start: 'next start', dev: 'next dev' },
    'bun',
    'bun run build && bun run start',
  ],
  ['http://127.0.0.1:5173', { dev: 'vite' }, 'pnpm', 'pnpm run dev --port 5173 --strictPort --host 127.0.0.1'],
  ['http://localhost:4173', VITE, 'yarn', 'yarn run build && yarn run preview --port 4173 --strictPort'],
  ['http://localhost:3000', { start: 'next start', dev: 'next dev' }, 'npm', 'npm run dev'],
  ['http://localhost:8080', { dev: 'tsc -w', 'serve:demo': 'http-server -p 8080' }, 'npm', 'npm run serve:demo'],
  ['http://localhost:8080', { test: 'wait-on tcp:8080' }, 'npm', null],
  ['https://example.com', VITE, 'npm', undefined],
])('%s with %j under %s is served by %s', (url, scripts, name, command) => {
  expect(webServerFor(url, { scripts, manager: { name } })).toBe(command);
});

test.each([
  ['file:../shadowcheck/shadowcheck-0.1.0.tgz', /CI will not have/],
  ['file:ignored/shadowcheck-0.1.0.tgz', /git add --force ignored/],
  ['file:vendor/shadowcheck-0.1.0.tgz', /^$/],
])('a fresh clone and %s', async (shadowcheck, trouble) => {
  const text = `\uFEFF${JSON.stringify({ devDependencies: { shadowcheck } })}`;
  const folder = project({ 'package.json': text, '.gitignore': 'ignored' });
  execFileSync('git', ['init', '--quiet', folder]);
  expect(installTrouble(await readProject(folder)) ?? '').toMatch(trouble);
});
