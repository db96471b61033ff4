import { expect as baseExpect, test as baseTest, type LaunchOptions } from '@playwright/test';
import { browserFlags } from '../capture/browser/launch.ts';
import type { AdapterType } from '../model/config/plan.ts';
import { parseAdapter } from '../run/plan/flags.ts';
import { toPassShadowCheck } from './matcher.ts';
import { rememberOptions } from './test-secrets.ts';
import { watchShadows, worker } from './watch-shadows.ts';

export type { ShadowCheckOptions } from './check-page.ts';
export { watchShadows };

const flagsFor = (adapter: AdapterType): string[] => browserFlags(adapter, process.platform, false);

/**
 * What Chromium needs to offer WebGPU: on the CPU, which draws the same pixels everywhere, or on the machine's GPU.
 * `SHADOWCHECK_BROWSER` names a Chrome to use in place of Playwright's own.
 *
 * @example
 * export default defineConfig({ projects: [{ name: 'chromium', use: { launchOptions: webgpuLaunchOptions() } }] });
 */
export function webgpuLaunchOptions(adapter: AdapterType = 'software'): LaunchOptions & { args: string[] } {
  return { args: flagsFor(parseAdapter(adapter)), executablePath: process.env.SHADOWCHECK_BROWSER || undefined };
}

/** Playwright's `test`. Its pages can be given to `toPassShadowCheck`. */
export const test: typeof baseTest = baseTest.extend({
  browser: [
    async ({ browser, launchOptions: { args = [] } }, use) => {
      const asksFor = (adapter: AdapterType): boolean => flagsFor(adapter).every((flag) => args.includes(flag));
      worker.adapter = asksFor('hardware') && !asksFor('software') ? 'hardware' : 'software';
      // A team's fixtures often make contexts of their own, one for each role that logs in.
      const newContext = browser.newContext.bind(browser);
      browser.newContext = async (options) => {
        const context = await newContext(options);
        rememberOptions(context, options);
        return watchShadows(context);
      };
      await use(browser);
    },
    { scope: 'worker' },
  ],
  context: async ({ context, storageState, httpCredentials, extraHTTPHeaders }, use) => {
    rememberOptions(context, { storageState, httpCredentials, extraHTTPHeaders });
    await use(await watchShadows(context));
  },
});

/** Playwright's `expect`, with `toPassShadowCheck`. */
export const expect = baseExpect.extend({ toPassShadowCheck });
