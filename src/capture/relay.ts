import { buffer } from 'node:stream/consumers';
import type { HTTPRequest, Page } from 'puppeteer-core';
import { formatAmount } from '../model/result/format-amount.ts';
import type { PageEvents } from './driver.ts';
import { requestTo, responseTo } from './request.ts';

/** Chrome hangs up on a DevTools message over 100 MiB, and a body travels in one, as base64. */
const MAX_BODY_BYTES = 74 * 2 ** 20;

async function answer(request: HTTPRequest, broke: PageEvents['broke'], added: Record<string, string>): Promise<void> {
  const headers = { ...request.headers(), ...added };
  const response = await responseTo(requestTo(request.url(), { method: request.method(), headers }));
  const body = await buffer(response);
  if (body.length > MAX_BODY_BYTES) {
    const name = new URL(request.url()).pathname.split('/').at(-1);
    const [size, limit] = [body.length, MAX_BODY_BYTES].map((bytes) => formatAmount(bytes, 'bytes'));
    const message = `${name} is ${size}, and a ws:// browser can be sent no file over ${limit}.`;
    return broke({ kind: 'scene', message, hint: 'Use a browser on this machine, or split or compress the file.' });
  }
  await request.respond({ status: response.statusCode, headers: response.headers, body });
}

/**
 * A remote Chrome has a loopback of its own, so its requests for our server are answered over the DevTools connection.
 * The page keeps its loopback address, and with it the secure context that WebGPU needs.
 */
export async function relayRequests(
  page: Page,
  pageUrl: string,
  broke: PageEvents['broke'],
  headers: Record<string, string> = {},
): Promise<void> {
  const ours = `${new URL(pageUrl).origin}/`;
  page.on('request', (request) => {
    const handled = request.url().startsWith(ours) ? answer(request, broke, headers) : request.continue();
    // Aborting fails too if the page has closed meanwhile.
    handled.catch(() => request.abort()).catch(() => {});
  });
  await page.setRequestInterception(true);
}
