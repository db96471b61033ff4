import { setTimeout } from 'node:timers/promises';
import type { Browser } from 'puppeteer-core';
import { type LaunchOptions, launchBrowser } from './launch.ts';

const CLOSE_TIMEOUT_MS = 3000;

/** One browser that is started on first use, and again after it dies or is closed. */
export class BrowserSession {
  readonly #options: LaunchOptions;
  #launch: Promise<Browser> | undefined;

  constructor(options: LaunchOptions) {
    this.#options = options;
  }

  async browser(): Promise<Browser> {
    if (this.#launch && !(await this.#launch).connected) await this.close();
    this.#launch ??= launchBrowser(this.#options);
    return this.#launch;
  }

  /** Ends in bounded time, even if the browser hangs. */
  async close(): Promise<void> {
    const launch = this.#launch;
    this.#launch = undefined;
    const browser = await launch?.catch(() => undefined);
    if (!browser) return;
    const closed = browser.close().catch(() => undefined);
    await Promise.race([closed, setTimeout(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
    browser.process()?.kill('SIGKILL');
  }
}
