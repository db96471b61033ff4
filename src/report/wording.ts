// What every report says in the same words. The viewer bundles this file, so it imports no schema and nothing of Node.

import { groupBy } from '../model/collections.ts';
import { RENDERER_NAMES } from '../model/config/renderers.ts';
import type { Environment } from '../model/evidence/case.ts';
import type { Candidate, Comparison } from '../model/result/comparison.ts';
import type { Finding, FindingKind, Verdict } from '../model/result/finding.ts';
import { formatAmount } from '../model/result/format-amount.ts';
import type { Quantity } from '../model/result/quantity.ts';
import type { CaseReport, Report } from '../model/result/report.ts';
import type { Upgrade } from '../model/result/upgrade.ts';
import { combineVerdicts, faultsFirst } from '../model/result/verdict.ts';
import { threshold } from '../model/thresholds.ts';
import { excuseCounts } from './excuses.ts';

const FAULT_TITLES: Record<FindingKind, string> = {
  acne: 'Shadow acne',
  detachment: 'Detached shadow',
  missing: 'Missing shadow',
  stale: 'Stale shadow',
  parity: 'Shadow unlike its caster',
  seam: 'Visible seam',
  coarse: 'Blocky or blurred shadow',
  shimmer: 'Shimmering edges',
  leak: 'GPU memory leak',
  redraw: 'Needless redraw',
  golden: 'Differs from the baseline',
  budget: 'Budget violated',
  cache: 'Cache fault',
  setup: 'Setup fault',
  presentation: 'Presentation fault',
};

const RULE_TITLES = new Map([
  ['capture/scene', 'Broken scene'],
  ['capture/unsupported', 'Cannot run here'],
  ['capture/validation', 'Refused by the browser'],
  ['watch/partial', 'Still being checked'],
  ['golden/no-baseline', 'No baseline yet'],
  ['compare/undecided-cache', 'Cache not yet justified'],
  ['run/untested-three', 'Untested revision of three'],
  ['budget/idle', 'Budget that cannot fail'],
  ['budget/edited', 'Budgets edited after the capture'],
]);

