import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { runFingerprint } from './identity.ts';

test("an app's fingerprint follows its code and its models, and nothing that differs with each request", async () => {
  const files = {
    '/main.js': 'import "./lib/sun.js?t=NOW"; load("models/quay.glb")',
    '/lib/sun.js': 'bias = 0',
    '/models/quay.glb': 'a',
  };
  const page =
    '<script type="module" src="/@vite/client"></script><script nonce="NOW" type=module src=/main.js></script>';
  let requests = 0;
  const server = createServer(({ url }, response) => {
    response.setHeader('Content-Type', url in files ? 'text/javascript' : 'text/html');
    response.end((files[url] ?? page).replace('NOW', String(requests++)));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const source = { kind: 'url', url: `http://127.0.0.1:${server.address().port}/` };
  const now = () => runFingerprint({ cases: [{ plan: { source, topologyPlan: {}, timeoutSeconds: 20 } }] });

  const seen = [await now()];
  expect(await now()).toBe(seen[0]);
  for (const file of Object.keys(files)) {
    files[file] += ';';
    seen.push(await now());
  }
  expect(new Set(seen).size).toBe(4);
});
