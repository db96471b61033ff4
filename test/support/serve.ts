import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { onTestFinished } from 'vitest';

const SLOW_MS = 500;

/** Serves a folder on loopback until the test ends, and returns its URL. `/slow` takes its time to answer. */
export async function serveFolder(folder) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) =>
    request.url === '/slow' ? setTimeout(() => response.end(), SLOW_MS) : files(request, response),
  ).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

/** A loopback address at which nothing listens. */
export async function vacantUrl() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return `http://127.0.0.1:${port}/`;
}
