// Calls the exports of a module in Chrome, each on a fresh page.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { launchBrowser } from '../../dist/capture/browser/launch.js';

/** `three` names the package that stands for it. */
export async function openPages(entry, launchOptions, three = 'three') {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(entry)],
    alias: { three },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const server = createServer(({ url }, response) => {
    const isScript = url === '/page.js';
    // Only an isolated page has a fine clock.
    response.writeHead(200, {
      'content-type': isScript ? 'text/javascript' : 'text/html',
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-embedder-policy': 'require-corp',
    });
    response.end(isScript ? outputFiles[0].text : '<!doctype html>');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const browser = await launchBrowser(launchOptions);

  async function call(name, argument) {
    // A page in a context of its own has a window of its own, and so gets animation frames beside others.
    const context = await browser.createBrowserContext();
    const page = await context.newPage();
    const complaints = [];
    page.on('console', (message) => {
      const isComplaint =
        ['error', 'warn'].includes(message.type()) && !/software WebGL|GPU stall/.test(message.text());
      if (isComplaint) complaints.push(message.text());
    });
    try {
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      const result = await page.evaluate(`import('/page.js').then((it) => it.${name}(${JSON.stringify(argument)}))`);
      if (complaints.length > 0) throw new Error(`The page logged: ${complaints[0]}`);
      return result;
    } finally {
      await context.close();
    }
  }
  return { call, browser: await browser.version(), close: () => browser.close().then(() => server.close()) };
}
