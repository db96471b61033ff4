// The least that a screenshot test of an app does: node bare-app.js ADAPTER FILE.png URL [SELECTOR_TO_CLICK...]
import { launchBrowser } from '../../dist/capture/browser/launch.js';

const [adapter, path, url, ...selectors] = process.argv.slice(2);
const browser = await launchBrowser({ adapter });
try {
  const page = await browser.newPage();
  await page.setViewport({ width: 640, height: 360 });
  await page.goto(url, { timeout: 0 });
  for (const selector of selectors) await page.locator(selector).setTimeout(0).click();
  await page.waitForSelector('canvas', { timeout: 0 });
  await page.waitForNetworkIdle({ timeout: 0 });
  for (let frame = 0; frame < 60; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.screenshot({ path });
} finally {
  await browser.close();
}
