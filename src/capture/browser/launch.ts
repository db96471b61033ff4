import puppeteer, { type Browser } from 'puppeteer-core';
import type { AdapterType } from '../../model/config/plan.ts';
import { messageOf, UnavailableError } from '../../model/errors.ts';
import { findBrowser, isRemoteBrowser } from './find.ts';

export interface LaunchOptions {
  /** An executable or a `ws://` address. Absent: the machine's Chrome. */
  browser?: string;
  adapter: AdapterType;
}

// Capture bounds each call itself, so Puppeteer's own limit must never be the first to fire.
const PROTOCOL_TIMEOUT_MS = 24 * 3600 * 1000;

// The probes pack pixels with `Uint8Array.prototype.toBase64`.
const OLDEST_CHROME = 140;

const COMMON_FLAGS = [
  '--enable-unsafe-webgpu',
  // Gives unquantised timestamps and a named adapter.
  '--enable-webgpu-developer-features',
  '--enable-gpu',
  '--ignore-gpu-blocklist',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

// Without these, Linux silently gives SwiftShader for hardware, and a page that draws to a canvas stays blank.
const VULKAN_FLAGS = ['--enable-features=Vulkan', '--disable-vulkan-surface'];

export function browserFlags(adapter: AdapterType, platform: NodeJS.Platform, root: boolean): string[] {
  const flags = [...COMMON_FLAGS];
  if (adapter === 'software') flags.push('--use-webgpu-adapter=swiftshader', '--use-angle=swiftshader');
  if (platform === 'linux') {
    flags.push(...VULKAN_FLAGS, adapter === 'software' ? '--use-vulkan=swiftshader' : '--use-angle=vulkan');
  }
  // Chrome refuses to start as root with its sandbox on.
  if (root) flags.push('--no-sandbox');
  return flags;
}

function launchAdvice(message: string): string {
  return /sandbox/i.test(message)
    ? "This system forbids Chrome's sandbox. Allow unprivileged user namespaces or, for scenes that you trust, set PUPPETEER_DANGEROUS_NO_SANDBOX=true."
    : 'Name another with --browser, or run: npx shadowcheck install-browser';
}

async function connect(address: string): Promise<Browser> {
  try {
    const browser = await puppeteer.connect({ browserWSEndpoint: address, protocolTimeout: PROTOCOL_TIMEOUT_MS });
    // The browser is someone else's: closing it only lets go of it.
    browser.close = () => browser.disconnect();
    return browser;
  } catch (error) {
    throw new UnavailableError(`Cannot connect to the browser at ${address}: ${(error as Error).message}`);
  }
}

async function start({ browser, adapter }: LaunchOptions): Promise<Browser> {
  const executablePath = findBrowser(browser);
  if (executablePath === null) {
    throw new UnavailableError('No Chrome or Chromium was found. To get one, run: npx shadowcheck install-browser');
  }
  if (isRemoteBrowser(executablePath)) return connect(executablePath);
  try {
    return await puppeteer.launch({
      executablePath,
      headless: /headless.shell/i.test(executablePath) ? 'shell' : true,
      args: browserFlags(adapter, process.platform, process.getuid?.() === 0),
      // Chrome exits when the pipe closes, so it cannot outlive us, however we end.
      pipe: true,
      protocolTimeout: PROTOCOL_TIMEOUT_MS,
      // The caller owns signals. Puppeteer still kills Chrome when the process exits.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (error) {
    const message = messageOf(error);
    throw new UnavailableError(`The browser ${executablePath} did not start: ${message}\n${launchAdvice(message)}`);
  }
}

/** Starts a headless Chrome that offers WebGPU on the wanted adapter, or connects to a running one. */
export async function launchBrowser(options: LaunchOptions): Promise<Browser> {
  const browser = await start(options);
  const version = await browser.version();
  if (Number(/\d+/.exec(version)) >= OLDEST_CHROME) return browser;
  await browser.close();
  throw new UnavailableError(
    `The browser is ${version}; shadowcheck needs Chrome ${OLDEST_CHROME} or later. Update it, or name another with --browser.`,
  );
}
