import type { HTTPRequest, Page } from 'puppeteer-core';

async function answer(request: HTTPRequest, added: Record<string, string>): Promise<void> {
  const headers = { ...request.headers(), ...added };
  const response = await fetch(request.url(), { method: request.method(), headers, redirect: 'manual' });
  const body = new Uint8Array(await response.arrayBuffer());
  await request.respond({ status: response.status, headers: Object.fromEntries(response.headers), body });
}

/**
 * A remote Chrome has a loopback of its own, so its requests for our server are answered over the DevTools connection.
 * The page keeps its loopback address, and with it the secure context that WebGPU needs.
 */
export async function relayRequests(page: Page, pageUrl: string, headers: Record<string, string> = {}): Promise<void> {
  const ours = `${new URL(pageUrl).origin}/`;
  page.on('request', (request) => {
    const handled = request.url().startsWith(ours) ? answer(request, headers) : request.continue();
    // Aborting fails too if the page has closed meanwhile.
    handled.catch(() => request.abort()).catch(() => {});
  });
  await page.setRequestInterception(true);
}
