import type { Page } from 'puppeteer-core';
import type { AppSource, CasePlan } from '../../model/config/plan.ts';
import { messageOf } from '../../model/errors.ts';
import { RESIZE_BINDING } from '../../model/protocol/app.ts';
import { LOOPBACK } from '../../model/public-url.ts';
import { serveParcels } from '../parcels.ts';
import { relayRequests } from '../relay.ts';
import type { PageSource } from '../site.ts';
import { CaptureProblem } from '../step.ts';
import { AppPage } from './app-page.ts';
import { headersOf, sendCredentials, withoutLogin } from './credentials.ts';
import { readStorageState, restoreStorage } from './login.ts';
import { placesIn } from './places.ts';
import { awaitReadiness } from './readiness.ts';
import { runSteps } from './set-up.ts';
import { relaySockets } from './socket-relay.ts';
import { sourceLocator } from './source-maps.ts';
import { shareWebServer } from './web-server.ts';

async function visit(page: Page, url: string): Promise<void> {
  const refusal = (message: string, hint: string): CaptureProblem =>
    new CaptureProblem({ kind: 'scene', message, hint });
  let status = 0;
  page.on('response', (response) => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) status = response.status();
  });
  const error = await page.goto(url, { timeout: 0, waitUntil: 'domcontentloaded' }).then(() => null, messageOf);
  const advice = [401, 403].includes(status)
    ? 'Log in with `storageState` or `headers` in the config.'
    : 'Check the address.';
  if (status >= 400) throw refusal(`${url} answered with HTTP ${status}.`, advice);
  if (error === null) return;
  const [code] = error.match(/net::\w+/) ?? [];
  if (!code) throw new Error(error);
  throw code === 'net::ERR_CONNECTION_REFUSED'
    ? refusal(
        `Nothing is listening at ${url}.`,
        'Start the app first, or give its command as `webServer` in the config.',
      )
    : refusal(
        `Chrome could not open ${url}: ${code}.`,
        code.includes('CERT') ? 'A self-signed certificate is accepted only on localhost.' : 'Check the address.',
      );
}

const REAL_DATE =
  'The app did not start on a fixed date, so it was given the real one. What it draws from the date will vary.';

/** The page moves its CSS and Web Animations itself, by its own clock. */
async function stopAnimationTimeline(page: Page): Promise<void> {
  const session = await page.createCDPSession();
  await session.send('Animation.enable');
  await session.send('Animation.setPlaybackRate', { playbackRate: 0 });
}

/** Starts the app's server if the config asks for that. Each page is then taken through its steps until it is ready. */
export async function reachApp({ target, timeoutSeconds }: CasePlan, source: AppSource): Promise<PageSource> {
  const url = new URL(source.url);
  const storage = source.storageState && readStorageState(source.storageState);
  const stopServer = source.webServer && (await shareWebServer(source.webServer, url, timeoutSeconds));
  // Chrome lets no page from elsewhere reach this machine's own ports.
  const parcels = LOOPBACK.test(url.hostname) ? await serveParcels() : undefined;
  let needsRealDate = false;
  return {
    parcels,
    async load(page, events, lastBeatMs, closed) {
      const app = new AppPage(page, timeoutSeconds, () => events.progressed('frame'), lastBeatMs);
      await page.exposeFunction(RESIZE_BINDING, (width: number, height: number) =>
        page.setViewport({ width, height, deviceScaleFactor: target.dpr }),
      );
      if (storage) await restoreStorage(page.browserContext(), storage);
      const isRemote = page.browser().process() === null;
      // Only a page's own requests can be reached in a browser that others may be using.
      if (isRemote) await page.setBypassServiceWorker(true);
      if (isRemote && LOOPBACK.test(url.hostname))
        await relayRequests(page, source.url, events.broke, headersOf(source));
      else await sendCredentials(isRemote ? page : page.browser().target(), source, closed);
      if (source.headers && !isRemote) await relaySockets(page, source, closed);
      await stopAnimationTimeline(page);
      let hasTakenSteps = false;
      const enter = async (): Promise<void> => {
        if (needsRealDate) await page.evaluateOnNewDocument('window.__SHADOWCHECK__?.app.useRealDate()');
        await visit(page, withoutLogin(source.url));
        // A dev server reloads the page when a step makes it import a new dependency.
        await app.outlastReload(async () => {
          await runSteps(app, source.steps ?? []);
          hasTakenSteps = true;
          await awaitReadiness(app, source.ready, events.noted);
        });
        if (needsRealDate) events.noted(REAL_DATE);
      };
      const hadRealDate = needsRealDate;
      await enter().catch(async (error) => {
        // A token or a time from a server may disagree with the page's fixed date.
        const isRefusal = error instanceof CaptureProblem && error.problem.kind === 'scene' && !app.status?.isHopeless;
        if (hadRealDate || !hasTakenSteps || !isRefusal || !app.traffic.hasAskedServer) throw error;
        needsRealDate = true;
        await page.goto('about:blank');
        app.begin();
        await enter();
      });
    },
    locate: placesIn,
    locateSource: sourceLocator(source),
    // An app may ask for much that its scene does not need. What three's loaders miss is reported on its own.
    failedRequest: () => null,
    failsOnUncaught: false,
    async close() {
      parcels?.close();
      await stopServer?.();
    },
  };
}
