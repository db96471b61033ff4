import { setTimeout as pause } from 'node:timers/promises';
import type { ConsoleMessage, Page } from '@playwright/test';
import { wasReplaced } from '../capture/app/app-page.ts';
import { placesIn } from '../capture/app/places.ts';
import type { PageDriver, PageEvents } from '../capture/driver.ts';
import type { CasePlan } from '../model/config/plan.ts';
import { type LivePage, RESIZE_BINDING } from '../model/protocol/app.ts';
import { HEARTBEAT_BINDING, type Heartbeat } from '../model/protocol/probe.ts';

/** The pages that have our bindings, each with who hears of the check under way. */
const hearers = new WeakMap<Page, PageEvents | null>();

/** Lends a page of the user's test to one check after another. Closing the driver gives it back. */
export async function livePages(page: Page, { timeoutSeconds }: CasePlan, version: string): Promise<PageDriver> {
  const call = <Name extends keyof LivePage>(name: Name, ...args: Parameters<LivePage[Name]>): Promise<unknown> =>
    page.evaluate(`__SHADOWCHECK__.live.${name}(...JSON.parse(${JSON.stringify(JSON.stringify(args))}))`);
  // What has gone wrong with a page that hangs, or is gone, has been recorded by now.
  const letGo = async (name: 'endCheck' | 'giveBack'): Promise<void> => {
    await Promise.race([call(name).catch(() => {}), pause(timeoutSeconds * 1000, undefined, { ref: false })]);
  };
  if (!hearers.has(page)) {
    hearers.set(page, null);
    await page.exposeFunction(HEARTBEAT_BINDING, (kind: Heartbeat) => hearers.get(page)?.progressed(kind));
    await page.exposeFunction(RESIZE_BINDING, (width: number, height: number) =>
      page.setViewportSize({ width, height }),
    );
  }
  const viewport = page.viewportSize();
  let isBorrowed = false;
  return {
    isLive: true,
    failsOnUncaught: false,
    locate: placesIn,
    browserVersion: async () => version,
    async open(options, events) {
      const logged = (entry: ConsoleMessage): unknown => entry.type() === 'error' && events.loggedError(entry.text());
      hearers.set(page, events);
      page.on('crash', events.crashed).on('pageerror', events.threw).on('console', logged);
      return {
        async load() {
          // A click just before the matcher may be leading to another document.
          await call('borrow', options).catch(async (error) => {
            if (isBorrowed || !wasReplaced(error)) throw error;
            await page.waitForLoadState('domcontentloaded');
            await call('borrow', options);
          });
          isBorrowed = true;
        },
        evaluate: (expression) => page.evaluate(expression),
        async close() {
          page.off('crash', events.crashed).off('pageerror', events.threw).off('console', logged);
          await letGo('endCheck');
        },
      };
    },
    async close() {
      // A check that was cut short may have left the window small.
      if (viewport && page.viewportSize()?.width !== viewport.width)
        await page.setViewportSize(viewport).catch(() => {});
      await letGo('giveBack');
    },
  };
}
