import type { Quantity } from '../../../model/result/quantity.ts';
import type { CaseReport } from '../../../model/result/report.ts';
import { counted } from '../../wording.ts';
import { bareAmount } from '../bare-amount.ts';
import { el } from '../dom.ts';
import { labelBadge } from '../widgets/badges.ts';
import { amount, origin } from '../widgets/origin.ts';
import { folds } from '../widgets/section.ts';
import { table } from '../widgets/table.ts';

const KEY_FIGURES = {
  'truth.errorRatio': 'Truth error',
  'shimmer.ratio': 'Shimmer',
  'golden.diffRatio': 'Baseline diff',
  'shadow.draws.mean': 'Shadow draws a frame',
  'shadow.passes.mean': 'Shadow passes a frame',
  'shadow.bytes': 'Shadow memory',
};

/** The few figures that tell one topology from another. */
export function keyFigures({ numbers }: CaseReport): HTMLElement | null {
  const figures = Object.entries(KEY_FIGURES)
    .filter(([metric]) => metric in numbers)
    .map(([metric, title]) => el('div', {}, el('dt', {}, title), el('dd', {}, amount(numbers[metric], bareAmount))));
  return figures.length > 0 ? el('dl', { class: 'card figures' }, figures) : null;
}

/** Every number of a case, folded by the first word of its id. */
export function numberTables({ numbers, provenance }: CaseReport): HTMLElement | null {
  const families = Map.groupBy(Object.entries(numbers), ([metric]) => metric.split('.')[0]);
  const numberTable = (rows: [string, Quantity][]): HTMLElement | null =>
    table(rows, [
      { title: 'Metric', kind: 'name', cell: ([metric]) => metric },
      { title: 'Value', kind: 'number', cell: ([, number]) => amount(number) },
      { title: 'Label', cell: ([, { label }]) => labelBadge(label) },
      {
        title: 'Source',
        kind: 'prose',
        cell: ([, number]) => origin(number, number.label === 'Measured' ? provenance : null),
      },
    ]);
  return folds(
    [...families].map(([title, rows]) => ({
      title,
      size: counted(rows.length, 'number'),
      content: () => numberTable(rows),
    })),
  );
}
