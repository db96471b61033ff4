import { spawnSync } from 'node:child_process';
import { BrowserPlatform, detectBrowserPlatform, install } from '@puppeteer/browsers';
import which from 'which';
import { messageOf, UnavailableError } from '../../model/errors.ts';
import { browserCacheDirectory, PINNED_BROWSER } from './find.ts';

const APT_PACKAGE = 'chromium-headless-shell';

const apt = (command: string, args: string[], stdio: 'inherit' | 'pipe') =>
  spawnSync(command, args, {
    stdio,
    encoding: 'utf8',
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive', LC_ALL: 'C' },
  });

/** Debian's build brings its shared libraries with it, which a download cannot. Null where apt does not offer it. */
function installWithApt(): string | null {
  if (process.getuid?.() !== 0 || !which.sync('apt-get', { nothrow: true })) return null;
  apt('apt-get', ['update', '-qq'], 'inherit');
  if (!/Candidate: \d/.test(apt('apt-cache', ['policy', APT_PACKAGE], 'pipe').stdout ?? '')) return null;
  apt('apt-get', ['install', '-y', '-qq', '--no-install-recommends', APT_PACKAGE], 'inherit');
  return which.sync(APT_PACKAGE, { nothrow: true });
}

async function download(): Promise<string> {
  // The downloader takes Linux on Arm for x86, and would fetch a program that cannot run.
  if (detectBrowserPlatform() === BrowserPlatform.LINUX_ARM)
    throw new UnavailableError('On Linux for Arm, install Chromium from your system: sudo apt-get install chromium');
  const baseUrl = process.env.SHADOWCHECK_DOWNLOAD_URL || undefined;
  try {
    return (await install({ ...PINNED_BROWSER, cacheDir: browserCacheDirectory(), baseUrl })).executablePath;
  } catch (error) {
    throw new UnavailableError(
      `Chrome for Testing ${PINNED_BROWSER.buildId} could not be downloaded: ${messageOf(error)}\nInstall Chrome or Chromium yourself, or name a mirror in SHADOWCHECK_DOWNLOAD_URL.`,
    );
  }
}

/** Installs a headless Chrome where `findBrowsers` will see it, and returns its path. */
export const installBrowser = async (): Promise<string> => installWithApt() ?? download();
