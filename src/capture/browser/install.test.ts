import { once } from 'node:events';
import { createServer } from 'node:http';
import puppeteer from 'puppeteer-core';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { project } from '../../../test/support/cli.ts';
import { findBrowser } from './find.ts';
import { installBrowser } from './install.ts';
import { launchBrowser } from './launch.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** A machine with neither apt nor a Chrome on its PATH, and a mirror on loopback. */
async function bareMachine(respond) {
  const server = createServer(respond).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  vi.spyOn(which, 'sync').mockReturnValue(null);
  vi.stubEnv('SHADOWCHECK_BROWSER', '');
  vi.stubEnv('SHADOWCHECK_CACHE_DIR', project());
  vi.stubEnv('SHADOWCHECK_DOWNLOAD_URL', `http://127.0.0.1:${server.address().port}`);
}

test('a failed download says what else to do', async () => {
  await bareMachine((_, response) => response.writeHead(404).end());
  await expect(installBrowser()).rejects.toThrow('Install Chrome or Chromium yourself');
});

test('the flag wins over the variable, and a named browser must exist and start', async () => {
  vi.stubEnv('SHADOWCHECK_BROWSER', 'no-such-browser');
  expect(findBrowser(process.execPath)).toBe(process.execPath);
  expect(() => findBrowser()).toThrow('SHADOWCHECK_BROWSER names no-such-browser');
  await expect(launchBrowser({ browser: process.execPath, adapter: 'software' })).rejects.toThrow('did not start');
});

test('a browser that is too old for the probes is closed and refused', async () => {
  const old = { version: async () => 'HeadlessChrome/131.0.6778.85', close: vi.fn() };
  vi.spyOn(puppeteer, 'launch').mockResolvedValue(old);
  await expect(launchBrowser({ browser: process.execPath, adapter: 'software' })).rejects.toThrow(
    'Chrome 140 or later',
  );
  expect(old.close).toHaveBeenCalled();
});
