import puppeteer, { type Browser } from 'puppeteer-core';
import type { AdapterType } from '../../model/config/plan.ts';
import { messageOf, UnavailableError } from '../../model/errors.ts';
import { ownCommand } from '../../store/own-command.ts';
import { findBrowsers, isRemoteBrowser } from './find.ts';
import { watchLastWords } from './last-words.ts';

export interface LaunchOptions {
  /** An executable or a `ws://` address. Absent: the machine's Chrome. */
  browser?: string;
  adapter: AdapterType;
}

// Capture bounds each call itself, so Puppeteer's own limit must never be the first to fire.
const PROTOCOL_TIMEOUT_MS = 24 * 3600 * 1000;

// The probes pack pixels with `Uint8Array.prototype.toBase64`.
export const OLDEST_CHROME = 140;

const COMMON_FLAGS = [
  '--enable-unsafe-webgpu',
  // Gives unquantised timestamps and a named adapter.
  '--enable-webgpu-developer-features',
  '--enable-gpu',
  '--ignore-gpu-blocklist',
  // A dev server for WebXR has a self-signed certificate. Every other host's is still verified.
  '--allow-insecure-localhost',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

// Without these, Linux silently gives SwiftShader for hardware, and a page that draws to a canvas stays blank.
const VULKAN_FLAGS = ['--enable-features=Vulkan', '--disable-vulkan-surface'];

export function browserFlags(adapter: AdapterType, platform: NodeJS.Platform, root: boolean): string[] {
  const flags = [...COMMON_FLAGS];
  // On Windows, Chrome offers WebGPU only while it composites through Direct3D.
  const angle = platform === 'win32' ? 'd3d11-warp' : 'swiftshader';
  if (adapter === 'software') flags.push('--use-webgpu-adapter=swiftshader', `--use-angle=${angle}`);
  if (platform === 'linux') {
    flags.push(...VULKAN_FLAGS, adapter === 'software' ? '--use-vulkan=swiftshader' : '--use-angle=vulkan');
  }
  // Chrome refuses to start as root with its sandbox on.
  if (root) flags.push('--no-sandbox');
  return flags;
}

/** The Vulkan loader prefers a driver that these name to the SwiftShader that Chrome asks it for. */
const VULKAN_DRIVER_CHOICE = /^VK_(ICD_FILENAMES|(ADD_)?DRIVER_FILES|LOADER_DRIVERS_(SELECT|DISABLE))$/;

const environmentFor = (adapter: AdapterType): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name]) => adapter === 'hardware' || !VULKAN_DRIVER_CHOICE.test(name)),
  );

function launchAdvice(complaint: string): string {
  if (/error while loading shared libraries/.test(complaint))
    return "It lacks a library. Your system's own Chromium brings them all: sudo apt-get install chromium";
  return /sandbox/i.test(complaint)
    ? "This system forbids Chrome's sandbox. Allow unprivileged user namespaces or, for scenes that you trust, set PUPPETEER_DANGEROUS_NO_SANDBOX=true."
    : `Name another with --browser, or run: ${ownCommand('install-browser')}`;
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

async function start(executablePath: string, adapter: AdapterType): Promise<Browser> {
  const options = {
    executablePath,
    headless: /headless.shell/i.test(executablePath) ? ('shell' as const) : true,
    args: browserFlags(adapter, process.platform, process.getuid?.() === 0),
    env: environmentFor(adapter),
    protocolTimeout: PROTOCOL_TIMEOUT_MS,
    // The caller owns signals. Puppeteer still kills Chrome when the process exits.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  try {
    // Chrome exits when the pipe closes, so it cannot outlive us, however we end.
    return await puppeteer.launch({ ...options, pipe: true });
  } catch (error) {
    // Puppeteer quotes Chrome's stderr only where it has no pipe.
    const told = await puppeteer.launch(options).then((browser) => browser.close().then(() => error), messageOf);
    const complaint = messageOf(told)
      .replace(/TROUBLESHOOTING.*/s, '')
      .replace(/\n+/g, '\n')
      .trim();
    throw new UnavailableError(`The browser ${executablePath} did not start: ${complaint}\n${launchAdvice(complaint)}`);
  }
}

async function open(place: string, adapter: AdapterType): Promise<Browser> {
  const browser = await (isRemoteBrowser(place) ? connect(place) : start(place, adapter));
  watchLastWords(browser);
  const version = await browser.version();
  if (Number(/\d+/.exec(version)) >= OLDEST_CHROME) return browser;
  await browser.close();
  throw new UnavailableError(
    `The browser ${place} is ${version}; shadowcheck needs Chrome ${OLDEST_CHROME} or later. Update it, or run: ${ownCommand('install-browser')}`,
  );
}

/** Starts the first Chrome that works, headless and with WebGPU on the wanted adapter, or connects to a running one. */
export async function launchBrowser({ browser, adapter }: LaunchOptions): Promise<Browser> {
  const refusals: string[] = [];
  for (const place of findBrowsers(browser)) {
    const opened = await open(place, adapter).catch((error) => void refusals.push(messageOf(error)));
    if (opened) return opened;
  }
  throw new UnavailableError(
    refusals.join('\n') || `No Chrome or Chromium was found. To get one, run: ${ownCommand('install-browser')}`,
  );
}
