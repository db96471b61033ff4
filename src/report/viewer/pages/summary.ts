import type { CaseReport } from '../../../model/result/report.ts';
import { faultyCasesFirst } from '../../../model/result/verdict.ts';
import { findingTitle, needsAttention } from '../../wording.ts';
import { bareAmount } from '../bare-amount.ts';
import { type Child, el } from '../dom.ts';
import { linkTo } from '../route.ts';
import { verdictBadge } from '../widgets/badges.ts';
import { type Column, table } from '../widgets/table.ts';

const ROWS_AT_FIRST = 10;
const FIGURES = {
  'truth.visibleErrorRatio': 'Visible error',
  'shadow.draws.mean': 'Shadow draws',
  'shadow.bytes': 'Shadow memory',
};

const troublesOf = ({ findings, verdict }: CaseReport): string =>
  verdict === 'skipped'
    ? (findings[0]?.message ?? '')
    : [
        ...new Set(
          findings.filter((finding) => needsAttention(finding) && finding.verdict !== 'warn').map(findingTitle),
        ),
      ].join(', ');

/** A line for each case, the worst first. */
export function caseSummary(cases: CaseReport[]): Child {
  const figures = Object.entries(FIGURES)
    .filter(([metric]) => cases.some(({ numbers }) => numbers[metric]))
    .map(
      ([metric, title]): Column<CaseReport> => ({
        title,
        kind: 'number',
        cell: ({ numbers: { [metric]: number } }) => number && bareAmount(number.value, number.unit),
      }),
    );
  const columns: Column<CaseReport>[] = [
    { title: 'Case', cell: ({ id, verdict }) => el('a', { href: linkTo({ case: id }) }, verdictBadge(verdict, id)) },
    { title: 'What is wrong', kind: 'prose', cell: troublesOf },
    ...figures,
  ];
  return table(cases.toSorted(faultyCasesFirst), columns, ROWS_AT_FIRST);
}
