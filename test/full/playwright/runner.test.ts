import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, write } from '../../support/cli.ts';
import { installed, playwright } from '../../support/playwright.ts';
import { vacantUrl } from '../../support/serve.ts';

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
