import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { detectBrowserPlatform } from '@puppeteer/browsers';
import { strToU8, zipSync } from 'three/addons/libs/fflate.module.js';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowsers } from '../../../src/capture/browser/find.ts';
import { project, shadowcheck } from '../../support/cli.ts';
import { CONFIG, contentsOf, read, tinyProject } from '../../support/tiny-project.ts';

const listed = async (folder, ...args) => JSON.parse((await shadowcheck(folder, ['list', ...args, '--json'])).output);

test('init takes the scenes that it is given, whatever their names, and replaces nothing', async () => {
  const folder = project({
    'models/the "quay\'s" end.glb': 'glTF',
    'pnpm-lock.yaml': '',
    '.gitignore': '# reports\r\ndist',
  });
  expect((await shadowcheck(folder, ['init', 'absent.glb'])).code).toBe(2);
  expect((await shadowcheck(folder, ['init', 'models/the "quay\'s" end.glb'])).code).toBe(0);
  expect((await listed(folder, 'cases')).cases).toMatchObject([{ case: 'the "quay\'s" end/single' }]);
  expect(read(folder, '.github/workflows/shadowcheck.yml')).toContain('pnpm install');
  expect(read(folder, '.gitignore')).toBe('# reports\r\ndist\r\n/reports/\r\n');
  const written = contentsOf(folder);
  expect((await shadowcheck(folder, ['init', 'pier.glb'])).output).toMatch(/^kept .*add pier\.glb.*\nkept /);
  expect(contentsOf(folder)).toEqual(written);
});

test("in a monorepo, init puts the workflow at the root, installs there, and starts the app's own server", async () => {
  const root = project({
    '.git/HEAD': '',
    'package-lock.json': '',
    'apps/game/package.json': { scripts: { dev: 'vite' } },
  });
  const game = join(root, 'apps/game');
  expect((await shadowcheck(game, ['init', 'http://localhost:5173'])).code).toBe(0);
  expect(read(game, 'shadowcheck.config.ts')).toContain('webServer: "npm run dev -- --port 5173 --strictPort"');
  expect(read(root, '.github/workflows/shadowcheck-apps-game.yml')).toMatch(
    /working-directory: "apps\/game".*npm ci\n +working-directory: "\.".*path: "apps\/game\/reports"/s,
  );
});

test("init serves a Vite app's production build, keeps its clicks, and writes a device's budgets with their sources", async () => {
  const folder = project({
    'package.json': { scripts: { dev: 'vite', build: 'vite build', preview: 'vite preview' } },
  });
  expect((await shadowcheck(folder, ['init', '--budgets', 'phone'])).code).toBe(2);
  await shadowcheck(folder, ['init', 'http://localhost:5173/play', '--click', '#play', '--budgets', 'low-end-phone']);
  expect(read(folder, 'shadowcheck.config.ts')).toMatch(
    /4173\/play.*npm run build && npm run preview.*steps: \[\{ click: "#play" \}\]/,
  );
  const { code, output } = await shadowcheck(folder, ['audit']);
  expect([code, output]).toEqual([0, expect.stringMatching(/frame\.draws\.mean.*200.*PlayCanvas/)]);
  expect((await shadowcheck(folder, ['init', '--budgets', 'laptop'])).output).toContain(
    "gated('shadow.bytes', { max: '256 MiB'",
  );
});

test('list gives the ids of cases, metrics and rules', async () => {
  const { cases, metrics, rules } = await listed(
    tinyProject({ a: '', b: '' }),
    '--topology',
    'single,csm',
    '--shard',
    '2/2',
  );
  expect(cases.map((row) => row.case)).toEqual(['a/csm', 'b/csm']);
  expect(metrics).toContainEqual(expect.objectContaining({ metric: 'shadow.bytes', unit: 'bytes' }));
  expect(rules).toContainEqual(expect.objectContaining({ rule: 'truth/detachment', kind: 'detachment' }));
});

test('doctor names the adapter, and fails for what a run would fail for', async () => {
  const { code, output } = await shadowcheck(project(), ['doctor']);
  expect([code, output]).toEqual([0, expect.stringMatching(/^software adapter +WebGPU on .*swiftshader/m)]);
  expect((await shadowcheck(project(), ['doctor', '--browser', 'absent'])).code).toBe(3);
  expect((await shadowcheck(project({ [CONFIG]: {} }), ['doctor', '--browser', 'absent'])).code).toBe(2);
});

test('with no browser, run is exit 3 and says what to type', async () => {
  const { code, output } = await shadowcheck(tinyProject({ a: '' }), ['run', '--browser', 'absent']);
  expect([code, output]).toEqual([3, expect.stringContaining('npx --no -- shadowcheck install-browser')]);
});

test.runIf(detectBrowserPlatform() === 'linux' && !existsSync('/opt/google/chrome/chrome'))(
  'without apt, install-browser passes over a broken Chrome, and downloads from the mirror once',
  async () => {
    const shell = `#!/bin/sh\nPATH='${process.env.PATH}' exec '${findBrowsers()[0]}' "$@"`;
    const broken = project({ 'google-chrome': '#!/bin/sh\nexit 1' });
    chmodSync(join(broken, 'google-chrome'), 0o755);
    const archive = zipSync({
      'chrome-headless-shell-linux64/chrome-headless-shell': [strToU8(shell), { os: 3, attrs: 0o755 << 16 }],
    });
    let downloads = 0;
    const mirror = createServer((_, response) => response.end(archive, () => downloads++)).listen(0, '127.0.0.1');
    onTestFinished(() => void mirror.close());
    await once(mirror, 'listening');
    const cache = project();
    const env = {
      PATH: broken,
      SHADOWCHECK_BROWSER: '',
      SHADOWCHECK_CACHE_DIR: cache,
      SHADOWCHECK_DOWNLOAD_URL: `http://127.0.0.1:${mirror.address().port}`,
    };
    const first = await shadowcheck(project(), ['install-browser'], env);
    expect([first.code, first.output]).toEqual([0, expect.stringContaining(`Installed ${cache}`)]);
    expect((await shadowcheck(project(), ['install-browser'], env)).output).toContain(`already here: ${cache}`);
    expect(downloads).toBe(1);
  },
);
