import type { Budget, Gates, Waiver } from '../model/config/gates.ts';
import type { Finding } from '../model/result/finding.ts';
import { formatAmount } from '../model/result/format-amount.ts';
import { toleranceText } from './budget.ts';

export const narrowing = (item: Pick<Budget, 'scenes' | 'topologies' | 'adapter'>): string =>
  [item.scenes, item.topologies, item.adapter].flatMap((names) => (names ? ` for ${names}` : [])).join('');

/** All of a budget that bears on a verdict, in words. Its reason does not. */
export function describeBudget(budget: Budget): string {
  const limit =
    budget.label === 'Gated'
      ? formatAmount(budget.limit, budget.unit)
      : `${toleranceText(budget)} from the approved value`;
  return `${budget.metric} ${budget.bound} ${limit}${narrowing(budget)}`;
}

const identity = (budget: Budget): string =>
  JSON.stringify([describeBudget(budget), budget.label === 'Gated' ? budget.limit : budget.tolerance]);

export const isEdited = (budget: Budget, captured: Gates): boolean =>
  !budget.builtIn && !captured.budgets.some((other) => identity(other) === identity(budget));

const describeWaiver = (waiver: Waiver): string =>
  `the waiver of ${waiver.rule} on ${waiver.objects ?? 'every object'}${narrowing(waiver)}`;

/** What `gates` declares and `others` does not. */
function declaredOnlyIn(gates: Gates, others: Gates): string[] {
  const waivers = others.waivers.map(describeWaiver);
  const ownProfile = gates.profile && JSON.stringify(gates.profile) !== JSON.stringify(others.profile);
  return [
    ...gates.budgets.filter((budget) => isEdited(budget, others)).map(describeBudget),
    ...gates.waivers.map(describeWaiver).filter((waiver) => !waivers.includes(waiver)),
    ...(ownProfile ? [`the limit profile ${gates.profile?.name}`] : []),
  ];
}

/** Gates are declared before a run. A reader must know when they were changed after its results were seen. */
export function editFindings(now: Gates, captured: Gates): Finding[] {
  const [added, removed] = [declaredOnlyIn(now, captured), declaredOnlyIn(captured, now)];
  if (added.length + removed.length === 0) return [];
  const list = (items: string[]): string => items.join('; ') || 'none';
  return [
    {
      rule: 'budget/edited',
      kind: 'budget',
      verdict: 'warn',
      message: `Budgets were edited after the capture. Then: ${list(removed)}. Now: ${list(added)}.`,
      hint: 'A gate that is chosen after seeing the result tests nothing. Capture again to confirm it.',
    },
  ];
}
