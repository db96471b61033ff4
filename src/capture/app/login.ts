import type { BrowserContext } from 'puppeteer-core';
import { z } from 'zod';
import { readText } from '../../store/input-file.ts';
import { CaptureProblem } from '../step.ts';

const pairs = z.array(z.object({ name: z.string(), value: z.string() }));

/** What Playwright's `context.storageState({ path })` writes. */
const storageStateSchema = z.object({
  cookies: z.array(
    z.object({
      name: z.string(),
      value: z.string(),
      domain: z.string(),
      path: z.string().default('/'),
      expires: z.number().optional(),
      httpOnly: z.boolean().optional(),
      secure: z.boolean().optional(),
      sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
      partitionKey: z.string().optional(),
    }),
  ),
  origins: z
    .array(
      z.object({
        origin: z.url({ protocol: /^https?$/ }),
        localStorage: pairs.default([]),
        indexedDB: z.array(z.unknown()).default([]),
        opfs: z.array(z.unknown()).max(0).optional(),
      }),
    )
    .default([]),
});
export type StorageState = z.infer<typeof storageStateSchema>;

// Runs in an empty page of the origin. A record that JSON cannot hold comes encoded, in one of two layouts.
const FILL_STORAGE = `async ({ localStorage: items, indexedDB: databases }) => {
  const decoded = (value) => {
    if (value === null || typeof value !== 'object') return value;
    const [tag, ...rest] = Array.isArray(value) ? value : [];
    if (tag === 'a' || value.a) return (value.a ?? rest).map(decoded);
    if (tag === 'o') return Object.fromEntries(rest.flatMap((key, at) => (at % 2 ? [] : [[key, decoded(rest[at + 1])]])));
    if (value.o) return Object.fromEntries(value.o.map(({ k, v }) => [k, decoded(v)]));
    if (value.v) return value.v === 'null' ? null : value.v === 'undefined' ? undefined : Number(value.v);
    if (value.d) return new Date(value.d);
    throw new Error();
  };
  const field = (record, name) => (name in record ? record[name] : decoded(record[name + 'Encoded']));
  for (const { name, value } of items) localStorage.setItem(name, value);
  for (const { name, version, stores } of databases) {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      for (const { name, autoIncrement, keyPath, keyPathArray, indexes, records } of stores) {
        const store = request.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath, index);
        for (const record of records) store.add(field(record, 'value'), field(record, 'key'));
      }
    };
    await new Promise((onsuccess, onerror) => Object.assign(request, { onsuccess, onerror }));
    request.result.close();
  }
}`;

/** No message quotes the file, and so none is passed on from the parser or the browser. */
const refusal = (what: string): CaptureProblem =>
  new CaptureProblem({
    kind: 'scene',
    message: `The \`storageState\` file ${what}.`,
    hint: "Write it with Playwright's `context.storageState({ path })`. Its path starts from the config's folder.",
  });

function attempt<Result>(failure: string, work: () => Result): Result {
  try {
    return work();
  } catch {
    throw refusal(failure);
  }
}

export function readStorageState(file: string): StorageState {
  const text = attempt('does not exist or cannot be read', () => readText(file));
  const { data, error } = storageStateSchema.safeParse(attempt('is not JSON', () => JSON.parse(text)));
  if (data) return data;
  throw refusal(`has no usable \`${z.core.toDotPath(error.issues[0].path) || 'cookies'}\``);
}

/** Gives an empty context the cookies, local storage and databases of a saved login. It sends no request. */
export async function restoreStorage(context: BrowserContext, { cookies, origins }: StorageState): Promise<void> {
  await context.setCookie(...cookies).catch(() => Promise.reject(refusal('has a cookie that Chrome refuses')));
  if (origins.length === 0) return;
  const page = await context.newPage();
  page.on('request', (request) => void request.respond({ contentType: 'text/html', body: '' }).catch(() => {}));
  await page.setRequestInterception(true);
  for (const stored of origins) {
    await page.goto(stored.origin, { timeout: 0 });
    await page
      .evaluate(`(${FILL_STORAGE})(JSON.parse(${JSON.stringify(JSON.stringify(stored))}))`)
      .catch(() => Promise.reject(refusal('holds more than text, numbers, dates, arrays and plain objects')));
  }
  await page.close();
}
