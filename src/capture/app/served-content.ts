import { buffer } from 'node:stream/consumers';
import type { AppSource, CasePlan } from '../../model/config/plan.ts';
import { UnavailableError } from '../../model/errors.ts';
import { publicUrl } from '../../model/public-url.ts';
import { requestTo, responseTo } from '../request.ts';
import { cookieHeader, headersOf, withoutLogin } from './credentials.ts';
import { readStorageState, type StorageState } from './login.ts';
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
const PASSWORD_FIELD = /<input[^>]*\btype=["']?password/i;

/** A file that cannot be read is for the app's capture to report. */
function cookiesOf({ storageState }: AppSource): StorageState['cookies'] {
  try {
    return storageState ? readStorageState(storageState).cookies : [];
  } catch {
    return [];
  }
}

/**
 * The code, models and textures of an app: whatever its page names on its own origin, and what that names in turn. Of
 * the page itself only the modules count, since the rest may differ with each request.
 */
export async function* servedContent({ timeoutSeconds }: CasePlan, source: AppSource): AsyncIterable<string | Buffer> {
  const start = new URL(withoutLogin(source.url));
  const cookies = cookiesOf(source);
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
      const headers = { ...cookieHeader(cookies, new URL(url)), ...headersOf(source) };
      const signal = AbortSignal.timeout(timeoutSeconds * 1000);
      const response = await responseTo(requestTo(url, { headers, signal })).catch(() => null);
      const body = response && (await buffer(response).catch(() => null));
      if (!response || !body) continue;
      const {
        statusCode = 0,
        headers: { location },
      } = response;
      follow(location ?? url, url);
      const isPage = response.headers['content-type']?.includes('html');
      const isShutOut =
        url === start.href
          ? [401, 403].includes(statusCode) || (location && URL.parse(location, url)?.origin !== start.origin)
          : isPage && !IS_FILE.test(new URL(url).pathname) && PASSWORD_FIELD.test(body.toString());
      // Without steps the browser is shut out too, which its capture reports.
      if (isShutOut && source.steps?.length)
        throw new UnavailableError(
          `Shards could not be shown to be of one build: ${publicUrl(source.url)} shows its files only after its \`steps\` have logged in. Log in with \`storageState\` or \`headers\`, or leave out --shard.`,
        );
      if (statusCode >= 300) continue;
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
