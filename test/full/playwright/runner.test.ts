import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { findBrowsers } from '../../../src/capture/browser/find.ts';
import { serveWithThree } from '../../support/apps.ts';
import { project, ROOT, threeFolder, write } from '../../support/cli.ts';
import { installTarball } from '../../support/install.ts';
import { vacantUrl } from '../../support/serve.ts';

/** A copy of a folder outside the checkout, with the tarball and `packages` installed. */
async function installed(folder, packages) {
  const app = project();
  cpSync(join(ROOT, folder), app, { recursive: true });
  await installTarball(app, '185', packages);
  return app;
}

/** Runs the real runner, and returns the last result of each test by its title. */
async function playwright(cwd, args, env) {
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ['node_modules/@playwright/test/cli.js', 'test', '--reporter=json,html', ...args],
    { cwd, env: { ...process.env, SHADOWCHECK_BROWSER: findBrowsers()[0], PLAYWRIGHT_HTML_OPEN: 'never', ...env } },
  ).catch((failure) => failure);
  const { suites, errors } = JSON.parse(stdout);
  expect(errors, stderr).toEqual([]);
  const specs = suites.flatMap((suite) => suite.specs);
  return Object.fromEntries(specs.map(({ title, tests }) => [title, tests[0].results.at(-1)]));
}

test("the example's night fails with its overlay in Playwright's report, and its other states pass", async () => {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(ROOT, 'examples/playwright/package.json')));
  const packages = Object.keys({ ...dependencies, ...devDependencies }).filter((name) => name !== 'three');
  const app = await installed('examples/playwright', packages);
  const edit = (file, from, to) => write(app, file, readFileSync(join(app, file), 'utf8').replace(from, to));
  edit('playwright.config.ts', 'width: 640, height: 360', 'width: 320, height: 180');
  edit('playwright.config.ts', /npx vite/g, `node ${join(ROOT, 'node_modules/vite/bin/vite.js')}`);
  edit('tests/shadows.spec.ts', 'toPassShadowCheck()', 'toPassShadowCheck({ frames: 2, timeoutSeconds: 600 })');
  const results = await playwright(app, [], { PORT: new URL(await vacantUrl()).port });

  expect(Object.values(results).map(({ status }) => status)).toEqual(['passed', 'passed', 'failed']);
  const { error, attachments } = results['the yard at night'];
  expect(error.message).toMatch(/truth\/detachment[\s\S]*Fix: .*shadow\.bias/);
  const overlay = readFileSync(attachments.find(({ name }) => name.startsWith('truth/detachment')).path);
  const data = join(app, 'playwright-report/data');
  expect(readdirSync(data).some((file) => readFileSync(join(data, file)).equals(overlay))).toBe(true);
});

test('the matcher borrows a living page and gives it back, in a CommonJS project with two workers', async () => {
  const app = await installed('test/full/playwright/project', ['@playwright/test']);
  const APP_URL = await serveWithThree({
    'index.html': readFileSync(join(app, 'index.html')),
    'OrbitControls.js': readFileSync(join(threeFolder('185'), 'examples/jsm/controls/OrbitControls.js')),
  });
  const results = Object.entries(await playwright(app, ['--workers=2'], { APP_URL }));
  expect(results).toHaveLength(5);
  expect(results.flatMap(([title, { errors }]) => errors.map(({ message }) => `${title}: ${message}`))).toEqual([]);
});
