import type { CaseReport } from '../../model/result/report.ts';
import { threshold } from '../../model/thresholds.ts';
import { costsOf } from './cost.ts';
import { decide } from './decide.ts';

const OUT_OF_REACH = threshold('compare.outOfReach');

/** For each rival: whether more times could change its verdict or the decision. */
export function worthTimingAgain(cases: CaseReport[]): boolean[] {
  const costs = costsOf(cases);
  const { winner } = decide(cases.map((judged, index) => ({ ...judged, cost: costs[index] })));
  const reach = OUT_OF_REACH * (winner?.cost?.value ?? Number.POSITIVE_INFINITY);
  return cases.map(({ verdict, budgets }, index) => {
    const timed = budgets.filter(({ metric }) => /\.(cpu|gpu|presented)\b/.test(metric));
    if (verdict === 'inconclusive') return timed.some((budget) => budget.verdict === verdict);
    // Only a measured cost has an interval: an estimate comes from counts, which are the same in every round.
    const { value = null, interval } = costs[index] ?? {};
    return verdict === 'pass' && interval !== undefined && value !== null && value <= reach;
  });
}
