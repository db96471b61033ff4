import { once } from 'node:events';
import http, { type ClientRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import https from 'node:https';
import { LOOPBACK } from '../model/public-url.ts';

/** Sends a request with no body. As in the browser, a certificate is taken on trust only on loopback. */
export function requestTo(url: string, options: RequestOptions): ClientRequest {
  const { protocol, hostname } = new URL(url);
  const rejectUnauthorized = !LOOPBACK.test(hostname);
  return (protocol === 'https:' ? https : http).request(url, { ...options, rejectUnauthorized }).end();
}

export const responseTo = async (request: ClientRequest): Promise<IncomingMessage> =>
  (await once(request, 'response'))[0];
