import { expect, test } from 'shadowcheck/playwright';

test.use({ launchOptions: { executablePath: process.env.SHADOWCHECK_BROWSER } });

test('a browser without the launch options gets the line to add', async ({ page }) => {
  await page.goto('/?demand');
  const failure = await expect(page).not.toPassShadowCheck().catch(String);
  expect(failure).toContain('launchOptions: webgpuLaunchOptions(),');
});
