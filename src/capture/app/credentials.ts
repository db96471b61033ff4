import { unescape as percentDecoded } from 'node:querystring';
import type { Page } from 'puppeteer-core';
import type { AppSource } from '../../model/config/plan.ts';

/** A page whose own address holds a login cannot `fetch` a relative URL. */
export const withoutLogin = (url: string): string => Object.assign(new URL(url), { username: '', password: '' }).href;

function loginOf({ url }: AppSource): { username: string; password: string } | undefined {
  const { username, password } = new URL(url);
  if (!username && !password) return undefined;
  return { username: percentDecoded(username), password: percentDecoded(password) };
}

/** What a request to the app's origin needs, where Node sends it and not the browser. */
export function headersOf(source: AppSource): Record<string, string> {
  const login = loginOf(source);
  const basic = login && `Basic ${Buffer.from(`${login.username}:${login.password}`).toString('base64')}`;
  return { ...(basic && { authorization: basic }), ...source.headers };
}

/** Those of the cookies that a browser would send to this URL. */
export function cookieHeader(
  cookies: { name: string; value: string; domain: string; path: string }[],
  { hostname, pathname }: URL,
): { cookie?: string } {
  const cookie = cookies
    .filter(({ domain }) => (domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : hostname === domain))
    .filter(({ path }) => `${pathname}/`.startsWith(path.replace(/\/?$/, '/')))
    .map(({ name, value }) => `${name}=${value}`)
    .join('; ');
  return cookie ? { cookie } : {};
}

/**
 * Gives the app's origin its `headers`, and the login in its URL when it asks. No CDN or redirect target gets either. The
 * `scope` is a page, or a whole browser, which includes the service workers.
 */
export async function sendCredentials(
  scope: Pick<Page, 'createCDPSession'>,
  source: AppSource,
  closed: AbortSignal,
): Promise<void> {
  const login = loginOf(source);
  if (!login && !source.headers) return;
  const { origin } = new URL(source.url);
  const session = await scope.createCDPSession();
  // A command fails only if the page has closed meanwhile.
  const ignore = (): void => {};
  closed.addEventListener('abort', () => session.detach().catch(ignore));
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    const all = new Headers(request.headers);
    // Chrome keeps its own. One that is given here would follow a redirect whole, whatever the referrer policy.
    all.delete('referer');
    for (const [name, value] of Object.entries(source.headers ?? {})) all.set(name, value);
    const headers = source.headers && [...all].map(([name, value]) => ({ name, value }));
    session.send('Fetch.continueRequest', { requestId, headers }).catch(ignore);
  });
  const answered = new Set<string>();
  session.on('Fetch.authRequired', ({ requestId, authChallenge }) => {
    const mayAnswer = login && authChallenge.origin === origin && !answered.has(requestId);
    answered.add(requestId);
    const authChallengeResponse = mayAnswer
      ? ({ response: 'ProvideCredentials', ...login } as const)
      : ({ response: 'CancelAuth' } as const);
    session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(ignore);
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: `${origin}/*` }], handleAuthRequests: true });
}
