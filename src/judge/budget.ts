import { MIN_SAMPLES, samplesToBound } from '../checks/trace/quantiles.ts';
import type { Budget } from '../model/config/gates.ts';
import type { Finding, Verdict } from '../model/result/finding.ts';
import { formatAmount } from '../model/result/format-amount.ts';
import type { Quantity } from '../model/result/quantity.ts';
import type { BudgetResult } from '../model/result/report.ts';
import { threshold } from '../model/thresholds.ts';

/** The approved value that a Measured budget compares with, or why there is none. */
export type Approved = { value: number } | { missing: string };

/** A limit of 105% of 20 must admit 21, though neither is exact in binary. */
const ROUNDING = 1e-12;

export const isWithin = (bound: Budget['bound'], limit: number, value: number): boolean =>
  (bound === 'max' ? limit - value : value - limit) >= -ROUNDING * Math.abs(limit);

export const toleranceText = ({ tolerance, relative, unit }: Budget & { label: 'Measured' }): string =>
  formatAmount(tolerance, relative ? 'ratio' : unit);

/** A budget as the report shows it, with a verdict that no comparison gave. */
export function unjudgedBudget(budget: Budget, verdict: Verdict, reason?: string): BudgetResult {
  const { label, metric, unit, bound, why, builtIn } = budget;
  const limit =
    budget.label === 'Gated'
      ? { limit: budget.limit, formula: budget.formula, inputs: budget.inputs }
      : { limit: null, tolerance: toleranceText(budget) };
  return { label, metric, unit, bound, ...limit, value: null, margin: null, why, verdict, reason, builtIn };
}

/** A share of spikes is shown to be small only by a trace in which one spike would stay within it. */
const SPIKE_FRAMES = { least: threshold('trace.leastSpikeFrames'), most: threshold('trace.mostSpikeFrames') };

/** The fewest samples on which `frame.cpu.p95`, or such a metric, can be found within a limit, and beyond one. */
function samplesNeeded({ metric, bound }: BudgetResult, limit: number, isWithin: boolean): number {
  const needsCeiling = isWithin === (bound === 'max');
  if (metric.endsWith('.spikeShare') && needsCeiling)
    return Math.min(SPIKE_FRAMES.most, Math.max(SPIKE_FRAMES.least, Math.ceil(1 / limit)));
  const percent = Number(/\.p(\d\d)$/.exec(metric)?.[1]);
  if (!percent) return 0;
  return needsCeiling ? samplesToBound(percent / 100) : Math.max(MIN_SAMPLES, Math.ceil(100 / (100 - percent)));
}

function compare(result: BudgetResult, limit: number, value: number, number: Quantity): BudgetResult {
  const { samples, interval } = number;
  const sign = result.bound === 'max' ? 1 : -1;
  const within = (candidate: number): boolean => isWithin(result.bound, limit, candidate);
  const judged = { ...result, limit, value, margin: sign * (limit - value) };
  const needed = samplesNeeded(result, limit, within(value));
  if (samples !== undefined && samples < needed) {
    return { ...judged, reason: `It takes at least ${needed} samples to tell, and the trace has ${samples}.` };
  }
  const [low, high] = interval ?? [value, value];
  if (within(low ?? -Infinity) === within(high ?? Infinity))
    return { ...judged, verdict: within(value) ? 'pass' : 'fail' };
  const isUnbounded = (value <= limit ? high : low) === null;
  const range = `${formatAmount(low, result.unit)} ${high === null ? 'or more' : `to ${formatAmount(high, result.unit)}`}`;
  const reason = isUnbounded
    ? (number.reason ?? `${samples ?? 'The'} samples are too few to bound it with 95% confidence.`)
    : `Its 95% interval, ${range}, straddles the limit.`;
  return { ...judged, reason };
}

/** Holds one number against one budget. Whatever is absent or uncertain is inconclusive. */
export function judgeBudget(budget: Budget, number: Quantity | undefined, approved: () => Approved): BudgetResult {
  const result = unjudgedBudget(budget, 'inconclusive');
  if (!number || number.value === null || !Number.isFinite(number.value)) {
    return { ...result, reason: number?.reason ?? 'It was not measured.' };
  }
  if (budget.label === 'Gated') return compare(result, budget.limit, number.value, number);
  const reference = approved();
  if ('missing' in reference) return { ...result, value: number.value, reason: reference.missing };
  const slack = budget.tolerance * (budget.relative ? Math.abs(reference.value) : 1);
  const limit = reference.value + (budget.bound === 'max' ? slack : -slack);
  return compare({ ...result, approved: reference.value }, limit, number.value, number);
}

/** Whether `approve` would settle this result. */
export const awaitsApproval = ({ label, verdict, value, limit }: BudgetResult): boolean =>
  label === 'Measured' && value !== null && (verdict === 'fail' || limit === null);

function hintFor(result: BudgetResult): string {
  if (awaitsApproval(result)) return 'If this value is right, run `shadowcheck approve`.';
  if (result.verdict === 'fail')
    return `Bring ${result.metric} back within its budget (${result.why}), or change the budget.`;
  return result.value === null
    ? 'Run where it can be measured, or narrow the budget with `scenes`, `topologies` or `adapter`.'
    : 'Trace more frames, with --frames or `sustainSeconds`.';
}

function describeBudgetResult(result: BudgetResult): string {
  const amount = (value: number | null): string => formatAmount(value, result.unit);
  const { metric, value, limit, bound, approved, margin } = result;
  if (result.verdict !== 'fail') {
    return `The ${result.label} budget on ${metric} (${amount(value)}) cannot be judged: ${result.reason}`;
  }
  const origin =
    approved === undefined ? '' : ` (the approved ${amount(approved)}, with a tolerance of ${result.tolerance})`;
  const side = bound === 'max' ? 'over' : 'under';
  return `${metric} is ${formatAmount(value, result.unit, limit)}, ${side} the ${result.label} limit of ${formatAmount(limit, result.unit, value)}${origin} by ${amount(-(margin ?? 0))}.`;
}

export const limitText = ({ metric, bound, limit, unit }: BudgetResult): string =>
  `${metric} ${bound === 'max' ? '≤' : '≥'} ${formatAmount(limit, unit)}`;

/** The finding for a failed or inconclusive budget that its check could not explain. */
export const budgetFinding = (result: BudgetResult): Finding => ({
  rule: `budget/${result.metric}`,
  kind: 'budget',
  verdict: result.verdict,
  message: describeBudgetResult(result),
  hint: hintFor(result),
});
