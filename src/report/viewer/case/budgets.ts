import { formatAmount } from '../../../model/result/format-amount.ts';
import type { BudgetResult } from '../../../model/result/report.ts';
import { worstFirst } from '../../../model/result/verdict.ts';
import { bareAmount } from '../bare-amount.ts';
import { type Child, el } from '../dom.ts';
import { labelBadge, verdictMark } from '../widgets/badges.ts';
import { meter } from '../widgets/meter.ts';
import { origin } from '../widgets/origin.ts';
import { table } from '../widgets/table.ts';

function limitOf({ bound, limit, unit }: BudgetResult): string {
  return limit === null ? 'none approved' : `${bound === 'max' ? '≤' : '≥'} ${formatAmount(limit, unit)}`;
}

function reasons({ why, reason, formula, inputs, unit, approved, tolerance, edited }: BudgetResult): Child {
  const remarks = [
    approved !== undefined && `Approved: ${formatAmount(approved, unit)}, with a tolerance of ${tolerance}.`,
    edited && 'Edited after the capture.',
    reason,
  ];
  return [
    origin({ source: why, formula, inputs, unit }),
    remarks.map((remark) => remark && el('p', {}, el('em', {}, remark))),
  ];
}

export const budgetTable = (budgets: BudgetResult[]): HTMLElement | null =>
  table(budgets.toSorted(worstFirst), [
    { title: 'Metric', kind: 'name', cell: ({ verdict, metric }) => [verdictMark(verdict), metric] },
    {
      title: 'Value',
      kind: 'number',
      cell: ({ value, unit, limit, verdict }) => (verdict === 'skipped' ? '–' : formatAmount(value, unit, limit)),
    },
    { title: 'Limit', kind: 'number', cell: limitOf },
    { title: 'Margin', kind: 'number', cell: ({ margin, unit }) => (margin === null ? '–' : bareAmount(margin, unit)) },
    {
      title: 'Used',
      cell: ({ value, limit, bound, verdict }) =>
        bound === 'max' && value !== null && limit !== null && meter(value, limit, verdict),
    },
    { title: 'Label', cell: ({ label }) => labelBadge(label) },
    { title: 'Why', kind: 'prose', cell: reasons },
  ]);
