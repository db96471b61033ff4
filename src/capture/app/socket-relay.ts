import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import type { Page } from 'puppeteer-core';
import type { AppSource } from '../../model/config/plan.ts';
import { requestTo } from '../request.ts';
import { cookieHeader, headersOf } from './credentials.ts';

// Runs before the scripts of each document. The socket is the browser's own, and still tells the address that was asked for.
const REROUTE = `(origin, relay) => {
  if (location.origin !== origin) return;
  globalThis.WebSocket = new Proxy(WebSocket, {
    construct(Socket, [address, ...rest], subclass) {
      const url = URL.parse(address, document.baseURI);
      if (url?.origin.replace(/^ws/, 'http') !== origin) return Reflect.construct(Socket, [address, ...rest], subclass);
      const socket = Reflect.construct(Socket, [relay + url.pathname + url.search, ...rest], subclass);
      return Object.defineProperty(socket, 'url', { value: url.href.replace(/^http/, 'ws') });
    },
  });
}`;

function connect(client: Duplex, url: URL, headers: IncomingMessage['headers']): void {
  requestTo(url.href, { headers })
    .on('error', () => client.destroy())
    .on('response', (refusal) => {
      refusal.destroy();
      client.destroy();
    })
    .on('upgrade', (response, server, head) => {
      const fields = Object.entries(response.headersDistinct).flatMap(([name, values = []]) =>
        values.map((value) => `${name}: ${value}\r\n`),
      );
      client.write(`HTTP/1.1 101 Switching Protocols\r\n${fields.join('')}\r\n`);
      client.write(head);
      pipeline(client, server, client, () => {});
    });
}

/**
 * Chrome can add headers to the handshakes of all a page's WebSockets or of none. So those to the app's own origin go
 * through a relay on loopback, which adds them, and which serves only a page that knows its random path.
 */
export async function relaySockets(page: Page, source: AppSource, closed: AbortSignal): Promise<void> {
  const { origin, host } = new URL(source.url);
  const secret = `/${randomUUID()}`;
  const relay = createServer((_, response) => response.writeHead(404).end());
  relay.on('upgrade', async ({ url: path = '', headers }, client) => {
    client.on('error', () => {});
    const cookies = await page
      .browserContext()
      .cookies()
      .catch(() => null);
    if (!cookies || !path.startsWith(`${secret}/`)) return client.destroy();
    const url = new URL(origin + path.slice(secret.length));
    const { cookie: _, ...own } = headers;
    connect(client, url, { ...own, host, ...cookieHeader(cookies, url), ...headersOf(source) });
  });
  await once(relay.listen({ port: 0, host: '127.0.0.1', signal: closed }), 'listening');
  const address = `ws://127.0.0.1:${(relay.address() as AddressInfo).port}${secret}`;
  // The app's policy cannot know of the relay, and Chrome asks before a site may reach this machine.
  await page.setBypassCSP(true);
  for (const name of ['local-network-access', 'loopback-network'])
    await page
      .browserContext()
      .setPermission(origin, { permission: { name }, state: 'granted' })
      .catch(() => {});
  await page.evaluateOnNewDocument(`(${REROUTE})(${JSON.stringify(origin)}, '${address}')`);
}
