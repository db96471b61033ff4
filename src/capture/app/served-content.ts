import type { CasePlan } from '../../model/config/plan.ts';
import type { AppSource } from './open-app.ts';
import { shareWebServer } from './web-server.ts';

const CODE = '[cm]?[jt]sx?|vue|svelte|gltf';
const FILE = `${CODE}|wasm|glb|bin|obj|fbx|ktx2|hdr|exr|png|jpe?g|webp|avif`;
const IS_FILE = new RegExp(String.raw`\.(${FILE})$`, 'i');
const IS_CODE = new RegExp(String.raw`\.(${CODE})$`, 'i');
const NAMED_FILE = new RegExp(String.raw`["'\x60=]([^"'\x60=\s<>]+\.(?:${FILE}))(?=["'\x60?\s>])`, 'gi');
const INLINE_MODULE = /<script[^>]*\btype=["']?module[^>]*>(.*?)<\/script>/gis;
/** A dev server's own modules, which hold a token for each start, and its copies of packages. */
const TOOLING = /\/@(?!fs\/)|\/node_modules\//;
/** What a dev server adds that tells of the machine or the moment. */
const LOCAL = /\/\/# sourceMappingURL=.*|[?&][vt]=\w+|\/@fs\/[^"'\s]*\//g;
const MAX_FILES = 5000;

/**
 * The code, models and textures of an app: whatever its page names on its own origin, and what that names in turn. Of
 * the page itself only the modules count, since the rest may differ with each request.
 */
export async function* servedContent({ timeoutSeconds }: CasePlan, source: AppSource): AsyncIterable<string | Buffer> {
  const start = new URL(source.url);
  // An app that does not start is for its capture to report.
  const stop =
    source.webServer && (await shareWebServer(source.webServer, start, timeoutSeconds).catch(() => undefined));
  const folder = (source.webServer?.cwd ?? process.cwd()).replaceAll('\\', '/');
  const queue = new Set([start.href]);
  const follow = (name: string, base: string): void => {
    const url = URL.parse(name, base);
    if (url?.origin === start.origin && !TOOLING.test(url.pathname) && queue.size < MAX_FILES) queue.add(url.href);
  };
  try {
    for (const url of queue) {
      const options = { redirect: 'manual', signal: AbortSignal.timeout(timeoutSeconds * 1000) } as const;
      const response = await fetch(url, options).catch(() => null);
      const body = await response?.arrayBuffer().then(
        (bytes) => Buffer.from(bytes),
        () => null,
      );
      follow(response?.headers.get('location') ?? url, url);
      if (!response?.ok || !body) continue;
      const isPage = response.headers.get('content-type')?.includes('html');
      // A single-page app answers a name that is no file with its page.
      if (isPage && IS_FILE.test(new URL(url).pathname)) continue;
      if (!isPage && !IS_CODE.test(new URL(url).pathname)) {
        yield body;
        continue;
      }
      const text = body.toString();
      for (const [, name] of text.matchAll(NAMED_FILE)) for (const base of [url, start.href]) follow(name, base);
      const code = isPage ? [...text.matchAll(INLINE_MODULE)].map(([, module]) => module).join() : text;
      yield code.replace(LOCAL, '').replaceAll(folder, '');
    }
  } finally {
    await stop?.();
  }
}
