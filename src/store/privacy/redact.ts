import { isNumberList } from '../../model/collections.ts';
import type { CasePlan } from '../../model/config/plan.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import { publicUrl, withPublicUrls } from '../../model/public-url.ts';
import { pathShortener } from './local-paths.ts';
import { SHORTEST_LOGIN, secretsOf } from './secrets.ts';
import { storedPlan } from './stored-plan.ts';

/** A message may cut a token short. This much of one is still too much. */
const TOKEN_START = /^(?=.{0,15}\d)[\w%+~-]{16}/;

/** Returns what puts `…` in place of each secret. They may be a whole saved game, which no regular expression could hold. */
function concealer(secrets: string[]): (text: string) => string {
  const byStart = new Map<string, string[]>();
  for (const secret of secrets) {
    const start = secret.slice(0, SHORTEST_LOGIN);
    byStart
      .set(start, byStart.get(start) ?? [])
      .get(start)
      ?.push(secret);
  }
  const lengthAt = (text: string, at: number, secret: string): number => {
    if (text.startsWith(secret, at)) return secret.length;
    let length = 0;
    while (text[at + length] === secret[length]) length++;
    return TOKEN_START.test(secret.slice(0, length)) ? length : 0;
  };
  return (text) => {
    // The one letter whose lower case is longer would shift every later place.
    const lower = text.replaceAll('İ', 'I').toLowerCase();
    let [shown, end] = ['', 0];
    for (let at = 0; at < text.length && byStart.size > 0; at++) {
      for (const secret of byStart.get(lower.slice(at, at + SHORTEST_LOGIN)) ?? []) {
        const length = lengthAt(lower, at, secret);
        if (length === 0) continue;
        if (at >= end) shown += `${text.slice(end, at)}…`;
        end = Math.max(end, at + length);
      }
    }
    return shown + text.slice(end);
  };
}

export type Redact = (text: string) => string;

const redactors = new WeakMap<CasePlan, Redact>();

/** Returns what makes any text about a case fit to show, whoever wrote it. */
export function redactor(plan: CasePlan): Redact {
  const known = redactors.get(plan);
  if (known) return known;
  const { source } = plan;
  const [shorten, conceal] = [pathShortener(), concealer(secretsOf(plan))];
  const redact: Redact = (text) => {
    // As it was typed, an address may hold spaces.
    const plain = source.kind === 'url' ? text.replaceAll(source.url, () => publicUrl(source.url)) : text;
    return withPublicUrls(conceal(shorten(plain)));
  };
  redactors.set(plan, redact);
  return redact;
}

function parsedRecord(text: string): object | undefined {
  try {
    return text.startsWith('{"') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Data with every text changed, in keys and in lines of JSON too, but for the fields that are `kept`. It shares what has not changed. */
function withTexts<Data>(data: Data, change: Redact, kept?: string): Data {
  if (typeof data === 'string') {
    const record = parsedRecord(data);
    return (record ? JSON.stringify(withTexts(record, change)) : change(data)) as Data;
  }
  if (typeof data !== 'object' || data === null || ArrayBuffer.isView(data) || isNumberList(data)) return data;
  if (Array.isArray(data)) {
    const items = data.map((item) => withTexts(item, change, kept));
    return items.some((item, index) => item !== data[index]) ? (items as Data) : data;
  }
  const fields = Object.entries(data);
  let hasChanged = false;
  for (const field of fields) {
    const [key, value] = field;
    field[0] = change(key);
    field[1] = key === kept ? value : withTexts(value, change, kept);
    hasChanged ||= field[0] !== key || field[1] !== value;
  }
  return hasChanged ? (Object.fromEntries(fields) as Data) : data;
}

/** Redacts all that one page answers, so that no sample, log or file name holds a secret. */
export class AnswerFilter {
  private readonly redact: Redact;
  private readonly shown = new Map<string, string>();
  private readonly originals = new Map<string, string>();

  constructor(redact: Redact) {
    this.redact = redact;
  }

  /** A `stack` stays whole until it has been traced to a file. The place that it gives is redacted as evidence. */
  fromPage<Data>(answer: Data): Data {
    return withTexts(answer, (text) => this.shown.get(text) ?? this.show(text), 'stack');
  }

  /** The page knows its views and objects by their real names. */
  toPage<Data>(args: Data): Data {
    return this.originals.size === 0 ? args : withTexts(args, (text) => this.originals.get(text) ?? text);
  }

  /** Names that differ only in their secrets are numbered, so that two lights stay two. */
  private show(text: string): string {
    const redacted = this.redact(text);
    let shown = redacted;
    if (redacted !== text) {
      for (let count = 2; this.originals.has(shown); count++) shown = `${redacted} (${count})`;
      this.originals.set(shown, text);
    }
    this.shown.set(text, shown);
    return shown;
  }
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

/** Evidence as it may be stored. Besides a page's answers, it holds what the page threw and what its server said. */
export function storedEvidence({ plan, problems, ...captured }: CaseEvidence): CaseEvidence {
  const listed = problems.map(({ kind, check, message, hint }) => ({ kind, check, message, hint }));
  const stored = JSON.parse(JSON.stringify({ ...captured, problems: listed }));
  return { ...withTexts(stored, redactor(plan)), plan: storedPlan(plan) };
}