/** Only a failure or a warning claims that a fault of its kind was seen. */
export function findingTitle({ rule, kind, verdict, budget, excuse }: Finding): string {
  if (excuse) return `${FAULT_TITLES[kind]} (${excuse})`;
  const own = RULE_TITLES.get(rule);
  if (own) return own;
  if (verdict === 'fail' && budget) return `${FAULT_TITLES.budget}: ${budget}`;
  if (verdict === 'warn' && kind === 'budget') return 'Budget warning';
  if (verdict === 'fail' || verdict === 'warn') return FAULT_TITLES[kind];
  return verdict === 'inconclusive' ? 'Could not be judged' : 'Not counted';
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** A finding, its case (null for the run as a whole) and its place in that one's list. */
export interface PlacedFinding {
  finding: Finding;
  owner: CaseReport | null;
  index: number;
}

export const findingsOf = (owner: CaseReport): PlacedFinding[] =>
  owner.findings.map((finding, index) => ({ finding, owner, index }));

/** Worst first; among equals, those about the whole run come before those of a case. */
export const allFindings = (report: Report): PlacedFinding[] =>
  [
    ...report.findings.map((finding, index): PlacedFinding => ({ finding, owner: null, index })),
    ...report.cases.flatMap(findingsOf),
  ].sort((a, b) => faultsFirst(a.finding, b.finding));

/** The manual's page for each kind of fault that the run found, relative to the package. */
export const faultPages = (report: Report): string[] => [
  ...new Set(
    allFindings(report).flatMap(({ finding }) => (finding.verdict === 'fail' ? `docs/faults/${finding.kind}.md` : [])),
  ),
];

/** Losers are expected in a comparison that passes, so CI must not show them as errors. */
export const isPassingComparison = ({ comparisons, verdict }: Report): boolean =>
  comparisons !== undefined && verdict === 'pass';

export const needsAttention = ({ verdict }: { verdict: Verdict }): boolean =>
  verdict !== 'pass' && verdict !== 'skipped';

/** Worst first, with all of a light's findings where its worst stands. Those of no light come one by one. */
export const byLight = <Item>(items: Item[], findingOf: (item: Item) => Finding): Item[][] => [
  ...groupBy(items, (item) => findingOf(item).light ?? item).values(),
];

function listed(names: string[], most: number): string {
  const shown = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return new Intl.ListFormat('en-GB').format(shown);
}

const timeText = (seconds: number): string => formatAmount(seconds < 10 ? seconds : Math.round(seconds), 's');

/** The names that locate a finding, each after what it is. */
export function whereabouts({
  object,
  origin,
  others = [],
  receiver,
  light,
  view,
  frame,
  seconds,
}: Finding): [string, string][] {
  const time = seconds === undefined ? frame : `${timeText(seconds)} (frame ${frame})`;
  const names = {
    object: object && origin ? `${object} (${origin})` : object,
    also: listed(others, 12),
    receiver,
    light,
    view,
    [seconds === undefined ? 'frame' : 'time']: time,
  };
  return Object.entries(names).flatMap(([key, name]) =>
    name === undefined || name === '' ? [] : [[key, String(name)]],
  );
}

/** Where and when to look, in sentences. It leaves out what the message says already. */
export function describeWhereabouts(finding: Finding): string {
  const { message, object, origin, others, receiver, light, view, seconds } = finding;
  const isNews = (name?: string): boolean => name !== undefined && !message.includes(name);
  const seen = [
    isNews(receiver) && `on ${receiver}`,
    isNews(light) && `under the light ${light}`,
    view !== undefined && !['default', 'path'].includes(view) && `from the view "${view}"`,
    seconds !== undefined && (seconds > 0 ? `after ${timeText(seconds)}` : view !== undefined && 'at the start'),
  ].filter(Boolean);
  return [
    seen.length > 0 && `Seen ${seen.join(' ')}.`,
    origin ? `${object} is ${origin}.` : isNews(object) && `The object is ${object}.`,
    others?.length && `The same goes for ${listed(others, 4)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Hints put code between backticks. Formats each stretch of code, and each stretch of prose, in order. */
export const formatHint = <Part>(hint: string, prose: (text: string) => Part, code: (text: string) => Part): Part[] =>
  hint.split(/(?<!`)`([^`]+)`(?!`)/).map((text, index) => (index % 2 === 1 ? code(text) : prose(text)));

/** A whole finding as plain text. */
export const describeFinding = (finding: Finding): string =>
  [finding.message, describeWhereabouts(finding), finding.hint && `What to do: ${finding.hint}`]
    .filter(Boolean)
    .join('\n');

const PROOF_WORDS: Partial<Record<Verdict, string>> = { pass: 'hold', fail: 'leave a fault' };

/** The run's verdict in a few words. A run can fall short though no case does, as when a shard is missing. */
export const headline = (report: Report): string =>
  [verdictWords(report) + describeProofs(report), ...excuseCounts(report.cases)].join(', ');

/** That of a scene which `tune` leaves unchanged only repeats its case. */
export const proofsWithNews = ({ cases, proofs = [], tunings = [] }: Report): CaseReport[] =>
  proofs.filter(
    ({ verdict }, at) => tunings[at]?.code || verdict !== cases.find(({ id }) => id === tunings[at]?.case)?.verdict,
  );

/** What follows the verdict of `tune`, which is that of the scenes as they ship. */
export function describeProofs(report: Report): string {
  if (proofsWithNews(report).length === 0) return '';
  return `, as shipped; the tuned settings ${PROOF_WORDS[combineVerdicts(report.proofs ?? [])] ?? 'are not proven'}`;
}

function verdictWords({ cases, verdict, comparisons }: Report): string {
  if (comparisons && verdict === 'pass')
    return `${counted(comparisons.length, 'scene')} compared, and a topology chosen`;
  if (cases.some(({ findings }) => findings.some(({ rule }) => rule === 'watch/partial')))
    return `Partly checked: ${verdict === 'fail' ? 'there are faults' : 'no fault so far'}`;
  const count = cases.filter((judged) => judged.verdict === verdict).length;
  if (count === 0) return verdict === 'fail' ? 'The run failed' : 'The run is inconclusive';
  const share = count === cases.length ? counted(count, 'case') : `${count} of ${counted(cases.length, 'case')}`;
  if (verdict === 'inconclusive') return `${share} could not be judged`;
  return `${share} ${verdict === 'fail' ? 'failed' : 'passed'}`;
}

