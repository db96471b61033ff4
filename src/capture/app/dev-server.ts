import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { setTimeout as pause } from 'node:timers/promises';
import type { HTTPRequest, JSHandle, Page } from 'puppeteer-core';
import type { AppSource } from '../../model/config/plan.ts';
import { LOOPBACK } from '../../model/public-url.ts';
import { requestTo, responseTo } from '../request.ts';
import { Traffic } from './traffic.ts';

/** Vite's and webpack's. */
const HOT_UPDATE = /[?&]t=\d{13}|\.hot-update\./;
/** How long a dev server may take to answer a save, or a page's word that it cannot apply an update. */
const LONGEST_ANSWER_MS = 1500;
const POLL_MS = 20;
/** An app that keeps asking for more is taken as it is. */
const MOST_LOADS = 20;
const RETRY_MS = 1000;
const CANVASES = "[...document.querySelectorAll('canvas')]";

export interface SaveListener {
  /** Hears of each of the project's files that a scene loads. */
  onFile(file: string): void;
  /** The server has something new for the page. */
  onSave(): void;
  /** Whether a report has just been written, which a server that watches the whole project takes for a save. */
  isWriting(): boolean;
  /** The app has loaded, and listens to no server. */
  onNoDevServer(): void;
}

/** The files of a project that a dev server or a static one may answer this path with. */
export function filesServedAs(pathname: string, root: string): string[] {
  const path = percentDecoded(pathname).replace(/\/$/, '/index.html');
  if (path.startsWith('/@fs/')) return [resolve(path.replace(/^\/@fs(\/(?=\w:))?/, ''))];
  return ['.', 'public', 'dist'].map((folder) => resolve(root, folder, `.${path}`));
}

/**
 * What Vite, live-server and Browsersync say on their sockets. A page whose clock stands still may not act on it. Vite
 * tells every page of each HTML file that changes.
 */
export function isOrderToReload(message: string, pagePath: string): boolean {
  const [, html] = /"path":"([^"]*\.html)"/.exec(message) ?? [];
  if (html && !percentDecoded(pagePath).replace(/\/$/, '/index.html').endsWith(html)) return false;
  return /"type":"full-reload"|^reload$|"browser:reload"/.test(message);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Follows what an app's server sends to one page. While nobody steps the page, only the server can make it load a script. */
export class DevServer {
  /** Whether the page is being stepped, and so may load scripts of its own accord. */
  isPageRunning = true;
  private readonly page: Page;
  private readonly source: AppSource;
  private readonly listener: SaveListener;
  private readonly closed: AbortSignal;
  private readonly traffic: Traffic;
  private canvases?: JSHandle;
  private isLoaded = false;
  /** Whether the server is expected to speak: after a save if there is a socket, and after the page has asked. */
  private isAnswerDue = false;
  private hasSocket = false;
  private isApplying = false;
  private hasUpdate = false;
  private needsReload = false;

  constructor(page: Page, source: AppSource, listener: SaveListener, closed: AbortSignal) {
    [this.page, this.source, this.listener, this.closed] = [page, source, listener, closed];
    this.traffic = new Traffic(page);
  }

  /** Listens from the start of `load` until the page is closed, even if it fails: the next save may mend it. */
  async follow(load: () => Promise<void>): Promise<void> {
    const { page } = this;
    let hasAnswered = false;
    page.on('request', (request) => this.hearOf(request));
    page.on('response', (response) => {
      hasAnswered = true;
      this.needsReload ||= this.hasUpdate && response.status() >= 400;
    });
    const devtools = await page.createCDPSession();
    devtools.on('Network.webSocketFrameReceived', ({ response }) => {
      const isOrder = isOrderToReload(response.payloadData, new URL(page.url()).pathname);
      if (isOrder && this.isLoaded && !this.listener.isWriting()) this.update(true);
    });
    devtools.on('Network.webSocketFrameSent', ({ response }) => {
      this.isAnswerDue ||= response.payloadData.includes('vite:invalidate');
    });
    devtools.on('Network.webSocketCreated', () => {
      this.hasSocket = true;
    });
    devtools.on('Network.webSocketClosed', () => this.isLoaded && this.awaitRestart(false));
    await devtools.send('Network.enable', { maxTotalBufferSize: 0 });
    try {
      await load();
      this.canvases = await page.evaluateHandle(CANVASES);
      if (!this.hasSocket) this.listener.onNoDevServer();
    } finally {
      this.isLoaded = true;
      if (!hasAnswered) void this.awaitRestart(true);
    }
  }

  /** Lets the page apply the hot updates of a save, for which `step` gives it some time. False if it must be loaded anew. */
  async applyUpdates(step: () => Promise<unknown>): Promise<boolean> {
    this.isApplying = true;
    this.isAnswerDue = this.hasSocket;
    await this.awaitAnswer();
    if (!this.hasUpdate) return false;
    while (this.hasUpdate && !this.needsReload) {
      for (let loads = 0; loads < MOST_LOADS; loads++)
        if (!(await this.traffic.finish()) && !(await this.page.evaluate('__SHADOWCHECK__.app.finishWork()'))) break;
      this.hasUpdate = false;
      await step();
      await this.awaitAnswer();
    }
    this.isApplying = this.needsReload;
    const areAllShown = (all: unknown): boolean => (all as { isConnected: boolean }[]).every((one) => one.isConnected);
    return !this.needsReload && (await this.canvases?.evaluate(areAllShown)) === true;
  }

  private async awaitAnswer(): Promise<void> {
    for (let ms = 0; ms < LONGEST_ANSWER_MS && this.isAnswerDue && !this.hasUpdate; ms += POLL_MS) await pause(POLL_MS);
    this.isAnswerDue = false;
  }

  private hearOf(request: HTTPRequest): void {
    const { origin, hostname, pathname } = new URL(request.url());
    this.hasSocket ||= request.resourceType() === 'eventsource';
    const isOwn = origin === new URL(this.source.url).origin;
    if (isOwn)
      for (const file of filesServedAs(pathname, this.source.webServer?.cwd ?? '.').filter(isFile))
        this.listener.onFile(file);
    if (!this.isLoaded || !(isOwn || LOOPBACK.test(hostname))) return;
    if (request.isNavigationRequest() && request.frame() === this.page.mainFrame())
      this.update(true, this.listener.isWriting());
    else if (request.resourceType() === 'script' && (!this.isPageRunning || HOT_UPDATE.test(request.url())))
      this.update(false);
  }

  private update(needsReload: boolean, isSilent = this.isApplying): void {
    this.hasUpdate = true;
    this.needsReload ||= needsReload;
    if (!isSilent) this.listener.onSave();
  }

  /** A server that was away may serve anything when it is back. A socket may also close while its server stays. */
  private async awaitRestart(wasAway: boolean): Promise<void> {
    const isUp = (): Promise<boolean> =>
      responseTo(requestTo(new URL(this.source.url).origin, { method: 'HEAD', signal: this.closed })).then(
        (response) => Boolean(response.resume()),
        () => false,
      );
    for (; !this.closed.aborted && !(await isUp()); wasAway = true) await pause(RETRY_MS, null, { ref: false });
    if (wasAway && !this.closed.aborted) this.update(true);
  }
}
