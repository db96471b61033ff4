import type { Check, CheckContext, CheckResult } from '../checks/check.ts';
import { type Budget, type Gates, narrowedAway, type Waiver } from '../model/config/gates.ts';
import type { CasePlan } from '../model/config/plan.ts';
import type { Measurement } from '../model/evidence/baseline.ts';
import { provenanceOf } from '../model/evidence/provenance.ts';
import type { Change } from '../model/result/change.ts';
import type { TraceDetails } from '../model/result/details/trace.ts';
import type { Finding } from '../model/result/finding.ts';
import type { JudgedKnownFault, KnownFault } from '../model/result/known-fault.ts';
import type { Quantities } from '../model/result/quantity.ts';
import type { BudgetResult, CaseReport, CheckStatus } from '../model/result/report.ts';
import { combineVerdicts, faultsFirst } from '../model/result/verdict.ts';
import { approvedValue } from './approved.ts';
import { type Approved, budgetFinding, judgeBudget, limitText, unjudgedBudget } from './budget.ts';
import type { Catalog } from './catalog.ts';
import { costsOf } from './costs/costs.ts';
import { withCosts } from './costs/wins.ts';
import { distinct } from './distinct.ts';
import { isEdited } from './edits.ts';
import { sortOutFaults } from './faults/sort-out.ts';
import { withOneFix } from './one-fix.ts';
import { cutShortBy, problemFinding, problemsOf } from './problems.ts';
import type { CheckOutcome } from './run-check.ts';
import { applyWaivers, waiveBuiltInGate } from './waivers.ts';

export interface CaseInput extends Pick<CheckContext, 'evidence' | 'image' | 'text' | 'baseline'> {
  /** What is approved for this case on adapters of this type. */
  measurements: Measurement[];
  /** Absent where none may apply, and no fault is to be singled out. */
  knownFaults?: KnownFault[];
  gates: Gates;
  /** The gates as they were declared when the evidence was captured. */
  capturedGates: Gates;
  /** Settings that `tune` has proved, which take the place of its findings' own. */
  proved?: Change[];
}

export type JudgedCase = Pick<
  CaseReport,
  | 'verdict'
  | 'environment'
  | 'provenance'
  | 'checks'
  | 'numbers'
  | 'budgets'
  | 'findings'
  | 'faults'
  | 'knownFaults'
  | 'costs'
  | 'notes'
  | 'details'
> & { pictures: NonNullable<CheckResult['pictures']> };

interface JudgedCheck {
  status: CheckStatus;
  result: CheckResult;
  budgets: BudgetResult[];
  findings: Finding[];
  faults: Finding[];
  knownFaults: JudgedKnownFault[];
}

/** A config's Gated budget replaces the built-in one on the same side of the same metric, where it applies. */
function budgetsFor(plan: CasePlan, gates: Gates, catalog: Catalog): Budget[] {
  const replaces = (own: Budget, builtIn: Budget): boolean =>
    own.label === 'Gated' && own.metric === builtIn.metric && own.bound === builtIn.bound && !narrowedAway(own, plan);
  const kept = catalog.builtInBudgets.filter((builtIn) => !gates.budgets.some((own) => replaces(own, builtIn)));
  return [...kept, ...gates.budgets];
}

function budgetFindings(budgets: BudgetResult[], { result, unjudged }: CheckOutcome, waivers: Waiver[]): Finding[] {
  const explained = result.findings?.some(({ verdict }) => verdict === 'inconclusive');
  return budgets.flatMap((budget): Finding[] => {
    if (budget.verdict === 'inconclusive')
      return unjudged || (explained && budget.value === null) ? [] : [budgetFinding(budget)];
    if (budget.verdict !== 'fail') return [];
    const faults = (result.diagnoses?.[budget.metric] ?? [])
      .map((diagnosis) => applyWaivers({ ...diagnosis, verdict: 'fail' }, waivers))
      .filter(({ verdict }) => verdict === 'fail');
    return (faults.length > 0 ? faults : [budgetFinding(budget)]).map((finding) =>
      finding.kind === 'budget' ? { ...finding, budget: limitText(budget) } : finding,
    );
  });
}

function withWhereabouts(finding: Finding, { origins, plan }: CaseInput['evidence']): Finding {
  const origin = origins?.find(({ name }) => name === finding.object)?.origin;
  const time = finding.frame !== undefined && { seconds: Math.max(0, finding.frame) / plan.target.refreshHz };
  return { ...finding, ...(origin && { origin }), ...time };
}

function markSoftwareTimes(numbers: Quantities, catalog: Catalog): Quantities {
  const marked = Object.entries(numbers).map(([metric, number]) =>
    catalog.metrics.get(metric)?.timed && !/software/i.test(number.source)
      ? [metric, { ...number, source: `${number.source}; on a software adapter, so it says nothing of a GPU` }]
      : [metric, number],
  );
  return Object.fromEntries(marked);
}

