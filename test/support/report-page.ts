import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import type { Browser } from 'puppeteer-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchBrowser } from '../../src/capture/browser/launch.ts';
import { htmlReporter } from '../../src/report/html.ts';
import { project, write } from './cli.ts';

let browser: Browser;
const pages = [];
const troubles = [];

beforeAll(async () => {
  browser = await launchBrowser({ adapter: 'software' });
});
afterAll(() => browser?.close());
afterEach(async () => {
  await Promise.all(pages.splice(0).map((page) => page.close()));
  expect(troubles.splice(0)).toEqual([]);
});

export const openReport = (folder, hash = '') => openPage(pathToFileURL(join(folder, 'index.html')).href + hash);

/** An error in the page, or a request for anything but a file or its own server, fails the test. */
export async function openPage(url) {
  const page = await browser.newPage();
  pages.push(page);
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && troubles.push(message.text()));
  page.on(
    'request',
    (request) => /^(file|data):/.test(request.url()) || request.url().startsWith(url) || troubles.push(request.url()),
  );
  await page.setViewport({ width: 1100, height: 800 });
  await page.goto(url);
  return page;
}

export const textsOf = (page, selector) => page.$$eval(selector, (all) => all.map((each) => each.textContent));

/** Presses the button that has this text, with the mouse. */
export const press = (page, text) => page.click(`button::-p-text(${text})`);

/** Does something that changes the address, and waits until the viewer has drawn the new page. */
export async function navigate(page, act) {
  await page.evaluate(() => {
    window.navigated = new Promise((resolve) => addEventListener('hashchange', () => resolve(), { once: true }));
  });
  await act();
  await page.evaluate(() => window.navigated);
}

/** One colour, with a white pixel in the top left corner. */
function png(colour) {
  const image = new PNG({ width: 16, height: 9 });
  image.data.fill(`${colour}ff`, 'hex').fill(255, 0, 4);
  return PNG.sync.write(image);
}

/** `pictures` are given by their colour, and `files` by their bytes. */
export async function written(report, pictures = {}, files = {}) {
  const folder = project({ ...files, 'index.html': await htmlReporter.render(report, (path) => files[path]) });
  for (const [file, colour] of Object.entries(pictures)) write(folder, file, png(colour));
  return folder;
}

/** The colours that the first picture viewer shows at these shares of its width, a little below its top. */
export async function coloursOnStage(page, ...across) {
  const { width, height, data } = PNG.sync.read(Buffer.from(await (await page.$('.stages')).screenshot()));
  const startOf = (share) => 4 * (Math.round(height * 0.3) * width + Math.round(width * share));
  return across.map((share) => data.toString('hex', startOf(share), startOf(share) + 3));
}

export const picture = (role, group, file = `${role}.png`) => ({ file, role, group, caption: `${role} of ${group}` });
