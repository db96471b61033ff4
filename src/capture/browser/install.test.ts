import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer } from 'node:http';
import os from 'node:os';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { project } from '../../../test/support/cli.ts';
import { findBrowsers } from './find.ts';
import { installBrowser } from './install.ts';
import { browserFlags, launchBrowser } from './launch.ts';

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
  expect(findBrowsers(process.execPath)).toEqual([process.execPath]);
  expect(() => findBrowsers()).toThrow('SHADOWCHECK_BROWSER names no-such-browser');
  await expect(launchBrowser({ browser: process.execPath, adapter: 'software' })).rejects.toThrow('did not start');
});

test('a browser that is too old for the probes is closed and refused', async () => {
  const old = { version: async () => 'HeadlessChrome/131.0.6778.85', close: vi.fn(), process: () => null };
  vi.spyOn(puppeteer, 'launch').mockResolvedValue(old);
  await expect(launchBrowser({ browser: process.execPath, adapter: 'software' })).rejects.toThrow(
    'Chrome 140 or later',
  );
  expect(old.close).toHaveBeenCalled();
});

test('Linux on Arm gets advice, and no x86 program', async () => {
  const asked = vi.fn((_, response) => response.writeHead(404).end());
  await bareMachine(asked);
  vi.spyOn(os, 'platform').mockReturnValue('linux');
  vi.spyOn(os, 'arch').mockReturnValue('arm64');
  await expect(installBrowser()).rejects.toThrow('apt-get install chromium');
  expect(asked).not.toHaveBeenCalled();
});

test.skipIf(process.platform === 'win32').each([
  ['error while loading shared libraries: libnss3.so', /libnss3\.so.*lacks a library/s],
  ['FATAL: No usable sandbox!', /No usable sandbox.*PUPPETEER_DANGEROUS_NO_SANDBOX/s],
])('a browser that says "%s" is quoted, with advice', async (complaint, expected) => {
  const browser = join(project({ chrome: `#!/bin/sh\necho '${complaint}' >&2\nsleep 0.1\nexit 127` }), 'chrome');
  chmodSync(browser, 0o755);
  await expect(launchBrowser({ browser, adapter: 'software' })).rejects.toThrow(expected);
});

test('software WebGPU on Windows composites through WARP', () => {
  const angle = (platform) => browserFlags('software', platform, false).filter((flag) => flag.includes('use-angle'));
  expect([angle('win32'), angle('linux')]).toEqual([['--use-angle=d3d11-warp'], ['--use-angle=swiftshader']]);
});
