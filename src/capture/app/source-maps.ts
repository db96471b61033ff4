import { text } from 'node:stream/consumers';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type { AppSource } from '../../model/config/plan.ts';
import { requestTo, responseTo } from '../request.ts';
import { headersOf } from './credentials.ts';
import { LIBRARY, placesIn } from './places.ts';

const FRAME = /(https?:\/\/[^\s()]+):(\d+):(\d+)/g;
const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$/;
const MAP_COMMENT = /^\/\/# sourceMappingURL=(\S+)/gm;
const PATIENCE_MS = 10_000;

/** Returns what finds, in a stack from the app, the innermost line of its own source. It asks only the app's origin. */
export function sourceLocator(source: AppSource): (stack: string) => Promise<string | undefined> {
  const { origin } = new URL(source.url);
  const maps = new Map<string, Promise<TraceMap | undefined>>();

  async function read(url: URL): Promise<string> {
    if (url.protocol === 'data:') return (await fetch(url)).text();
    if (url.origin !== origin) return '';
    const options = { headers: headersOf(source), signal: AbortSignal.timeout(PATIENCE_MS) };
    return text(await responseTo(requestTo(url.href, options)));
  }

  async function mapOf(script: URL): Promise<TraceMap | undefined> {
    const [, address] = [...(await read(script)).matchAll(MAP_COMMENT)].at(-1) ?? [];
    const url = address ? new URL(address, script) : undefined;
    return url && new TraceMap(await read(url), url.protocol === 'data:' ? script.href : url.href);
  }

  return async (stack) => {
    let hasMap = false;
    for (const [, address, line, column] of stack.matchAll(FRAME)) {
      const script = new URL(address);
      if (LIBRARY.test(script.pathname) || !SCRIPT.test(script.pathname)) continue;
      // A script without a map is named as it is served.
      if (!maps.has(address))
        maps.set(
          address,
          mapOf(script).catch(() => undefined),
        );
      const map = await maps.get(address);
      if (!map) break;
      hasMap = true;
      const place = originalPositionFor(map, { line: Number(line), column: Number(column) - 1 });
      const path = place.source && (URL.parse(place.source)?.pathname ?? place.source);
      if (path && !LIBRARY.test(path))
        return `${path.replace(/^\/(\.\/)?/, '')}:${place.line}:${(place.column ?? 0) + 1}`;
    }
    return hasMap ? undefined : placesIn(stack)[0]?.slice(1);
  };
}
