import type { Browser, Page } from 'puppeteer-core';
import type { CasePlan } from '../model/config/plan.ts';
import { HEARTBEAT_BINDING, type Heartbeat } from '../model/protocol/probe.ts';
import { reachApp } from './app/open-app.ts';
import { probeScript } from './bundle/probe-bundle.ts';
import type { PageDriver, PageEvents } from './driver.ts';
import { type PageSource, serveFile } from './site.ts';

/** How Chrome logs one, after the address of the context. */
const WEBGL_ERROR = /(?<=WebGL: |\] |^)(GL_)?(INVALID_\w+|OUT_OF_MEMORY): .*/;

function listenTo(page: Page, source: PageSource, events: PageEvents): void {
  const failed = (url: string): void => {
    const problem = source.failedRequest(url);
    if (problem) events.broke(problem);
  };
  page.on('error', events.crashed);
  page.on('dialog', (dialog) => void dialog.dismiss().catch(() => {}));
  page.on('response', (response) => response.status() >= 400 && failed(response.url()));
  page.on('requestfailed', (request) => request.failure()?.errorText !== 'net::ERR_ABORTED' && failed(request.url()));
  page.on('pageerror', events.threw);
  page.on('console', (entry) => {
    if (entry.type() === 'error') events.loggedError(entry.text());
    const [complaint] = (entry.type() === 'warn' && entry.text().match(WEBGL_ERROR)) || [];
    if (complaint) events.noted(`WebGL reported ${complaint}`);
  });
}

/** `onFile` hears of each file that the scene imports or loads, before it is read. */
export const openSource = (plan: CasePlan, onFile?: (file: string) => void): Promise<PageSource> =>
  plan.source.kind === 'url' ? reachApp(plan, plan.source) : serveFile(plan, plan.source, onFile);

/** Loads the case's scene into a new page for each check, through Puppeteer. A source that is lent stays open. */
export async function freshPages(browser: Browser, plan: CasePlan, lent?: Promise<PageSource>): Promise<PageDriver> {
  const source = await (lent ?? openSource(plan));
  return {
    ...source,
    parcels: browser.process() ? source.parcels : undefined,
    close: lent ? () => {} : source.close,
    browserVersion: () => browser.version(),
    cpu: browser.process() ? process.arch : undefined,
    async open(options, events) {
      // A context of its own keeps one check's storage and cookies from the next. A phone's Chrome may refuse one.
      const context = await browser.createBrowserContext().catch(() => null);
      const page = await (context ?? browser).newPage();
      listenTo(page, source, events);
      const closed = new AbortController();
      return {
        async load() {
          const { width, height, dpr } = plan.target;
          let beatAtMs = 0;
          await Promise.all([
            page.exposeFunction(HEARTBEAT_BINDING, (kind: Heartbeat) => {
              beatAtMs = performance.now();
              events.progressed(kind);
            }),
            page.emulateTimezone('UTC'),
            page.setViewport({ width, height, deviceScaleFactor: dpr }),
            page.evaluateOnNewDocument(await probeScript(options)),
          ]);
          await source.load(page, events, () => beatAtMs, closed.signal);
        },
        evaluate: (expression) => page.evaluate(expression),
        async close() {
          page.removeAllListeners();
          closed.abort();
          // It fails only if the browser has gone, and the page with it.
          await (context ?? page).close().catch(() => {});
        },
      };
    },
  };
}
