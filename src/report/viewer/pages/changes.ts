import { formatAmount } from '../../../model/result/format-amount.ts';
import type { Report } from '../../../model/result/report.ts';
import type { Against, Trend } from '../../../model/result/upgrade.ts';
import { describeAgainst } from '../../changes.ts';
import { headline } from '../../wording.ts';
import { type Child, el, fill } from '../dom.ts';
import { amountAxis, axis, mountPlot } from '../plots/mount.ts';
import { FAULT_COLOUR, seriesColour } from '../plots/palette.ts';
import { facts } from '../widgets/badges.ts';
import { pageHead, section } from '../widgets/section.ts';
import { changesSection } from './upgrades.ts';

const when = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** Runs stand evenly apart, since a day may have twenty or none. The limit is today's. */
function trendPlot({ case: id, metric, unit, limit, values }: Trend, runs: string[]): Child {
  const readout = el('p', { class: 'readout', 'aria-live': 'polite' });
  const read = (run?: number | null): void =>
    fill(readout, typeof run === 'number' && `${when(runs[run])}: ${formatAmount(values[run], unit)}`);
  const top = Math.max(limit ?? 0, ...values.map((value) => value ?? 0));
  const plot = mountPlot(
    `${metric} of ${id} over the runs`,
    {
      height: 140,
      legend: { show: false },
      scales: { x: { time: false }, y: { range: [0, top * 1.1 || 1] } },
      axes: [axis({ incrs: [1, 2, 5, 10, 20, 50, 100], size: 24 }), amountAxis(unit, { size: 70 })],
      series: [
        {},
        { stroke: seriesColour(0), width: 1.5, points: { show: true } },
        { stroke: FAULT_COLOUR, points: { show: false } },
      ],
      hooks: { setCursor: [({ cursor }) => read(cursor.idx)] },
    },
    [runs.map((_, run) => run + 1), values, values.map(() => limit)],
  );
  const remarks = [
    id,
    `now ${formatAmount(values[values.length - 1], unit)}`,
    limit !== null && `limit ${formatAmount(limit, unit)}`,
  ];
  return [el('header', {}, el('h3', {}, metric), facts(remarks), readout), plot];
}

/** What has changed since an earlier run, in faults, pixels and cost. */
export const changesPage = (report: Report, against: Against): Child => [
  pageHead(report.verdict, describeAgainst(against), [
    headline(report),
    `held against ${when(against.runs[against.runs.length - 2])}`,
  ]),
  against.changes.map((change) => changesSection(change, report.cases)),
  section(
    'Trends',
    against.trends.length > 0 &&
      el(
        'div',
        { class: 'card plots' },
        against.trends.map((trend) => trendPlot(trend, against.runs)),
      ),
  ),
];
