import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, isAbsolute, join, relative, resolve, sep, win32 } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { pathToFileURL } from 'node:url';
import { lookup } from 'mrmime';
import sirv from 'sirv';
import { type Parcels, passParcel } from './parcels.ts';

export const SCENE_SCRIPT = '/shadowcheck-scene.js';
const FILES = '/files';
const BYTES_PATH = '/shadowcheck-bytes?';

/** Files keep their absolute paths in URLs, so that a relative URL means what it means on disk. */
export const urlOfFile = (file: string): string => FILES + pathToFileURL(file).pathname;

export interface Site {
  /** By URL path, not escaped. The page runs `SCENE_SCRIPT`. */
  built: Record<string, string | Uint8Array>;
  /** The URL path of the page's folder, against which relative URLs resolve. It ends with a slash. */
  pageBase: string;
  /** Nothing outside these files and folders is served. */
  roots: string[];
  /** Folders for other URL prefixes, tried in order. */
  mounts: [prefix: string, folder: string][];
  /** Sees each file before it is served, and may refuse it by throwing. */
  admit?(file: string): void;
  /** Hears of a file that was asked for and does not exist, before the page does. */
  onAbsent?(file: string): void;
}

export interface SceneServer {
  /** Cannot be guessed. Whoever asks for it gets `cookie`, without which nothing else is served. */
  pageUrl: string;
  cookie: string;
  /** The file that a URL of this server asks for. */
  fileOf(url: string): string | undefined;
  parcels: Parcels;
  close(): void;
}

const PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin:0"><script type="module" src="${SCENE_SCRIPT}"></script>`;

function isServable(file: string, root: string): boolean {
  const inner = relative(root, file);
  return !isAbsolute(inner) && !inner.split(sep).some((part) => part.startsWith('.'));
}

/** A URL of ours has no room for the server of a UNC path, so each that the roots lie on is tried, and no other. */
export function filesAt(path: string, roots: string[], windows = process.platform === 'win32'): string[] {
  if (!windows) return [resolve(path)];
  if (/^\/\w:/.test(path)) return [win32.resolve(path.slice(1))];
  const hosts = new Set(roots.flatMap((root) => pathToFileURL(root, { windows }).host || []));
  return [...hosts].map((host) => win32.resolve(`//${host}${path}`));
}

function candidatesFor(pathname: string, { mounts, roots }: Site): string[] {
  // Unlike `decodeURIComponent`, it takes a bare `%` for itself.
  const path = percentDecoded(pathname);
  const mounted = mounts.flatMap(([prefix, folder]) =>
    path.startsWith(prefix) ? join(folder, path.slice(prefix.length)) : [],
  );
  // A project may have a `public/files` of its own.
  return path.startsWith(`${FILES}/`) ? [...filesAt(path.slice(FILES.length), roots), ...mounted] : mounted;
}

/** Serves one scene on loopback, to its own page alone. */
export async function serveScene(site: Site): Promise<SceneServer> {
  const real = (path: string): Promise<string | null> => realpath(path).catch(() => null);
  const roots = (await Promise.all(site.roots.map(real))).filter((root) => root !== null);
  const pagePath = new URL(`${randomUUID()}.html`, `http://host${site.pageBase}`).pathname;
  // Cookies know no ports, so each server's has its own name.
  const cookie = `shadowcheck-${randomUUID()}=1`;
  const parcels: Parcels = { url: '', bytes: new Map() };
  let host = '';

  // A fetch with `credentials: 'omit'` has only its referrer to show.
  const isOurPage = ({ headers }: IncomingMessage): boolean =>
    headers.cookie?.split('; ').includes(cookie) || headers.referer === `http://${host}${pagePath}`;

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    // A page elsewhere could reach this port under a name of its own that it has pointed at loopback.
    if (request.headers.host !== host) return response.writeHead(403).end();
    const { pathname } = new URL(request.url ?? '/', `http://${host}`);
    // With these, `performance.now()` steps by 5 µs and not by 100.
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'credentialless');
    if (pathname === pagePath) {
      response.setHeader('Set-Cookie', `${cookie}; Path=/; HttpOnly; SameSite=Strict`);
      return response.writeHead(200, { 'Content-Type': 'text/html' }).end(PAGE);
    }
    if (!isOurPage(request)) return response.writeHead(403).end();
    if (request.url?.startsWith(BYTES_PATH))
      return passParcel(parcels, request.url.slice(BYTES_PATH.length), request, response);
    const name = percentDecoded(pathname);
    if (Object.hasOwn(site.built, name))
      return response
        .writeHead(200, { 'Content-Type': lookup(name) ?? 'application/octet-stream' })
        .end(site.built[name]);
    const candidates = candidatesFor(pathname, site);
    for (const candidate of candidates) {
      const file = await real(candidate);
      if (!file || !roots.some((root) => isServable(file, root))) continue;
      site.admit?.(file);
      // Given as parsed already, since sirv can decode no URL to a name that has a `#` or a `?`.
      Object.assign(request, { _parsedUrl: { raw: request.url, pathname: `/${encodeURI(basename(file))}` } });
      return sirv(dirname(file), { dev: true, extensions: [] })(request, response);
    }
    if (candidates.length > 0 && !candidates.some(existsSync)) site.onAbsent?.(candidates[0]);
    return response.writeHead(404).end();
  }

  const server = createServer((request, response) =>
    respond(request, response).catch(() => response.writeHead(400).end()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  parcels.url = `http://${host}${BYTES_PATH}`;
  return {
    pageUrl: `http://${host}${pagePath}`,
    cookie,
    fileOf(url) {
      const candidates = new URL(url).host === host ? candidatesFor(new URL(url).pathname, site) : [];
      return candidates.find(existsSync) ?? candidates[0];
    },
    parcels,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
