import type { CaseReport } from '../../model/result/report.ts';
import type { Trend } from '../../model/result/upgrade.ts';
import type { Catalog } from '../catalog.ts';
import { isAlike } from './changes.ts';

/** Each number that a budget of the config holds, or a built-in gate unless it has always been 0, over the runs. */
export function trendsOf(cases: CaseReport[], earlierRuns: CaseReport[][], catalog: Catalog): Trend[] {
  return cases.flatMap((now) => {
    const history = [...earlierRuns.map((run) => run.find(({ id }) => id === now.id)), now];
    const trends = now.budgets.flatMap(({ metric, unit, limit, builtIn }): Trend[] => {
      const { timed, check } = catalog.metrics.get(metric) ?? {};
      const values = history.map((then) =>
        then && isAlike(then, now, timed) ? (then.numbers[metric]?.value ?? null) : null,
      );
      const isTelling = builtIn ? check !== 'golden' && values.some(Boolean) : values.some((value) => value !== null);
      return isTelling ? [{ case: now.id, metric, unit, limit, values }] : [];
    });
    return trends.filter((trend, index) => trends.findLastIndex(({ metric }) => metric === trend.metric) === index);
  });
}
