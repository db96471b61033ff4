import type { CostRow } from '../../model/result/costs.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import type { CaseReport } from '../../model/result/report.ts';
import { terminalTable } from './text.ts';

const COLUMNS = {
  draws: 'Draws',
  triangles: 'Triangles',
  bytes: 'Bytes',
  cpu: 'CPU',
  gpu: 'GPU',
  visibleShadow: 'Visible shadow',
};
const MOST_ROWS = 5;

/** The costliest lights, groups and casters of a case that has broken a budget on its cost. */
export function costLines({ costs, findings }: CaseReport): string[] {
  if (!costs || !findings.some(({ verdict, budget }) => verdict === 'fail' && /^(shadow|frame)\./.test(budget ?? '')))
    return [];
  const rows = (kind: string, some: CostRow[]): string[][] =>
    some
      .slice(0, MOST_ROWS)
      .map(({ name, numbers }) => [
        `${kind} ${name}`,
        ...Object.keys(COLUMNS).map((key) =>
          typeof numbers[key]?.value === 'number'
            ? formatAmount(numbers[key].value, numbers[key].unit.replace(/.*\/frame/, ''))
            : '-',
        ),
      ]);
  const all = [...rows('light', costs.lights), ...rows('group', costs.groups), ...rows('caster', costs.casters)];
  return terminalTable(['In the mean frame', ...Object.values(COLUMNS)], all).split('\n');
}
