import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveWithThree } from '../../support/apps.ts';
import { threeFolder, write } from '../../support/cli.ts';
import { installed, playwright } from '../../support/playwright.ts';
import { contentsOf, read } from '../../support/tiny-project.ts';

const SPEC = `import { expect, test } from 'shadowcheck/playwright';
const secret = (name) => process.env.MARKER + name;
test.use({
  extraHTTPHeaders: { authorization: 'Bearer ' + secret('header') },
  httpCredentials: { username: secret('user'), password: secret('password') },
  storageState: { cookies: [], origins: [{ origin: new URL(process.env.APP_URL).origin, localStorage: [{ name: 'a', value: secret('saved') }] }] },
});
test('secrets', async ({ page, context, baseURL }) => {
  await context.addCookies([{ name: 'session', value: secret('cookie'), url: baseURL }]);
  await page.setExtraHTTPHeaders({ 'x-key': secret('late') });
  await page.goto('/?token=' + secret('query') + '#' + secret('hash'));
  await page.waitForFunction('window.app');
  await page.evaluate(([all, local, session]) => {
    history.replaceState(null, '', '/');
    localStorage.a = local;
    sessionStorage.b = session;
    app.door.name = app.sun.name = all;
    app.door.position.x = 2;
  }, ['header user password saved cookie late query hash local session'.split(' ').map(secret).join(' '), secret('local'), secret('session')]);
  const options = { frames: 2, timeoutSeconds: 600, checks: ['truth'] };
  await expect.soft(page).toPassShadowCheck(options);
  await page.evaluate('void setInterval(() => reportError(new Error(app.door.name)), 10)');
  await expect(page).toPassShadowCheck(options);
});`;

test("no secret of a test reaches the matcher's message, annotations, attachments or report", async () => {
  const app = await installed('test/smoke/playwright-project', ['@playwright/test']);
  write(app, 'secrets.spec.ts', SPEC);
  const APP_URL = await serveWithThree({
    'index.html': read(app, 'index.html'),
    'OrbitControls.js': read(threeFolder('185'), 'examples/jsm/controls/OrbitControls.js'),
  });
  const { secrets } = await playwright(app, ['secrets.spec.ts'], { APP_URL, MARKER: 'marker7' });
  expect(secrets.errors[0].message).toMatch(/truth\/stale\)\s+(… ){9}…/);
  expect(secrets.errors[1].message).toMatch(/The page threw: .*(… ){9}…/);
  const stored = Object.entries(contentsOf(join(app, 'test-results')));
  expect(stored.length).toBeGreaterThan(6);
  expect([JSON.stringify(secrets), ...stored.flat()].flatMap((text) => text.match(/.{0,40}marker7\w*/g) ?? [])).toEqual(
    [],
  );
});
