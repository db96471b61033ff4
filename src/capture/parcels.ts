import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Large arrays on their way to and from pages. As bytes over HTTP they cost a third of what they do as DevTools' text. */
export interface Parcels {
  /** With a name after it, the address of that parcel. */
  url: string;
  /** By name: bytes for a page to get, and those that it has posted. */
  bytes: Map<string, Buffer>;
}

/** What is posted gets a buffer of its own, filled as the pieces arrive. */
export async function passParcel(
  { bytes }: Parcels,
  name: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<unknown> {
  if (request.method !== 'POST') return response.writeHead(200, { 'Cache-Control': 'no-store' }).end(bytes.get(name));
  const body = Buffer.alloc(Number(request.headers['content-length']));
  let filled = 0;
  for await (const piece of request) filled += piece.copy(body, filled);
  bytes.set(name, body);
  return response.writeHead(204).end();
}

/** For an app's pages, which have a server of their own. It answers only under a path that cannot be guessed. */
export async function serveParcels(): Promise<Parcels & { close(): void }> {
  const path = `/${randomUUID()}?`;
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(path)) return response.writeHead(403).end();
    response.setHeader('Access-Control-Allow-Origin', '*');
    passParcel(parcels, request.url.slice(path.length), request, response).catch(() => response.writeHead(400).end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const parcels = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`, bytes: new Map() };
  return { ...parcels, close: () => server.close().closeAllConnections() };
}
