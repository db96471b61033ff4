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
  return cases.map(({ verdict }, index) => verdict === 'inconclusive' || (costs[index]?.value ?? 0) <= reach);
}
