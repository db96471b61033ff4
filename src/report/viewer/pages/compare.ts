import type { Candidate, Comparison } from '../../../model/result/comparison.ts';
import { comparisonColumns } from '../../../model/result/comparison-columns.ts';
import { describeCost } from '../../wording.ts';
import { bareAmount } from '../bare-amount.ts';
import { type Child, el } from '../dom.ts';
import { qualityCostPlot } from '../plots/quality-cost.ts';
import { linkTo } from '../route.ts';
import { verdictBadge } from '../widgets/badges.ts';
import { copyable } from '../widgets/copyable.ts';
import { amount } from '../widgets/origin.ts';
import { pageHead, section } from '../widgets/section.ts';
import { type Column, table } from '../widgets/table.ts';

function comparisonView(comparison: Comparison): Child {
  const { scene, candidates, recommended, reason, config, code, provenance } = comparison;
  const topology: Column<Candidate> = {
    title: 'Topology',
    cell: (candidate) => {
      const name = el(candidate.topology === recommended ? 'strong' : 'span', {}, candidate.topology);
      return el('a', { href: linkTo({ case: candidate.case }) }, verdictBadge(candidate.verdict, name));
    },
  };
  const measured = comparisonColumns(comparison)
    .filter(({ metric }) => candidates.some(({ numbers }) => metric in numbers))
    .map(
      ({ metric, title }): Column<Candidate> => ({
        title,
        kind: 'number',
        cell: ({ numbers }) => amount(numbers[metric], bareAmount),
      }),
    );
  const plot = qualityCostPlot(comparison);
  const title = recommended ? `${scene}: use ${recommended}` : `${scene}: no topology is recommended`;
  return [
    pageHead(recommended ? 'pass' : 'fail', title, [provenance?.device, provenance?.resolution, provenance?.trace]),
    el('p', { class: 'lead' }, reason),
    section(
      'Quality against cost',
      table(candidates, [topology, ...measured]),
      el('p', { class: 'muted' }, describeCost(comparison).join(' ')),
      plot && el('div', { class: 'card plots' }, plot),
    ),
    section(
      'Why',
      table(candidates, [
        topology,
        { title: 'Decision', kind: 'prose', cell: (candidate) => candidate.reason },
        {
          title: 'Bottleneck',
          kind: 'prose',
          cell: ({ verdict, bottleneck }) =>
            verdict !== 'skipped' && [el('strong', {}, bottleneck.kind), el('p', {}, bottleneck.evidence)],
        },
        {
          title: 'Remedy',
          kind: 'prose',
          cell: ({ verdict, bottleneck }) => verdict !== 'skipped' && bottleneck.remedy,
        },
      ]),
      code && copyable('In your app:', code),
      config && copyable('For the config:', config),
    ),
  ];
}

export const comparePage = (comparisons: Comparison[]): Child => comparisons.map(comparisonView);
