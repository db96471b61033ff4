// How every report words what changed between two runs, revisions or renderers. The viewer bundles this file.
import type { Finding } from '../model/result/finding.ts';
import { formatAmount } from '../model/result/format-amount.ts';
import type { Report } from '../model/result/report.ts';
import type { Against, Trend, Upgrade } from '../model/result/upgrade.ts';

const WORDS = ['new', 'worse', 'better', 'fixed'] as const;
export type ChangeWord = (typeof WORDS)[number];

/** What a reviewer reads first. The viewer lists every number. */
const MAIN_METRICS = /^(shadow\.(draws\.mean|triangles\.mean|bytes)|(shadow|frame)\.[cg]pu\.mean)$/;
const BARS = '▁▂▃▄▅▆▇█';

export const faultChanges = (upgrade: Upgrade): [ChangeWord, Finding][] =>
  WORDS.flatMap((word) => (upgrade[`${word}Faults`] ?? []).map((fault): [ChangeWord, Finding] => [word, fault]));

export function describeChange([word, { message, size, excuse, verdict }]: [ChangeWord, Finding]): string {
  const isResized = size?.was !== undefined && (word === 'worse' || word === 'better');
  const sizes = isResized
    ? ` Its size went from ${formatAmount(size.was ?? null, size.unit)} to ${formatAmount(size.value, size.unit)}.`
    : '';
  const accepted = excuse && word === 'new' ? ' It is accepted as known.' : '';
  return `${verdict === 'warn' ? 'Warning: ' : ''}${message}${sizes}${accepted}`;
}

export const mainNumbers = ({ numbers }: Upgrade): Upgrade['numbers'] =>
  numbers.filter(({ metric }) => MAIN_METRICS.test(metric));

export const relativeChange = ({ from, to }: Upgrade['numbers'][number]): string =>
  from === 0 ? '' : (to > from ? '+' : '') + formatAmount((to - from) / Math.abs(from), 'ratio');

/** Such as `1 new, 2 fixed`. Warnings are not counted. */
export function countChanges({ changes }: Against): string {
  const all = changes.flatMap(faultChanges).filter(([, { verdict }]) => verdict !== 'warn');
  const counts = WORDS.map((word) => [all.filter(([own]) => own === word).length, word] as const);
  return counts.flatMap(([count, word]) => (count > 0 ? `${count} ${word}` : [])).join(', ') || 'no change';
}

/** What a watch's first look after a save has found, in words that cannot be taken for a pass. */
export function describePartial({ against, verdict }: Report, partly: string): string {
  const found = verdict === 'fail' ? 'There are faults' : 'No fault so far';
  const since = against ? ` (since the last save: ${countChanges(against)})` : '';
  return `${found}${since}. Only ${partly} has been checked, and the rest is running.`;
}

export function describeAgainst(against: Against): string {
  const { changes, addedCases, removedCases } = against;
  return [
    changes.length === 0
      ? 'The runs have no case in common.'
      : `Faults since the earlier run: ${countChanges(against)}.`,
    ...(addedCases.length > 0 ? [`Only in this run: ${addedCases.join(', ')}.`] : []),
    ...(removedCases.length > 0 ? [`Only in the earlier run: ${removedCases.join(', ')}.`] : []),
  ].join(' ');
}

/** A plot in text, from 0 to the highest value. */
export function sparkline({ values }: Trend): string {
  const top = Math.max(...values.map((value) => value ?? 0)) || 1;
  return values
    .map((value) => (value === null ? '·' : BARS[Math.round((Math.max(0, value) / top) * (BARS.length - 1))]))
    .join('');
}

export const TREND_COLUMNS = ['Case', 'Metric', 'Trend', 'First', 'Now', 'Limit'];

export function trendRow(trend: Trend): string[] {
  const { metric, unit, values, limit } = trend;
  const amounts = [values.find((value) => value !== null) ?? null, values[values.length - 1], limit];
  return [trend.case, metric, sparkline(trend), ...amounts.map((value) => formatAmount(value, unit))];
}
