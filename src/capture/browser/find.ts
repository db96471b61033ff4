import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Browser, computeExecutablePath, detectBrowserPlatform } from '@puppeteer/browsers';
import which from 'which';
import { UnavailableError } from '../../model/errors.ts';

/** The Chrome for Testing that `install-browser` downloads: the build that our Puppeteer was released against. */
export const PINNED_BROWSER = { browser: Browser.CHROMEHEADLESSSHELL, buildId: '148.0.7778.97' };

// The headless shells come first: they start in a quarter of the time and draw the same pixels.
const COMMANDS = [
  'chromium-headless-shell',
  'chrome-headless-shell',
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'chrome',
];

export const isRemoteBrowser = (browser: string): boolean => /^wss?:\/\//i.test(browser);

export const browserCacheDirectory = (): string =>
  process.env.SHADOWCHECK_CACHE_DIR || join(homedir(), '.cache', 'shadowcheck');

function usualLocations(): string[] {
  if (process.platform === 'darwin') {
    return ['/Applications', join(homedir(), 'Applications')].flatMap((root) =>
      ['Google Chrome', 'Chromium'].map((name) => join(root, `${name}.app`, 'Contents', 'MacOS', name)),
    );
  }
  if (process.platform === 'win32') {
    return [process.env.PROGRAMFILES, process.env['PROGRAMFILES(X86)'], process.env.LOCALAPPDATA].flatMap((root) =>
      root ? [join(root, 'Google', 'Chrome', 'Application', 'chrome.exe')] : [],
    );
  }
  return ['/opt/google/chrome/chrome'];
}

const installedByUs = (): string[] =>
  detectBrowserPlatform() ? [computeExecutablePath({ ...PINNED_BROWSER, cacheDir: browserCacheDirectory() })] : [];

const onPath = (command: string): string | null => which.sync(command, { nothrow: true });

function namedBrowser(name: string, origin: string): string {
  if (isRemoteBrowser(name)) return name;
  const path = existsSync(name) ? resolve(name) : onPath(name);
  if (path) return path;
  throw new UnavailableError(
    `${origin} names ${name}, which does not exist. Correct it, or leave it out and run: npx shadowcheck install-browser`,
  );
}

/** The executable or `ws://` address to use, or null on a machine with no Chrome. A named one must exist. */
export function findBrowser(flag?: string): string | null {
  if (flag) return namedBrowser(flag, '--browser');
  if (process.env.SHADOWCHECK_BROWSER) return namedBrowser(process.env.SHADOWCHECK_BROWSER, 'SHADOWCHECK_BROWSER');
  const candidates = [...COMMANDS.map(onPath), ...usualLocations(), ...installedByUs()];
  return candidates.find((path) => path !== null && existsSync(path)) ?? null;
}
