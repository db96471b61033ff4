import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { launchBrowser } from '../../src/capture/browser/launch.ts';

const PACKAGES = { 185: 'three', 186: 'three-r186', 187: 'three-r187', 188: 'three-r188' };
const root = fileURLToPath(new URL('../..', import.meta.url));

/** One browser, in which `call` runs an export of a module on a fresh page, against a revision of three. */
export async function openBrowser(entry, adapter = 'software') {
  const bundles = new Map();
  const server = createServer((request, response) => {
    const script = bundles.get(request.url);
    response.writeHead(200, {
      'content-type': script ? 'text/javascript' : 'text/html',
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-embedder-policy': 'require-corp',
    });
    response.end(script ?? '<!doctype html>');
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const browser = await launchBrowser({ adapter });

  /** `device` is one of those in node-rig.js. */
  async function call(revision, name, argument, device = 'webgpu') {
    const path = `/${revision}.js`;
    if (!bundles.has(path)) {
      const alias = { three: PACKAGES[revision] };
      const options = { absWorkingDir: root, bundle: true, format: 'esm', write: false, alias };
      bundles.set(path, (await build({ ...options, entryPoints: [fileURLToPath(entry)] })).outputFiles[0].text);
    }
    const page = await browser.newPage();
    const errors = [];
    page.on('console', (message) => {
      const isComplaint =
        ['error', 'warn'].includes(message.type()) && !/software WebGL|CONTEXT_LOST_WEBGL/.test(message.text());
      if (isComplaint) errors.push(message.text());
    });
    try {
      await page.goto(`http://127.0.0.1:${server.address().port}/#${device}`);
      const result = await page.evaluate(`import('${path}').then((m) => m.${name}(${JSON.stringify(argument)}))`);
      if (errors.length > 0) throw new Error(`The page logged: ${errors.slice(0, 3).join('\n')}`);
      return result;
    } finally {
      await page.close();
    }
  }
  return { call, close: () => browser.close().then(() => server.close()) };
}
