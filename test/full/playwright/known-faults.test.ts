import { expect, test } from 'vitest';
import { serveWithThree } from '../../support/apps.ts';
import { shadowcheck, threeFolder, write } from '../../support/cli.ts';
import { installed, playwright } from '../../support/playwright.ts';
import { read } from '../../support/tiny-project.ts';

const SPEC = `import { expect, test } from 'shadowcheck/playwright';
test('door', async ({ page }) => {
  test.setTimeout(0);
  await page.goto('/');
  await page.waitForFunction('window.app');
  await page.evaluate('app.door.position.x = 2');
  // Progress is printed after a silence, so this process's clock runs fast.
  const now = performance.now.bind(performance);
  performance.now = () => now() * 100;
  await expect(page).toPassShadowCheck({ frames: 2, timeoutSeconds: 3600, checks: ['truth'] });
});`;

test("the command in a test's failure makes its faults known, and the test then passes and counts them", async () => {
  const app = await installed('test/smoke/playwright-project', ['@playwright/test']);
  write(app, 'door.spec.ts', SPEC);
  const APP_URL = await serveWithThree({
    'index.html': read(app, 'index.html'),
    'OrbitControls.js': read(threeFolder('185'), 'examples/jsm/controls/OrbitControls.js'),
  });
  const run = async () => (await playwright(app, ['door.spec.ts'], { APP_URL })).door;
  const { error, stderr } = await run();
  expect(JSON.stringify(stderr)).toContain('truth (check 1 of 1');
  expect(error.message).toContain('--known-faults');
  const [command] = /approve --run \w+ --known-faults.*/.exec(error.message);
  expect((await shadowcheck(app, command.split(' '))).code).toBe(0);
  const notes = ['Judged 1 caster and 1 shadow-casting light.', '1 known fault'];
  expect(await run()).toMatchObject({ status: 'passed', annotations: notes.map((description) => ({ description })) });
});
