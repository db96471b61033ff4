import type uPlot from 'uplot';
import type { TraceDetails } from '../../../model/result/details/trace.ts';
import { formatAmount } from '../../../model/result/format-amount.ts';
import type { CaseReport } from '../../../model/result/report.ts';
import { counted } from '../../wording.ts';
import { bareAmount } from '../bare-amount.ts';
import { type Child, el, fill } from '../dom.ts';
import { facts, verdictBadge } from '../widgets/badges.ts';
import { type FrameAxis, frameLabels, leftAxisPixels } from './frame-axis.ts';
import { amountAxis, isNarrow, mountPlot, painter } from './mount.ts';
import { FAULT_COLOUR, GRID_COLOUR, INK_COLOUR, seriesColour } from './palette.ts';

const QUANTILES = ['p50', 'p95', 'p99'];
const LABEL_PIXELS = 12;
/** A gate further above the data than this would flatten it, so it is named at the top edge instead. */
const MOST_HEADROOM = 3;

interface Level {
  name: string;
  value: number;
  isGate: boolean;
}

/** The quantiles of a series and the gates on it, lowest first. */
function levelsOf(stem: string, unit: string, { numbers, budgets }: CaseReport): Level[] {
  const quantiles = QUANTILES.flatMap((name): Level[] => {
    const value = numbers[`${stem}.${name}`]?.value;
    return typeof value === 'number' ? [{ name, value, isGate: false }] : [];
  });
  const gates = budgets.flatMap(({ metric, limit, verdict, unit: own }): Level[] => {
    const statistic = metric.split('.').at(-1);
    const applies = metric === `${stem}.${statistic}` && own === unit && verdict !== 'skipped';
    return applies && limit !== null ? [{ name: `${statistic} gate`, value: limit, isGate: true }] : [];
  });
  return [...quantiles, ...gates].sort((a, b) => a.value - b.value);
}

const drawLevels = (levels: Level[], unit: string): ((plot: uPlot) => void) =>
  painter((context, plot, width, height) => {
    let lastLabelY = height + LABEL_PIXELS;
    for (const [index, { name, value, isGate }] of levels.entries()) {
      const y = Math.round(plot.valToPos(value, 'y')) + 0.5;
      context.fillStyle = context.strokeStyle = isGate ? FAULT_COLOUR : INK_COLOUR;
      context.setLineDash(isGate ? [] : [2, 4]);
      context.beginPath();
      context.moveTo(0, y);
      context.lineTo(width, y);
      if (y >= 0) context.stroke();
      const roomForTheRest = (levels.length - 1 - index) * LABEL_PIXELS;
      lastLabelY = Math.max(roomForTheRest, Math.min(y, lastLabelY - LABEL_PIXELS));
      const label = `${y < 0 ? '↑ ' : ''}${name} ${bareAmount(value, unit)}`;
      if (!isNarrow(plot)) context.fillText(label, width + 8, lastLabelY);
    }
  });

/** One series over the frames, with its quantiles dotted, its gates solid and its spikes ringed. */
export function seriesPlot(stem: string, trace: TraceDetails, owner: CaseReport, frames: FrameAxis): Child {
  const { unit, values } = trace.series[stem];
  const spikes = trace.spikes.filter(({ series }) => series === stem);
  const levels = levelsOf(stem, unit, owner);
  const peak = Math.max(0, ...values.map((value) => value ?? 0));
  const top = Math.max(peak, ...levels.map(({ value }) => value).filter((value) => value <= peak * MOST_HEADROOM));
  const colour = seriesColour(['cpu', 'gpu', 'presented', 'draws'].indexOf(stem.split('.')[1]));

  const drawEvents = painter((context, plot, width, height) => {
    context.fillStyle = GRID_COLOUR;
    const unjudgedWidth = trace.judgedFromFrame ? plot.valToPos(trace.judgedFromFrame, 'x') : 0;
    if (unjudgedWidth > 0) context.fillRect(0, 0, Math.min(width, unjudgedWidth), height);
    context.strokeStyle = FAULT_COLOUR;
    context.lineWidth = 1.5;
    for (const { frame, value } of spikes) {
      const x = plot.valToPos(frame, 'x');
      context.beginPath();
      context.arc(x, plot.valToPos(value, 'y'), 4, 0, 2 * Math.PI);
      if (x >= 0 && x <= width) context.stroke();
    }
  });

  const readout = el('p', { class: 'readout', 'aria-live': 'polite' });
  const read = (index: number | null | undefined): void =>
    fill(readout, typeof index === 'number' && `frame ${trace.frames[index]}: ${formatAmount(values[index], unit)}`);
  const plot = mountPlot(
    `${stem} over the frames`,
    {
      ...frames.options({ range: [0, top * 1.1 || 1] }),
      height: 140,
      axes: [frameLabels(), amountAxis(unit, { size: leftAxisPixels })],
      series: [
        {},
        {
          stroke: colour,
          fill: `${colour}1a`,
          width: 1.5,
          points: { show: values.length === 1 || values.includes(null) },
        },
      ],
      hooks: { draw: [drawEvents, drawLevels(levels, unit)], setCursor: [({ cursor }) => read(cursor.idx)] },
    },
    [trace.frames, values],
  );
  const remarks = [
    `worst ${formatAmount(peak, unit)}`,
    spikes.length > 0 && verdictBadge('warn', counted(spikes.length, 'spike')),
  ];
  const levelList = facts(levels.map(({ name, value }) => `${name} ${bareAmount(value, unit)}`));
  return [
    el('header', {}, el('h3', {}, stem), facts(remarks), readout),
    plot,
    el('div', { class: 'levels' }, levelList),
  ];
}
