import { setTimeout as pause } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import type { AppLoading, AppStatus } from '../../model/app.ts';
import { messageOf } from '../../model/errors.ts';
import type { Problem } from '../../model/evidence/case.ts';
import { CaptureProblem } from '../step.ts';
import { Traffic } from './traffic.ts';

/** A page that asks for the next thing as soon as it has the last still gets its frames. */
const LONGEST_WAIT_SHARE = 0.25;
/** Leaves time to say what the page was waiting for, before the session gives up on it. */
const TIMEOUT_SHARE = 0.9;
/** Keeps a page that waits for something real, such as a socket, from racing through its own time. */
const IDLE_PAUSE_MS = 20;

export const wasReplaced = (error: unknown): boolean =>
  /context was destroyed|Cannot find context/i.test(messageOf(error));

/** An app's page while it loads. Its clock moves only here, and only when nothing that it has asked for is due. */
export class AppPage {
  readonly page: Page;
  readonly traffic: Traffic;
  /** What the page has thrown and not caught. */
  readonly errors: Error[] = [];
  status?: AppStatus;
  private readonly timeoutMs: number;
  private readonly deadlineMs: number;
  private busyAtMs = performance.now();

  constructor(page: Page, timeoutSeconds: number) {
    this.page = page;
    this.traffic = new Traffic(page);
    this.timeoutMs = timeoutSeconds * 1000;
    this.deadlineMs = performance.now() + this.timeoutMs * TIMEOUT_SHARE;
    page.on('pageerror', (error) => this.errors.push(error as Error));
    page.on('request', (request) => {
      if (!request.isNavigationRequest() || request.frame() !== page.mainFrame()) return;
      this.errors.length = 0;
      this.traffic.failures.clear();
    });
  }

  /** Real time since the page last loaded anything or was acted on. */
  get idleMs(): number {
    return performance.now() - this.busyAtMs;
  }

  /** Gives the page frame after frame until `check` has no objection. At the deadline, throws the last one. */
  async until(check: () => Promise<Problem | null> | Problem | null): Promise<void> {
    let objection: Problem | null = null;
    do {
      try {
        await this.finishLoads();
        objection = await check();
        if (!objection) return;
        if (this.status?.isCalm) await pause(IDLE_PAUSE_MS);
        this.status = await this.call('step');
      } catch (error) {
        // A dev server reloads the page when it has found a new dependency, and a step may follow a link.
        if (!wasReplaced(error)) throw error;
        this.status = undefined;
      }
    } while (!objection || performance.now() < this.deadlineMs);
    throw new CaptureProblem(objection);
  }

  /** Call it after acting on the page. */
  async disturb(): Promise<void> {
    this.status = undefined;
    this.busyAtMs = performance.now();
    await this.call('disturb').catch((error) => wasReplaced(error) || Promise.reject(error));
  }

  private async finishLoads(): Promise<void> {
    const untilMs = Math.min(this.deadlineMs, performance.now() + this.timeoutMs * LONGEST_WAIT_SHARE);
    for (let isBusy = true; isBusy && performance.now() < untilMs; ) {
      const hasWorked = await this.call('finishWork');
      const hasLoaded = await this.traffic.finish();
      if (hasLoaded) this.busyAtMs = performance.now();
      isBusy = hasWorked || hasLoaded;
    }
  }

  private call<Name extends keyof AppLoading>(name: Name): Promise<Awaited<ReturnType<AppLoading[Name]>>> {
    return this.page.evaluate(`__SHADOWCHECK__.app.${name}()`) as Promise<Awaited<ReturnType<AppLoading[Name]>>>;
  }
}
