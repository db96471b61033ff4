import { unescape as percentDecoded } from 'node:querystring';
import type { CasePlan } from '../../model/config/plan.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import { publicUrl, withPublicUrls } from '../../model/public-url.ts';
import { literally, pathShortener } from './local-paths.ts';
import { storedPlan } from './stored-plan.ts';

/** Anything shorter is as likely to be a part of one of our own words. */
const SHORTEST_VALUE = 6;
const SHORTEST_LOGIN = 4;
/** What is quoted, or assigned with `=`. */
const VALUE = /(?<=(['"`]))[^'"`]+(?=\1)|(?<==)[^\s&#;'"`]+/g;
const WORD = /[\w%+~-]+/g;
const ORDINARY_WORD = /^-*[A-Za-z][a-z]{0,11}$/;

/** Their text is a path, which is shortened like any other. */
const PATH_FIELDS = ['cwd', 'storageState'];

function textsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? [value] : [];
  return Object.entries(value).flatMap(([key, inner]) => (PATH_FIELDS.includes(key) ? [] : textsIn(inner)));
}

/** Whatever a plan says of its app and is not stored, whole and in the pieces in which a page or server may repeat it. */
function withheldTexts(plan: CasePlan): string[] {
  if (plan.source.kind !== 'url') return [];
  const { url, ...settings } = plan.source;
  const { username, password, search, hash } = new URL(url);
  const wholes = [search.slice(1), hash.slice(1), ...textsIn(settings)];
  const pieces = wholes.flatMap((whole) => [
    whole,
    ...(whole.match(VALUE) ?? []),
    ...(whole.match(WORD) ?? []).filter((word) => !ORDINARY_WORD.test(word)),
  ]);
  const stored = [plan.scene, ...textsIn(storedPlan(plan).source)].join('\n');
  return [
    ...pieces.filter(({ length }) => length >= SHORTEST_VALUE),
    ...[username, password].filter(({ length }) => length >= SHORTEST_LOGIN),
  ]
    .flatMap((text) => [text, percentDecoded(text), percentDecoded(text.replaceAll('+', ' '))])
    .flatMap((text) => [text, new URLSearchParams({ text }).toString().slice('text='.length)])
    .filter((text) => !stored.includes(text));
}

/** Returns what takes out of a text the private parts of addresses, and absolute paths. */
function impersonal(): (text: string) => string {
  const shorten = pathShortener();
  return (text) => shorten(withPublicUrls(text));
}

/** Returns what makes a message about a case fit to show, whoever wrote it. */
export function redactor(plan: CasePlan): (message: string) => string {
  const { source } = plan;
  const clean = impersonal();
  if (source.kind !== 'url') return clean;
  const longestFirst = withheldTexts(plan).sort((a, b) => b.length - a.length);
  const withheld = new RegExp(longestFirst.map(literally).join('|') || '(?!)', 'gi');
  // As it was typed, an address may hold spaces.
  return (message) => clean(message.replaceAll(source.url, () => publicUrl(source.url))).replace(withheld, '…');
}

/** For what judging says, which may name a file that it could not use. */
export function withoutLocalPaths<Data>(data: Data, shorten = pathShortener()): Data {
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map((item) => withoutLocalPaths(item, shorten)) as Data;
  const fields = Object.entries(data).map(([key, value]) => {
    if (['message', 'reason'].includes(key) && typeof value === 'string') return [key, shorten(value)];
    return [key, ['findings', 'checks', 'budgets'].includes(key) ? withoutLocalPaths(value, shorten) : value];
  });
  return Object.fromEntries(fields);
}

/** Evidence as it may be stored. The names of objects keep their words, since waivers and rules go by them. */
export function storedEvidence({ plan, notes, problems, ...captured }: CaseEvidence): CaseEvidence {
  const [clean, redact] = [impersonal(), redactor(plan)];
  return {
    ...JSON.parse(JSON.stringify(captured, (_, value) => (typeof value === 'string' ? clean(value) : value))),
    plan: storedPlan(plan),
    notes: notes.map(redact),
    problems: problems.map(({ kind, check, message, hint }) => ({
      kind,
      check,
      message: redact(message),
      hint: hint && redact(hint),
    })),
  };
}
