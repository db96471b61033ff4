import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveWithThree } from '../support/apps.ts';
import { threeFolder } from '../support/cli.ts';
import { installed, playwright } from '../support/playwright.ts';

test('the matcher borrows a living page and gives it back, in a CommonJS project with two workers', async () => {
  const app = await installed('test/smoke/playwright-project', ['@playwright/test']);
  const APP_URL = await serveWithThree({
    'index.html': readFileSync(join(app, 'index.html')),
    'OrbitControls.js': readFileSync(join(threeFolder('185'), 'examples/jsm/controls/OrbitControls.js')),
  });
  const results = Object.entries(await playwright(app, ['--workers=2'], { APP_URL }));
  expect(results).toHaveLength(6);
  expect(results.flatMap(([title, { errors }]) => errors.map(({ message }) => `${title}: ${message}`))).toEqual([]);
});
