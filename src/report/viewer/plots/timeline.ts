import type { CacheDetails } from '../../../model/result/details/cache.ts';
import { counted } from '../../wording.ts';
import { type Child, el, fill } from '../dom.ts';
import { legend } from '../widgets/badges.ts';
import { type FrameAxis, frameLabels, leftAxisPixels } from './frame-axis.ts';
import { axis, mountPlot, painter } from './mount.ts';
import { FAULT_COLOUR, GRID_COLOUR, INK_COLOUR, seriesColour } from './palette.ts';

const LANE_PIXELS = 42;
const LANE_GAP_PIXELS = 4;
const MOST_BAR_PIXELS = 20;
const AXIS_AND_PADDING_PIXELS = 34;
const LEAST_BAR_PIXELS = 5;

const STALE_COLOUR = `${FAULT_COLOUR}55`;

/** A lane for each level, and in it a bar for each commit: its colour is the reason and its height the draws. */
export function commitTimeline({ frames, lanes }: CacheDetails, faultFrames: number[], frameAxis: FrameAxis): Child {
  const commits = lanes.flatMap((lane) => lane.commits);
  const reasons = [...new Set(commits.map(({ reason }) => reason))].sort();
  const mostDraws = commits.reduce((most, { draws }) => Math.max(most, draws), 1);
  const readout = el('p', { class: 'readout' });

  const drawLanes = painter((context, plot, width, height) => {
    const xOf = (frame: number): number => plot.valToPos(frame, 'x');
    const inView = (frame: number): boolean => xOf(frame) >= 0 && xOf(frame) <= width;
    const barWidth = Math.min(12, Math.max(1, (xOf(1) - xOf(0)) * 0.8));
    for (const [row, lane] of lanes.entries()) {
      const floor = (row + 1) * LANE_PIXELS;
      context.fillStyle = GRID_COLOUR;
      context.fillRect(0, floor, width, LANE_GAP_PIXELS - LANE_PIXELS);
      context.fillStyle = STALE_COLOUR;
      for (const frame of lane.staleFrames?.filter(inView) ?? [])
        context.fillRect(xOf(frame - 0.5), floor, xOf(1) - xOf(0), LANE_GAP_PIXELS - LANE_PIXELS);
      context.fillStyle = INK_COLOUR;
      context.fillText(lane.name, 6, floor - MOST_BAR_PIXELS - 8);
      for (const { frame, reason, draws } of lane.commits.filter((commit) => inView(commit.frame))) {
        const barHeight = LEAST_BAR_PIXELS + (MOST_BAR_PIXELS - LEAST_BAR_PIXELS) * (draws / mostDraws);
        context.fillStyle = seriesColour(reasons.indexOf(reason));
        context.fillRect(xOf(frame) - barWidth / 2, floor - barHeight, barWidth, barHeight);
      }
    }
    context.fillStyle = FAULT_COLOUR;
    for (const frame of faultFrames.filter(inView)) context.fillRect(xOf(frame) - 1, -8, 2, height + 8);
  });

  function describeFrame(frame: number | null | undefined): string {
    if (typeof frame !== 'number') return `${counted(commits.length, 'commit')} in ${counted(frames, 'frame')}`;
    const committed = lanes.flatMap(({ name, commits: own }) =>
      own
        .filter((commit) => commit.frame === frame)
        .map(({ reason, draws }) => `${name}: ${reason}, ${counted(draws, 'draw')}`),
    );
    const stale = lanes.flatMap(({ name, staleFrames }) => (staleFrames?.includes(frame) ? `${name}: stale` : []));
    return `Frame ${frame}: ${[...committed, ...stale].join(' · ') || 'no commit'}`;
  }

  fill(readout, describeFrame(null));
  const frameNumbers = Array.from({ length: frames }, (_, frame) => frame);
  const plot = mountPlot(
    'Cache commits',
    {
      ...frameAxis.options({ range: [0, 1] }),
      height: lanes.length * LANE_PIXELS + AXIS_AND_PADDING_PIXELS,
      axes: [frameLabels(), axis({ size: leftAxisPixels, splits: () => [] })],
      series: [{}, {}],
      hooks: { draw: [drawLanes], setCursor: [({ cursor }) => fill(readout, describeFrame(cursor.idx))] },
    },
    [frameNumbers, frameNumbers.map(() => null)],
  );
  const key = reasons.map((meaning, index) => ({ colour: seriesColour(index), meaning }));
  if (lanes.some(({ staleFrames }) => staleFrames?.length)) key.push({ colour: STALE_COLOUR, meaning: 'stale' });
  if (faultFrames.length > 0) key.push({ colour: FAULT_COLOUR, meaning: 'a finding' });
  return [el('header', {}, el('h3', {}, 'Cache commits'), legend(key)), plot, readout];
}
