import type { BrowserContext } from '@playwright/test';
import { probeScript } from '../capture/bundle/probe-bundle.ts';
import type { AdapterType } from '../model/config/plan.ts';
import { rememberNavigations } from './test-secrets.ts';

/** What this worker's launch options ask for. */
export const worker: { adapter: AdapterType } = { adapter: 'software' };

const watched = new WeakSet<BrowserContext>();

/** Playwright names no browser for a persistent context. */
export const isChromium = (context: BrowserContext): boolean =>
  (context.browser()?.browserType().name() ?? 'chromium') === 'chromium';

/**
 * Lets `toPassShadowCheck` check the pages that this context loads from now on. `test` does that for every context of
 * its `browser`; call it for one from elsewhere.
 *
 * @example
 * const context = await watchShadows(await chromium.launchPersistentContext(folder, webgpuLaunchOptions()));
 */
export async function watchShadows(context: BrowserContext): Promise<BrowserContext> {
  if (watched.has(context) || !isChromium(context)) return context;
  watched.add(context);
  rememberNavigations(context);
  // Nobody knows yet which checks will run, and until then the app must look as it does without us.
  await context.addInitScript(await probeScript({ replay: true, stacks: true, environments: true, present: true }));
  return context;
}