/** Turns one case's evidence into its verdict: problems, then each selected check, then the budgets on its metrics. */
export function judgeCase(input: CaseInput, catalog: Catalog): JudgedCase {
  const { evidence, gates } = input;
  const { environment } = evidence;
  // A remote browser may bring a GPU that was not asked for, and hardware budgets then hold.
  const plan: CasePlan =
    environment?.adapter.type === 'hardware' ? { ...evidence.plan, adapter: 'hardware' } : evidence.plan;
  const provenance = environment && provenanceOf(plan, environment);
  const problems = problemsOf(evidence);
  const waivers = gates.waivers.filter((waiver) => !narrowedAway(waiver, plan));
  const budgets = budgetsFor(plan, gates, catalog);
  const context = {
    evidence,
    image: input.image,
    text: input.text,
    baseline: input.baseline,
    profile: gates.profile,
    hasBudget: (metric: string) =>
      gates.budgets.some(
        (own) => own.metric === metric && own.label === 'Gated' && own.bound === 'max' && !narrowedAway(own, plan),
      ),
  };

  function approved(metric: string): Approved {
    if (!provenance) return { missing: 'The device is unknown.' };
    return approvedValue(metric, catalog.metrics.get(metric)?.timed ?? false, provenance, input.measurements);
  }

  function settle(budget: Budget, { result, unjudged }: CheckOutcome): BudgetResult {
    const away = narrowedAway(budget, plan);
    const excuse = away ? ({ verdict: 'skipped', reason: away } as const) : unjudged;
    const judged = excuse
      ? unjudgedBudget(budget, excuse.verdict, excuse.reason)
      : waiveBuiltInGate(
          judgeBudget(budget, result.numbers?.[budget.metric], () => approved(budget.metric)),
          result.diagnoses?.[budget.metric] ?? [],
          waivers,
        );
    return isEdited(budget, input.capturedGates) ? { ...judged, edited: true } : judged;
  }

  function judgeCheck(check: Check): JudgedCheck {
    const own = budgets.filter(({ metric }) => Object.hasOwn(check.metrics, metric));
    const known = input.knownFaults?.filter(({ rule }) => rule.startsWith(`${check.id}/`));
    const inForce = own.filter((budget) => !narrowedAway(budget, plan));
    const { outcome, rest, faults, knownFaults, ...excused } = sortOutFaults(check, problems, context, inForce, {
      waivers,
      known,
    });
    const reason = check.id in evidence.parts && cutShortBy(problems, evidence, check.id);
    const doubt = reason ? ({ verdict: 'inconclusive', reason } as const) : outcome.unjudged;
    const left = { ...outcome, result: rest };
    const results = own.map((budget): BudgetResult => {
      const judged = settle(budget, left);
      if (reason && judged.verdict === 'pass') return unjudgedBudget(budget, 'inconclusive', reason);
      const isLess = judged.value !== null && judged.value !== outcome.result.numbers?.[budget.metric]?.value;
      return isLess ? { ...judged, reason: judged.reason ?? 'Known faults are left out.' } : judged;
    });
    const findings = [
      ...(rest.findings ?? []).map((finding) => applyWaivers(finding, waivers)),
      ...budgetFindings(results, { ...left, unjudged: doubt }, waivers),
      ...excused.findings,
    ];
    const ownProblems = problems.filter((problem) => problem.check === check.id).map(problemFinding);
    const verdict = combineVerdicts([doubt ?? { verdict: 'pass' }, ...results, ...findings, ...ownProblems]);
    const status = { id: check.id, verdict, reason: doubt?.reason };
    return {
      status,
      result: outcome.result,
      budgets: results,
      findings,
      faults,
      knownFaults: doubt ? (known ?? []) : knownFaults,
    };
  }

  const selected = catalog.checks.filter(({ id }) => plan.checks.includes(id));
  const judged = selected.map(judgeCheck);
  const unselected = gates.budgets
    .filter(({ metric }) => !selected.some((check) => Object.hasOwn(check.metrics, metric)))
    .map((budget) =>
      settle(budget, { result: {}, unjudged: { verdict: 'skipped', reason: 'Its check was not selected.' } }),
    );
  const trace = judged.find(({ status }) => status.id === 'trace')?.result.details as TraceDetails | undefined;
  const costs = costsOf(evidence, trace?.views);
  const findings = distinct([...problems.map(problemFinding), ...judged.flatMap((check) => check.findings)]).map(
    (finding) => (finding.budget ? withCosts(finding, finding.budget.split(' ')[0], costs) : finding),
  );
  const numbers: Quantities = Object.assign({}, evidence.setup, ...judged.map(({ result }) => result.numbers));
  const checks = judged.map(({ status }) => status);
  return {
    verdict: combineVerdicts([...checks, ...problems.map(problemFinding)]),
    environment,
    provenance,
    checks,
    numbers: environment?.adapter.type === 'software' ? markSoftwareTimes(numbers, catalog) : numbers,
    budgets: [...judged.flatMap((check) => check.budgets), ...unselected],
    findings: withOneFix(findings.sort(faultsFirst), input.proved).map((finding) => withWhereabouts(finding, evidence)),
    faults: input.knownFaults && withOneFix(judged.flatMap(({ faults }) => faults)),
    knownFaults: input.knownFaults?.length ? judged.flatMap(({ knownFaults }) => knownFaults) : undefined,
    costs,
    pictures: judged.flatMap(({ result }) => result.pictures ?? []),
    notes: [...evidence.notes, ...judged.flatMap(({ result }) => result.notes ?? [])],
    details: Object.fromEntries(
      judged.flatMap(({ status, result }) => (result.details ? [[status.id, result.details]] : [])),
    ),
  };
}

/** A case that has no evidence to judge, and the finding that says why. */
export const unjudgedCase = (finding: Finding): JudgedCase => ({
  verdict: finding.verdict,
  environment: null,
  provenance: null,
  checks: [],
  numbers: {},
  budgets: [],
  findings: [finding],
  pictures: [],
  notes: [],
  details: {},
});
