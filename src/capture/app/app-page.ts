import { setTimeout as pause } from 'node:timers/promises';
import type { Page, Viewport } from 'puppeteer-core';
import { messageOf } from '../../model/errors.ts';
import type { Problem } from '../../model/evidence/case.ts';
import type { AppLoading, AppStatus } from '../../model/protocol/app.ts';
import { TIMEOUTS_OF_WORK } from '../../model/protocol/probe.ts';
import { CaptureProblem } from '../step.ts';
import { Traffic } from './traffic.ts';

/** A page that asks for the next thing as soon as it has the last still gets its frames. */
const LONGEST_WAIT_SHARE = 0.25;
/** Keeps a page that waits for something real, such as a socket, from racing through its own time. */
const IDLE_PAUSE_MS = 20;
/** A dev server reloads a page once or twice, and a login leads through a few. */
const MOST_NAVIGATIONS = 8;

const DESKTOP = { width: 1280, height: 720 };
/** The window is enlarged after so many idle frames, and then ever more seldom. Seconds would differ between machines. */
const ENLARGED_AFTER = 32;

const ENDLESS_RELOADS: Problem = {
  kind: 'scene',
  message: `The page went to a new document more than ${MOST_NAVIGATIONS} times by itself, and never came to rest.`,
  hint: 'Open the address in a private window of Chrome, and look for what reloads or redirects it.',
};

/** No page stays restless for more than a few frames, so this is only ever a reason to go on. */
export const NOT_CALM: Problem = { kind: 'timeout', message: 'The app has not finished loading.' };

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
  /** When the present attempt to load began. Null once a reload has cut it short. */
  private startMs: number | null = performance.now();
  private onReload?: () => void;
  private readonly onProgress: () => void;
  private readonly lastBeatMs: () => number;
  private navigations = 0;
  private busyAtMs = performance.now();
  private idle = { frames: 0, enlargeAfter: ENLARGED_AFTER };

  constructor(page: Page, timeoutSeconds: number, onProgress: () => void, lastBeatMs: () => number) {
    this.lastBeatMs = lastBeatMs;
    this.onProgress = onProgress;
    this.page = page;
    this.traffic = new Traffic(page);
    this.timeoutMs = timeoutSeconds * 1000;
    page.on('pageerror', (error) => this.errors.push(error as Error));
    page.on('request', (request) => {
      if (!request.isNavigationRequest() || request.frame() !== page.mainFrame()) return;
      if (request.url().split('#')[0] === page.url().split('#')[0]) this.onReload?.();
      if (request.redirectChain().length === 0) this.navigations++;
      this.errors.length = 0;
      this.traffic.failures.clear();
    });
  }

  /** Real time since the page last loaded anything, got on with its scene or was acted on. */
  get idleMs(): number {
    return performance.now() - this.busyAtMs;
  }

  get keepsReloading(): boolean {
    return this.navigations > MOST_NAVIGATIONS;
  }

  /** It moves on while the page loads files and builds shaders. */
  private get deadlineMs(): number {
    const { startMs, timeoutMs } = this;
    if (startMs === null) return 0;
    return Math.min(Math.max(startMs, this.lastBeatMs()) + timeoutMs, startMs + TIMEOUTS_OF_WORK * timeoutMs);
  }

  /** Gives the page frame after frame until `check` has no objection. Past the deadline, a calm page's is thrown. */
  async until(check: () => Promise<Problem | null> | Problem | null): Promise<void> {
    for (;;) {
      if (this.keepsReloading) throw new CaptureProblem(ENDLESS_RELOADS);
      try {
        this.onProgress();
        await this.finishLoads();
        const objection = await check();
        if (!objection) return;
        if (this.status?.isCalm) {
          if (performance.now() > this.deadlineMs) throw new CaptureProblem(objection);
          await pause(IDLE_PAUSE_MS);
        }
        this.status = await this.call('step');
        this.idle.frames++;
        if (this.status.hasProgressed) this.noteWork();
      } catch (error) {
        // A dev server reloads the page when it has found a new dependency, and a step may follow a link.
        if (!wasReplaced(error) || performance.now() > this.deadlineMs) throw error;
        this.status = undefined;
      }
    }
  }

  /**
   * Returns what hinders an attempt. A page is seldom laid out for a window as small as the picture, where its buttons
   * may lie outside or under each other, so a hindered attempt is made again in a desktop's window.
   */
  async inAnyWindow<Hindrance>(attempt: () => Promise<Hindrance>): Promise<Hindrance> {
    const hindrance = await attempt();
    if (!hindrance || this.idle.frames < this.idle.enlargeAfter) return hindrance;
    this.idle.enlargeAfter = 2 * this.idle.frames;
    const own = this.page.viewport() as Viewport;
    const [width, height] = [Math.max(own.width, DESKTOP.width), Math.max(own.height, DESKTOP.height)];
    await this.page.setViewport({ ...own, width, height });
    return attempt().finally(() => this.page.setViewport(own));
  }

  /** A reload undoes what `work` has done to the page, so it is then cut short and run once more. */
  async outlastReload(work: () => Promise<void>): Promise<void> {
    this.onReload = () => {
      this.startMs = null;
    };
    await work().catch((error) => this.startMs === null || Promise.reject(error));
    this.onReload = undefined;
    if (this.startMs !== null) return;
    this.startMs = performance.now();
    await this.disturb();
    await work();
  }

  /** Call it before another attempt to load. */
  begin(): void {
    this.startMs = performance.now();
    this.noteWork();
    this.navigations = 0;
    this.status = undefined;
  }

  /** A button is often there before its handler is. */
  comeToRest(): Promise<void> {
    return this.until(() => (this.status?.isCalm ? null : NOT_CALM));
  }

  /** Lets `seconds` of the page's own time pass. */
  async wait(seconds: number): Promise<void> {
    for (let left = seconds; left > 0; left--) {
      this.onProgress();
      await this.call('wait', Math.min(1, left)).catch((error) => wasReplaced(error) || Promise.reject(error));
      await this.traffic.finish();
    }
  }

  /** Call it after acting on the page. */
  async disturb(): Promise<void> {
    this.navigations = 0;
    this.status = undefined;
    this.noteWork();
    await this.call('disturb').catch((error) => wasReplaced(error) || Promise.reject(error));
  }

  private noteWork(): void {
    this.busyAtMs = performance.now();
    this.idle = { frames: 0, enlargeAfter: ENLARGED_AFTER };
  }

  private async finishLoads(): Promise<void> {
    const untilMs = Math.min(this.deadlineMs, performance.now() + this.timeoutMs * LONGEST_WAIT_SHARE);
    for (let isBusy = true; isBusy && performance.now() < untilMs; ) {
      const hasWorked = await this.call('finishWork');
      const hasLoaded = await this.traffic.finish();
      if (hasLoaded) this.noteWork();
      isBusy = hasWorked || hasLoaded;
    }
  }

  call<Name extends keyof AppLoading>(
    name: Name,
    ...args: Parameters<AppLoading[Name]>
  ): Promise<Awaited<ReturnType<AppLoading[Name]>>> {
    return this.page.evaluate(`__SHADOWCHECK__.app.${name}(${args})`) as Promise<Awaited<ReturnType<AppLoading[Name]>>>;
  }
}
