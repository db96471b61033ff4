import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import type { CasePlan } from '../../model/config/plan.ts';
import { readText } from '../input-file.ts';
import { storedPlan } from './stored-plan.ts';

/** Anything shorter is as likely to be a part of an ordinary word or number. */
const SHORTEST_VALUE = 6;
export const SHORTEST_LOGIN = 4;
/** What is quoted, or assigned with `=`. */
const VALUE = /(?<=(['"`]))[^'"`]+(?=\1)|(?<==)[^\s&#;'"`]+/g;
const WORD = /[\w%+~-]+/g;
const ORDINARY_WORD = /^-*[A-Za-z][a-z]{0,11}$/;

function textsIn(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(textsIn);
  return typeof value === 'string' || typeof value === 'number' ? [String(value)] : [];
}

/** The values of a saved login, or of its file. With one that cannot be read, no page is opened. */
export function valuesOfStorageState(state: unknown): string[] {
  const under = (data: unknown): string[] =>
    Object.entries(typeof data === 'object' ? (data ?? {}) : {}).flatMap(([key, inner]) =>
      key === 'value' || key === 'records' ? textsIn(inner) : under(inner),
    );
  try {
    return under(typeof state === 'string' ? JSON.parse(readText(state)) : state);
  } catch {
    return [];
  }
}

let vocabulary: string | undefined;

/** A page answers in words such as `webgpu` or `directional`, which must keep their meaning under `?renderer=webgpu`. */
function isOwnWord(text: string): boolean {
  const source = fileURLToPath(new URL('../../../src', import.meta.url));
  vocabulary ??= ['model', 'page', 'shadows', 'capture', 'truth']
    .flatMap((zone) =>
      readdirSync(join(source, zone), { recursive: true }).map((file) => join(source, zone, `${file}`)),
    )
    .flatMap((file) =>
      /(?<!\.test)\.ts$/.test(file) ? (readFileSync(file, 'utf8').match(/(?<=')[\w./-]+(?=')|\w+(?=\??:)/g) ?? []) : [],
    )
    .join('\n')
    .toLowerCase();
  return /^[\w./-]{1,40}$/.test(text) && vocabulary.includes(text);
}

const decodings = (text: string): string[] => [text, percentDecoded(text), percentDecoded(text.replaceAll('+', ' '))];

const encodings = (text: string): string[] => [
  text,
  new URLSearchParams({ text }).toString().slice('text='.length),
  encodeURIComponent(Buffer.from(text).toString()),
  JSON.stringify(text).slice(1, -1),
];

function givenIn({ source, topologyPlan }: CasePlan): { values: string[]; login: string[] } {
  const options = textsIn(topologyPlan.options);
  if (source.kind !== 'url') return { values: options, login: [] };
  const { url, storageState, webServer, ...settings } = source;
  const { username, password, search, hash } = new URL(url);
  const basic = password && Buffer.from(percentDecoded(`${username}:${password}`)).toString('base64');
  const given = [
    search.slice(1),
    hash.slice(1),
    basic,
    webServer?.command,
    settings,
    valuesOfStorageState(storageState),
  ];
  return { values: [...options, ...textsIn(given)], login: [username, password] };
}

/** Whatever the user gave for a case and is not stored: in lower case, whole, and as a page or a server may repeat it. */
export function secretsOf(plan: CasePlan): string[] {
  const { values, login } = givenIn(plan);
  const pieces = [...new Set(values.flatMap(decodings))].flatMap((whole) => [
    whole,
    ...(whole.match(VALUE) ?? []),
    ...(whole.match(WORD) ?? []).filter((word) => !ORDINARY_WORD.test(word)),
  ]);
  const forms = [
    ...pieces.flatMap(decodings).filter(({ length }) => length >= SHORTEST_VALUE),
    ...login.flatMap(decodings).filter(({ length }) => length >= SHORTEST_LOGIN),
  ].flatMap(encodings);
  const { scene, source, views, topologyPlan } = storedPlan(plan);
  const named = [scene, source, Object.keys(views), views, topologyPlan.light, plan.waivedNames];
  const stored = textsIn(named).join('\n').toLowerCase();
  return [...new Set(forms.map((text) => text.toLowerCase()))].filter(
    (text) => !stored.includes(text) && !isOwnWord(text),
  );
}
