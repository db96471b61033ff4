import type { CheckResult } from '../../checks/check.ts';
import type { Budget } from '../../model/config/gates.ts';
import type { Finding } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import type { JudgedKnownFault, KnownFault } from '../../model/result/known-fault.ts';
import { isFault } from '../../model/result/verdict.ts';
import { threshold } from '../../model/thresholds.ts';
import { faultKey, isLarger, matchFaults, sizeOf } from './match.ts';
import { brokenGates, type Fault, faultsIn, type JudgeOnly, ruleAt, type Site, singleOut } from './single-out.ts';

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

/** Without the smallest, which together stay well within their gate: they come and go with every edit. */
function withoutSpecks(faults: Fault[]): Fault[] {
  const totals = new Map<string, number>();
  const large = faults.toReversed().filter(({ finding, gate }) => {
    if (!gate) return true;
    const total = (totals.get(gate.metric) ?? 0) + sizeOf(finding);
    totals.set(gate.metric, total);
    return total > SLACK * gate.limit;
  });
  return large.reverse();
}

/** The faults at some sites, in their check's words. Without `gates`, only those that would fail. */
export function faultsAt(sites: Site[], { budgets, judgeOnly }: Examined, gates?: Fault['gate'][]): Finding[] {
  if (sites.length === 0) return [];
  const [alone, rules] = [judgeOnly(new Set(sites)), new Set(sites.map(ruleAt))];
  const behind = gates?.flatMap((gate) => gate ?? []) ?? brokenGates(alone, budgets);
  return faultsIn(alone, behind).filter(({ rule }) => rules.has(rule));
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
  const gates = brokenGates(whole, budgets);
  const all = singleOut(whole, gates, sites, judgeOnly);
  const matches = matchFaults(
    all.map(({ finding }) => finding),
    known,
  );
  const [excused, others, present] = [[] as Fault[], [] as Fault[], new Set<KnownFault>()];
  for (const fault of all) {
    const { finding, gate } = fault;
    const [was, now] = [matches.get(finding), sizeOf(finding)];
    const isAllButGone = was && gate && now <= SLACK * gate.limit && isLarger(was.size * SLACK, now, was.unit);
    if (was && finding.size && !isAllButGone) {
      finding.size.was = was.size;
      present.add(was);
    }
    (was && !isAllButGone && !isLarger(now, was.size, was.unit) ? excused : others).push(fault);
  }

  const hidden = new Set(excused.flatMap((fault) => fault.sites));
  const left = hidden.size > 0 ? judgeOnly(new Set(sites.filter((site) => !hidden.has(site)))) : whole;
  const stillBroken = brokenGates(left, budgets).map(({ metric }) => metric);
  const counts = ({ gate }: Fault): boolean => !gate || stillBroken.includes(gate.metric);
  const failing = withoutSpecks(others.filter(counts)).map(({ finding }) => finding);
  // One that has grown, but is too small to break its gate, is still only known.
  const tolerated = others.filter((fault) => !counts(fault) && fault.finding.size?.was !== undefined);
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
    findings: faultsAt([...hidden], examined, gates).map(asKnown),
    faults: [...failing, ...[...excused, ...tolerated].map(({ finding }) => asKnown(finding))],
    knownFaults: known.map((each) => (present.has(each) ? each : { ...each, isFixed: true })),
  };
}
