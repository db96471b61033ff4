import type { BrowserContext, BrowserContextOptions, Page } from '@playwright/test';
import { valuesOfStorageState } from '../store/privacy/secrets.ts';

const BROWSERS_HEADER =
  /^(accept|sec-|user-agent|upgrade-insecure-requests|referer|origin|content-|cache-control|pragma)/;
const READ_STORAGE = '[...Object.values(localStorage), ...Object.values(sessionStorage)]';

const given = new WeakMap<BrowserContext, Set<string>>();

function remember(context: BrowserContext, values: (string | undefined)[]): void {
  const known = given.get(context) ?? new Set();
  given.set(context, known);
  for (const value of values) if (value) known.add(value);
}

export function rememberOptions(
  context: BrowserContext,
  { storageState, httpCredentials, extraHTTPHeaders = {} }: BrowserContextOptions = {},
): void {
  const logins = [httpCredentials ?? []].flat().flatMap(({ username, password }) => [username, password]);
  remember(context, [...valuesOfStorageState(storageState), ...logins, ...Object.values(extraHTTPHeaders)]);
}

/** An app often takes a token out of its address once it has read it, and a test may set headers at any time. */
export function rememberNavigations(context: BrowserContext): void {
  context.on('request', (request) => {
    if (!request.isNavigationRequest()) return;
    const { username, password, search, hash } = new URL(request.url());
    const headers = Object.entries(request.headers()).flatMap(([name, value]) =>
      BROWSERS_HEADER.test(name) ? [] : value,
    );
    remember(context, [username, password, search.slice(1), hash.slice(1), ...headers]);
  });
  context.on('page', (page) =>
    page.on('framenavigated', (frame) => remember(context, frame.url().split('#').slice(1))),
  );
}

/** What the test gave its browser, and the cookies and storage that the page has now. */
export async function secretsOfTest(page: Page): Promise<string[]> {
  const cookies = await page.context().cookies();
  // A page without an origin has no storage, and throws.
  const stored = await page.evaluate<string[]>(READ_STORAGE).catch(() => []);
  return [...(given.get(page.context()) ?? []), ...cookies.map(({ value }) => value), ...stored];
}
