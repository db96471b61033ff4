import type { Candidate, Comparison } from '../../../model/result/comparison.ts';
import { comparisonColumns } from '../../../model/result/comparison-columns.ts';
import type { CaseReport } from '../../../model/result/report.ts';
import { codeLead, describeCost, describePrice } from '../../wording.ts';
import { comparedAmount } from '../bare-amount.ts';
import { type Child, el } from '../dom.ts';
import { pictureUrl, thumbnail } from '../pictures/album.ts';
import { qualityCostPlot } from '../plots/quality-cost.ts';
import { linkTo } from '../route.ts';
import { verdictBadge } from '../widgets/badges.ts';
import { copyable } from '../widgets/copyable.ts';
import { amount } from '../widgets/origin.ts';
import { pageHead, section } from '../widgets/section.ts';
import { type Column, table } from '../widgets/table.ts';

/** A rival as it looks, with what it costs. */
function rivalTile(candidate: Candidate, cases: CaseReport[]): Child {
  const owner = cases.find(({ id }) => id === candidate.case);
  const picture = owner?.pictures.find(({ role }) => role === 'actual');
  const { topology, verdict } = candidate;
  const tile = el(
    'a',
    { class: 'tile', href: linkTo({ case: candidate.case }), 'data-verdict': verdict },
    owner && picture && el('div', {}, thumbnail(pictureUrl(owner, picture.file), `The scene under ${topology}`)),
    el('p', {}, verdictBadge(verdict, topology)),
  );
  return el('li', {}, tile, el('p', { class: 'muted' }, describePrice(candidate)));
}

function comparisonView(comparison: Comparison, cases: CaseReport[]): Child {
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
        cell: ({ numbers }) => amount(numbers[metric], comparedAmount),
      }),
    );
  const ran = candidates.filter(({ verdict }) => verdict !== 'skipped');
  const plot = qualityCostPlot(comparison);
  const title = recommended ? `${scene}: use ${recommended}` : `${scene}: no topology is recommended`;
  return [
    pageHead(recommended ? 'pass' : 'fail', title, [provenance?.device, provenance?.resolution, provenance?.trace]),
    el('p', { class: 'lead' }, reason),
    section(
      'How each looks',
      ran.length > 0 &&
        el(
          'ul',
          { class: 'card tiles' },
          ran.map((candidate) => rivalTile(candidate, cases)),
        ),
    ),
    section(
      'Quality against cost',
      table(ran, [topology, ...measured]),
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
      code && copyable(codeLead(comparison), code),
      config && copyable('For the config:', config),
    ),
  ];
}

export const comparePage = (comparisons: Comparison[], cases: CaseReport[]): Child =>
  comparisons.map((comparison) => comparisonView(comparison, cases));
