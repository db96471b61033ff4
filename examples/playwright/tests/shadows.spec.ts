import { expect, test } from 'shadowcheck/playwright';

for (const hour of ['Day', 'Dusk', 'Night']) {
  test(`the yard at ${hour.toLowerCase()}`, async ({ page }) => {
    await page.goto('/');
    await page.getByRole('button', { name: hour }).click();
    await expect(page).toPassShadowCheck();
  });
}
