import { stripVTControlCharacters } from 'node:util';
import { mergeExpects, mergeTests, expect as plainExpect, test as plainTest } from '@playwright/test';
import { gated } from 'shadowcheck';
import { expect as shadowExpect, test as shadowTest } from 'shadowcheck/playwright';

const teamTest = plainTest.extend({
  admin: async ({ browser }, use) => use(await (await browser.newContext()).newPage()),
});
const test = mergeTests(shadowTest, teamTest);
const expect = mergeExpects(
  plainExpect.extend({
    toBeNear: (value, other, within) => ({
      pass: Math.abs(value - other) < within,
      message: () => `${value} is not ${other}`,
    }),
  }),
  shadowExpect,
);

const QUICK = { frames: 2, timeoutSeconds: 600 };
const TRUTH = { ...QUICK, checks: ['truth'] };
const VIEWS = { above: { position: [2, 9, -3], target: [0, 0, 0], fov: 30 } };

async function open(page, query = '') {
  await page.goto(`/?${query}`);
  await page.waitForFunction('window.app');
}

const cameraOf = (page) =>
  page.evaluate('[app.camera.position.toArray(), app.camera.rotation.toArray(), app.camera.fov, app.controls?.target]');
/** Playwright turns colours on in its workers. */
const failureOf = async (assertion) => stripVTControlCharacters(await assertion.then(() => 'it passed', String));

test('it judges each state in turn, and the app runs on', async ({ page }, info) => {
  await open(page);
  expect(await page.evaluate('Date.now()')).toBeNear(Date.now(), 10_000);
  const camera = await cameraOf(page);

  await expect(page).toPassShadowCheck({ ...QUICK, views: VIEWS });
  expect(info.annotations.map(({ description }) => description).join()).toContain(
    'Skipped golden, cache, presentation',
  );
  expect(await cameraOf(page)).toEqual(camera);
  expect(await page.evaluate('Date.now()')).toBeNear(Date.now(), 10_000);
  const { frames, ticks } = await page.evaluate('({ frames: app.frames, ticks: app.ticks })');
  await page.waitForFunction(`app.frames > ${frames} + 3 && app.ticks > ${ticks} + 3`);

  await page.evaluate('app.door.position.x = 2');
  expect(await failureOf(expect(page).toPassShadowCheck(TRUTH))).toMatch(
    /truth\/stale\)\s+door [\s\S]*Fix: .*needsUpdate/,
  );
  expect(info.attachments).toContainEqual(expect.objectContaining({ contentType: 'image/png' }));
  await expect(page).not.toPassShadowCheck(TRUTH);
  await expect(page).toPassShadowCheck({ ...TRUTH, waivers: [{ rule: 'truth/stale', why: 'known' }] });

  await page.evaluate('app.sun.shadow.needsUpdate = true');
  const budgets = [gated('shadow.bytes', { max: '1 KiB', why: 'too little' })];
  const checks = ['truth', 'trace', 'resources', 'lifecycle'];
  const overBudget = await failureOf(expect(page).toPassShadowCheck({ ...QUICK, checks, budgets }));
  expect(overBudget).toContain('too little');
  expect(overBudget).not.toContain('truth/');
  expect(await page.evaluate('app.hasGoneBack')).toBe(false);
});

test('a map that the app draws during a check is really drawn, and a timer fires once', async ({ admin: page }) => {
  await open(page);
  await page.evaluate(`app.firings = 0;
    addEventListener('resize', () => { app.door.position.x = 2; app.sun.shadow.needsUpdate = true; }, { once: true });
    addEventListener('resize', () => setTimeout(() => app.firings++, 5), { once: true })`);
  await expect(page).toPassShadowCheck({ ...QUICK, checks: ['lifecycle'] });
  await expect(page).toPassShadowCheck(TRUTH);
  expect(await page.evaluate('[app.firings, app.door.position.x, innerWidth]')).toEqual([1, 2, 160]);
});

test("shimmer is measured under Playwright's own clock, unless that is paused", async ({ page }) => {
  const SHIMMER = { ...QUICK, checks: ['shimmer'] };
  await page.clock.install();
  await open(page, 'follow');
  expect(await failureOf(expect(page).toPassShadowCheck(SHIMMER))).toContain('shimmer/crawl');
  await page.clock.pauseAt((await page.evaluate('Date.now()')) + 60_000);
  expect(await failureOf(expect(page).toPassShadowCheck(SHIMMER))).toContain('page.clock.resume()');
});

test('an app that draws on demand shows the same picture afterwards', async ({ page }) => {
  await open(page, 'demand&orbit');
  const [camera, picture] = [await cameraOf(page), await page.screenshot()];
  await expect(page).toPassShadowCheck({ ...QUICK, views: VIEWS, path: [VIEWS.above].map(({ fov, ...pose }) => pose) });
  expect(await cameraOf(page)).toEqual(camera);
  expect((await page.screenshot()).equals(picture)).toBe(true);
});

test('what cannot be checked fails with its reason, under .not too', async ({
  page,
  playwright,
  launchOptions,
  baseURL,
}) => {
  await open(page, 'demand');
  const blind = { ...TRUTH, views: { sky: { position: [0, 5, 0], target: [0, 9, 1] } } };
  expect(await failureOf(expect(page).not.toPassShadowCheck(blind))).toMatch(/is inconclusive[\s\S]*shows no object/);
  expect(await failureOf(expect(page).not.toPassShadowCheck({ checks: ['golden'] }))).toContain('Skipped golden');
  expect(await failureOf(expect(page).toPassShadowCheck({ check: [] }))).toContain('"checks"');
  expect(await failureOf(expect(page).toPassShadowCheck({ frames: 0 }))).toContain('toPassShadowCheck(): frames');

  const bare = await playwright.chromium.launch({ ...launchOptions, args: [] });
  const unwatched = await bare.newPage({ baseURL });
  await open(unwatched, 'demand');
  expect(await failureOf(expect(unwatched).toPassShadowCheck())).toContain('without shadowcheck');
  await bare.close();
});
