import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Report } from '../model/result/report.ts';
import { readLedger } from '../store/ledger.ts';
import { reportPage } from './html.ts';
import { LIVE_EVENTS, type LiveState } from './live-state.ts';

export interface LiveReport {
  url: string;
  /** Puts a report, whose files are in `directory`, in every open page. `partly` says what a partial one has looked at. */
  show(report: Report, directory: string, partly?: string): Promise<void>;
  tell(state: Omit<LiveState, 'version'>): void;
  close(): void;
}

/** Serves the latest report and its pictures, and nothing else, on loopback at an address that cannot be guessed. */
export async function serveLiveReport(): Promise<LiveReport> {
  const base = `/${randomBytes(9).toString('base64url')}/`;
  const readers = new Set<ServerResponse>();
  let state: LiveState = { version: 0, phase: 'saved' };
  let page: string | undefined;
  let files = new Map<string, string>();

  const send = (reader: ServerResponse): boolean => reader.write(`data: ${JSON.stringify(state)}\n\n`);
  function tell(news: Partial<LiveState>): void {
    state = { ...state, text: undefined, ...news };
    for (const reader of readers) send(reader);
  }

  async function respond({ headers, url = '' }: IncomingMessage, response: ServerResponse): Promise<unknown> {
    // A page elsewhere could reach this port under a name of its own that it has pointed at loopback.
    if (!/^(127\.0\.0\.1|localhost):\d+$/.test(headers.host ?? '')) return response.writeHead(403).end();
    const name = url.startsWith(base) ? decodeURIComponent(url.slice(base.length).split('?')[0]) : '?';
    const file = name.endsWith('.png') && files.get(name);
    const answer = (type: string): ServerResponse =>
      response.writeHead(200, { 'Content-Type': type, 'Cache-Control': 'no-store' });
    if (name === '' && page) return answer('text/html').end(page);
    if (file) return readFile(file).then((png) => answer('image/png').end(png));
    if (name !== LIVE_EVENTS) return response.writeHead(404).end();
    readers.add(response.on('close', () => readers.delete(response)));
    return send(answer('text/event-stream'));
  }

  const server = createServer((request, response) =>
    respond(request, response).catch(() => response.writeHead(404).end()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    tell,
    async show(report, directory, partly) {
      const version = state.version + 1;
      files = new Map([...readLedger(directory).keys()].map((name) => [name, join(directory, name)]));
      const read = (name: string): Buffer | undefined =>
        files.has(name) ? readFileSync(join(directory, name)) : undefined;
      page = await reportPage(report, read, version);
      tell({ version, phase: partly ? 'partial' : 'whole', text: partly });
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
