import type { CheckResult } from '../../checks/check.ts';
import type { Budget } from '../../model/config/gates.ts';
import type { Finding } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import type { JudgedKnownFault, KnownFault } from '../../model/result/known-fault.ts';
import { isFault } from '../../model/result/verdict.ts';
import { threshold } from '../../model/thresholds.ts';
import { faultKey, isLarger, matchFaults, sizeOf } from './match.ts';
import {
  brokenAmong,
  type Fault,
  faultsIn,
  type Gate,
  gatesAmong,
  type JudgeOnly,
  ruleAt,
  type Site,
  singleOut,
} from './single-out.ts';

const SLACK = threshold('known.slack');

/** One check's result, and the means to take it apart. */
export interface Examined {
  whole: CheckResult;
  /** Those that reach the case. */
  budgets: Budget[];
  /** Those that are not waived. */
  sites: Site[];
  judgeOnly: JudgeOnly;
}

export interface Excused {
  /** What is left to judge without the known faults. */
  rest: CheckResult;
  /** The known faults, as their check words them together. */
  findings: Finding[];
  faults: Finding[];
  knownFaults: JudgedKnownFault[];
}

const asKnown = (finding: Finding): Finding => ({ ...finding, verdict: 'skipped', excuse: 'known' });

/** One that is too small to fail is kept, so that a later run does not call it new. */
const asSpeck = ({ fix: _, ...finding }: Finding): Finding => ({ ...finding, verdict: 'pass', hint: '' });

/** Those behind the `broken` gates, but for the smallest, which together stay well within them and come and go with every edit. */
function failingAmong(faults: Fault[], broken: Gate[]): Fault[] {
  const totals = new Map<Gate, number>();
  const exceeds = (gate: Gate, { finding }: Fault): boolean => {
    totals.set(gate, (totals.get(gate) ?? 0) + sizeOf(finding));
    return broken.includes(gate) && (totals.get(gate) ?? 0) > SLACK * gate.limit;
  };
  return faults
    .toReversed()
    .filter((fault) => fault.gates.length === 0 || fault.gates.filter((gate) => exceeds(gate, fault)).length > 0)
    .reverse();
}

/** The faults at some sites, in their check's words. Without `gates`, only those that would fail. */
export function faultsAt(sites: Site[], { budgets, judgeOnly }: Examined, gates?: Gate[]): Finding[] {
  if (sites.length === 0) return [];
  const [alone, rules] = [judgeOnly(new Set(sites)), new Set(sites.map(ruleAt))];
  return faultsIn(alone, gates ?? brokenAmong(gatesAmong(budgets), alone)).filter(({ rule }) => rules.has(rule));
}

function sayGrowth<Each extends Pick<Finding, 'rule' | 'light' | 'object' | 'message'>>(
  each: Each,
  grown: Finding[],
): Each {
  const size = grown.find((fault) => faultKey(fault) === faultKey(each))?.size;
  if (size?.was === undefined) return each;
  const [was, now] = [size.was, size.value].map((value) => formatAmount(value, size.unit));
  return { ...each, message: `${each.message} This known fault has grown from ${was} to ${now}.` };
}

/** Takes out of a result the faults that are known, and not clearly larger than they were. */
export function excuseKnown(examined: Examined, known: KnownFault[]): Excused {
  const { whole, budgets, sites, judgeOnly } = examined;
  const gates = gatesAmong(budgets);
  const broken = brokenAmong(gates, whole);
  const all = singleOut(whole, gates, sites, judgeOnly);
  const wouldFail = new Set(failingAmong(all, broken));
  const matches = matchFaults(
    all.map(({ finding }) => finding),
    known,
  );
  const [excused, others, present] = [[] as Fault[], [] as Fault[], new Set<KnownFault>()];
  for (const fault of all) {
    const { finding } = fault;
    const [was, now] = [matches.get(finding), sizeOf(finding)];
    const isAllButGone = was && !wouldFail.has(fault) && isLarger(was.size, now, was.unit);
    if (was && finding.size && !isAllButGone) {
      finding.size.was = was.size;
      present.add(was);
    }
    (was && !isAllButGone && !isLarger(now, was.size, was.unit) ? excused : others).push(fault);
  }

  const hidden = new Set(excused.flatMap((fault) => fault.sites));
  const left = hidden.size > 0 ? judgeOnly(new Set(sites.filter((site) => !hidden.has(site)))) : whole;
  const failing = failingAmong(others, brokenAmong(gates, left)).map(({ finding }) => finding);
  // One that has grown, but is too small to break its gate, is still only known.
  const tolerated = others.filter(({ finding }) => !failing.includes(finding) && finding.size?.was !== undefined);
  const specks = others.filter((fault) => !failing.includes(fault.finding) && !tolerated.includes(fault));
  const unasked = new Set(excused.flatMap(({ finding, sites }) => (sites.length > 0 ? [] : faultKey(finding))));
  const diagnoses = Object.entries(left.diagnoses ?? {}).map(([metric, own]) => [
    metric,
    own.map((each) => sayGrowth(each, failing)),
  ]);
  return {
    rest: {
      ...left,
      diagnoses: Object.fromEntries(diagnoses),
      findings: left.findings?.map((each) =>
        isFault(each) && unasked.has(faultKey(each)) ? asKnown(each) : sayGrowth(each, failing),
      ),
    },
    findings: faultsAt([...hidden], examined, [...new Set(excused.flatMap((fault) => fault.gates))]).map(asKnown),
    faults: [
      ...failing,
      ...[...excused, ...tolerated].map(({ finding }) => asKnown(finding)),
      ...specks.map(({ finding }) => asSpeck(finding)),
    ],
    knownFaults: known.map((each) => (present.has(each) ? each : { ...each, isFixed: true })),
  };
}
