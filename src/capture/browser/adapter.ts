import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Browser } from 'puppeteer-core';
import { adapterTypeOf } from '../../model/evidence/adapter-type.ts';
import type { Environment } from '../../model/evidence/case.ts';

const PROBE_TIMEOUT_MS = 30_000;

// Runs in an empty page. It is text because Node's side has no WebGPU types and nothing here needs bundling.
const DESCRIBE_ADAPTER = `(async () => {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) return { adapter: null };
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
  const limits = {};
  for (const name in adapter.limits) limits[name] = adapter.limits[name];
  return { adapter: { vendor, architecture, description, isFallbackAdapter, features: [...adapter.features], limits } };
})()`;

/** The WebGPU adapter that a browser offers, or null. WebGPU needs a secure context, which loopback is. */
export async function describeAdapter(browser: Browser): Promise<Environment['adapter'] | null> {
  const server = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const page = await browser.newPage();
  try {
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`, { timeout: PROBE_TIMEOUT_MS });
    const found = await page.waitForFunction(DESCRIBE_ADAPTER, { timeout: PROBE_TIMEOUT_MS });
    const { adapter } = (await found.jsonValue()) as { adapter: Environment['adapter'] | null };
    return adapter && { ...adapter, type: adapterTypeOf(adapter) };
  } finally {
    server.close();
    await page.close();
  }
}
