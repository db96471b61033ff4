import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { findBrowsers } from '../../src/capture/browser/find.ts';
import { project, ROOT } from './cli.ts';
import { installTarball } from './install.ts';

/** A copy of a folder outside the checkout, with the tarball and `packages` installed. */
export async function installed(folder, packages) {
  const app = project();
  cpSync(join(ROOT, folder), app, { recursive: true });
  await installTarball(app, '185', packages);
  return app;
}

/** Runs the real runner, and returns the last result of each test by its title. */
export async function playwright(cwd, args, env) {
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ['node_modules/@playwright/test/cli.js', 'test', '--reporter=json,html', ...args],
    {
      cwd,
      env: {
        ...process.env,
        SHADOWCHECK_BROWSER: findBrowsers()[0],
        PLAYWRIGHT_HTML_OPEN: 'never',
        NO_COLOR: '1',
        ...env,
      },
    },
  ).catch((failure) => failure);
  const { suites, errors } = JSON.parse(stdout);
  expect(errors, stderr).toEqual([]);
  const specs = suites.flatMap((suite) => suite.specs);
  return Object.fromEntries(specs.map(({ title, tests }) => [title, tests[0].results.at(-1)]));
}
