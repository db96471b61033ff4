import type { CacheDetails } from '../../../model/result/details/cache.ts';
import type { TraceDetails } from '../../../model/result/details/trace.ts';
import type { CaseReport } from '../../../model/result/report.ts';
import { type Child, el, fill } from '../dom.ts';
import { FrameAxis } from '../plots/frame-axis.ts';
import { seriesPlot } from '../plots/series.ts';
import { commitTimeline } from '../plots/timeline.ts';
import { choice } from '../widgets/choice.ts';

export const SOFTWARE_TIMES = 'Timed on a software adapter: this says nothing of a GPU.';

/** Times come one family at once (the frame's, the shadows'); counts are always there to explain them. */
function tracePlots(trace: TraceDetails, owner: CaseReport, axis: FrameAxis): Child {
  const stems = Object.keys(trace.series);
  const times = stems.filter((stem) => trace.series[stem].unit === 'ms');
  const plotsOf = (own: string[]): Child => own.map((stem) => seriesPlot(stem, trace, owner, axis));
  const holder = el('div', { class: 'stack' });
  const options = [...Map.groupBy(times, (stem) => stem.split('.')[0])].map(([family, own]) => ({
    label: `${family} times`,
    choose: () => fill(holder, plotsOf(own)),
  }));
  const remarks = [
    owner.environment?.adapter.type === 'software' && SOFTWARE_TIMES,
    trace.judgedFromFrame ? 'The shaded frames came before the window that was judged.' : null,
    (trace.rounds ?? 1) > 1 && `Each point is the worst of ${trace.rounds} rounds.`,
  ];
  const note = el('p', { class: 'readout' }, remarks.filter(Boolean).join(' '));
  return [
    options.length > 0 && [el('header', {}, choice('Times', options), note), holder],
    plotsOf(stems.filter((stem) => !times.includes(stem))),
  ];
}

/** Those that the check has named, and the highest frame of each series that has one. */
const spikesOf = ({ spikes, series, frames }: TraceDetails): number[] => [
  ...spikes.map(({ frame }) => frame),
  ...Object.values(series).flatMap(({ values }) => {
    const peak = Math.max(...values.map((value) => value ?? 0));
    return values.indexOf(peak) === values.lastIndexOf(peak) ? (frames[values.indexOf(peak)] ?? []) : [];
  }),
];

/** All that was recorded frame by frame, on one axis. */
export function framePlots(owner: CaseReport): HTMLElement | null {
  const trace = owner.details.trace as TraceDetails | undefined;
  const cache = owner.details.cache as CacheDetails | undefined;
  if (!trace && !cache?.lanes.length) return null;
  const faults = owner.findings.filter(({ kind }) => kind === 'cache' || kind === 'stale');
  const faultFrames = faults.flatMap(({ frame }) => frame ?? []);
  const axis = new FrameAxis(Math.max(trace?.frames.at(-1) ?? 0, (cache?.frames ?? 1) - 1), [
    ...faultFrames,
    ...(trace ? spikesOf(trace) : []),
  ]);
  return el(
    'div',
    { class: 'card plots' },
    el(
      'header',
      {},
      axis.zoomButtons(),
      axis.spikeButton(),
      el('p', { class: 'muted' }, 'Point, touch or use the arrow keys to read a frame.'),
    ),
    trace && tracePlots(trace, owner, axis),
    cache && cache.lanes.length > 0 && commitTimeline(cache, faultFrames, axis),
  );
}