const describeEnvironment = ({ three, renderer = 'webgpu', adapter, width, height, dpr }: Environment): string[] => [
  `three r${three}`,
  RENDERER_NAMES[renderer],
  adapter.type === 'software' ? 'software adapter' : adapter.description || `${adapter.vendor} ${adapter.architecture}`,
  `${width}×${height}${dpr === 1 ? '' : ` at DPR ${dpr}`}`,
];

/** Every revision, adapter and size that these cases ran on, each once. */
export function describeEnvironments(cases: CaseReport[]): string[] {
  const described = cases.flatMap(({ environment }) => (environment ? [describeEnvironment(environment)] : []));
  return (described[0] ?? []).map((_, column) => [...new Set(described.map((facts) => facts[column]))].join(', '));
}

export const listRules = (findings: Finding[]): string =>
  [...new Set(findings.map(({ rule }) => rule))].join(', ') || 'none';

/** Such as `r188`, or `webgl r188` where renderers are compared. */
export const sideName = ({ three, renderer, name }: Upgrade['from']): string =>
  name ?? [renderer, three && `r${three}`].filter(Boolean).join(' ');

/** The largest share of any one picture that an upgrade changes. */
export const describePixelChange = ({ pixels }: Upgrade): string =>
  pixels.length > 0 ? formatAmount(Math.max(...pixels.map(({ diffRatio }) => diffRatio)), 'ratio') : 'not compared';

export const describeRun = ({ cases, shard }: Report): string[] => [
  ...(shard ? [`shard ${shard.index} of ${shard.count}`] : []),
  ...describeEnvironments(cases),
];

const PRICES = { 'truth.errorRatio': 'error', 'shadow.bytes': 'of maps', 'shadow.draws.mean': 'shadow draws' };

/** Such as `1.8% error, 32 MiB of maps and 120 shadow draws`. */
export function describePrice({ numbers }: Candidate): string {
  const amounts = Object.entries(PRICES).flatMap(([metric, noun]) => {
    const { value = null, unit = '' } = numbers[metric] ?? {};
    return value === null ? [] : `${formatAmount(value, unit.replace('draws/frame', ''))} ${noun}`;
  });
  return listed(amounts, amounts.length);
}

/** What stands before the code for the recommended topology: its price, beside that of the scene as it is. */
export function codeLead({ candidates, recommended }: Comparison): string {
  const [chosen, own] = [
    candidates.find(({ topology }) => topology === recommended),
    candidates.find(({ kind }) => kind === 'as-authored'),
  ].map((candidate) => candidate && describePrice(candidate));
  return chosen ? `In your app, for ${chosen}${own ? ` (now ${own})` : ''}:` : 'In your app:';
}

function tieText({ interval }: Quantity): string {
  const least = `${formatAmount(threshold('compare.tieShare'), 'ratio')} and ${formatAmount(threshold('compare.tieTime'), 'ms')}`;
  return `${least}, ${interval ? 'with the 95% intervals apart' : 'and to lose on no slower or faster GPU'}`;
}

/** What ranks the rivals of a comparison, and what does not. */
export function describeCost({ provenance, candidates, costMetric }: Comparison): string[] {
  const cost = candidates.map(({ numbers }) => numbers[costMetric]).find(Boolean);
  return [
    ...(provenance?.device === 'software'
      ? ["These are software times: they are not a GPU's, and they rank nothing."]
      : []),
    ...(cost ? [`Cost is ${cost.formula}, in ${cost.unit}: ${cost.source}.`] : []),
    ...(cost ? [`To be clearly cheaper is to save over ${tieText(cost)}; otherwise the simpler wins.`] : []),
    ...candidates.flatMap(({ topology, numbers: { 'contact.draws.mean': draws, 'contact.bytes': bytes } }) => {
      const amounts = [draws, bytes].flatMap((each) => (each?.value ? formatAmount(each.value, each.unit) : []));
      return amounts.length > 0 ? `The contact march of ${topology} adds ${amounts.join(' and ')}.` : [];
    }),
  ];
}
