import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { onTestFinished } from 'vitest';

/** Serves a folder on loopback until the test ends, and returns its URL. */
export async function serveFolder(folder) {
  const server = createServer(sirv(folder, { dev: true })).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}
