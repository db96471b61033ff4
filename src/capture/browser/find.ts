import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Browser, computeExecutablePath, detectBrowserPlatform } from '@puppeteer/browsers';
import which from 'which';
import { UnavailableError } from '../../model/errors.ts';
import { ownCommand } from '../../store/own-command.ts';

/** The Chrome for Testing that `install-browser` downloads: the release that the benchmarks and the tests run on. */
export const PINNED_BROWSER = { browser: Browser.CHROMEHEADLESSSHELL, buildId: '156.0.8078.47' };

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

function namedBrowser(name: string, origin: string): string {
  if (isRemoteBrowser(name)) return name;
  const path = existsSync(name) ? resolve(name) : which.sync(name, { nothrow: true });
  if (path) return path;
  throw new UnavailableError(
    `${origin} names ${name}, which does not exist. Correct it, or leave it out and run: ${ownCommand('install-browser')}`,
  );
}

/** The executables, or the `ws://` address, to try in turn. A named one must exist, and no other stands in for it. */
export function findBrowsers(flag?: string): string[] {
  if (flag) return [namedBrowser(flag, '--browser')];
  if (process.env.SHADOWCHECK_BROWSER) return [namedBrowser(process.env.SHADOWCHECK_BROWSER, 'SHADOWCHECK_BROWSER')];
  const onPaths = COMMANDS.flatMap((command) => which.sync(command, { nothrow: true, all: true }) ?? []);
  const present = [...installedByUs(), ...onPaths, ...usualLocations()].filter((path) => existsSync(path));
  return present.filter((path, at) => present.findIndex((other) => realpathSync(other) === realpathSync(path)) === at);
}
