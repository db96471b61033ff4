import { type Budget, narrowedAway } from '../model/config/gates.ts';
import type { CasePlan } from '../model/config/plan.ts';
import type { Finding } from '../model/result/finding.ts';
import { describeBudget } from './edits.ts';

type Case = Pick<CasePlan, 'scene' | 'topology'>;

/** Shares of a whole, unlike a usage or a drift, never exceed 100%. */
const SHARE = /(ratio|share)$/i;

const idle = (budget: Budget, cause: string, hint: string): Finding => ({
  rule: 'budget/idle',
  kind: 'budget',
  verdict: 'warn',
  message: `The budget ${describeBudget(budget)} can never fail: ${cause}.`,
  hint,
});

/** Warns of budgets that guard nothing. `cases` are all those of the config and the run, on any adapter. */
export function idleBudgets(budgets: Budget[], cases: Case[]): Finding[] {
  return budgets.flatMap((budget) => {
    const { scenes, topologies } = budget;
    if (cases.every((each) => narrowedAway({ scenes, topologies }, { ...each, adapter: '' }))) {
      const hint = '`topologies` takes the names in case ids, not their kinds. `shadowcheck list cases` shows them.';
      return idle(budget, 'it is narrowed away from every case', hint);
    }
    if (budget.label === 'Gated' && budget.bound === 'max' && budget.limit > 1 && SHARE.test(budget.metric))
      return idle(budget, 'its metric is at most 100%', `If you mean a percentage, write \`'${budget.limit}%'\`.`);
    return [];
  });
}
