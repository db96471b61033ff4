import type uPlot from 'uplot';
import type { Comparison } from '../../../model/result/comparison.ts';
import { amountAxis, isNarrow, mountPlot, painter } from './mount.ts';
import { FAULT_COLOUR, INK_COLOUR, seriesColour } from './palette.ts';

const QUALITY_METRIC = 'truth.errorRatio';
const LABEL_PIXELS = { width: 110, height: 13 };
const marginPixels = (plot: uPlot): number => (isNarrow(plot) ? 12 : LABEL_PIXELS.width);

/** Truth error against the cost that ranked the candidates. Null if none has both. */
export function qualityCostPlot({ candidates, costMetric, recommended }: Comparison): HTMLElement | null {
  const points = candidates.flatMap(({ topology, verdict, numbers }) => {
    const [cost, error] = [numbers[costMetric]?.value, numbers[QUALITY_METRIC]?.value];
    const known = typeof cost === 'number' && typeof error === 'number';
    return known ? [{ topology, verdict, cost, error, unit: numbers[costMetric].unit }] : [];
  });
  if (points.length === 0) return null;
  points.sort((a, b) => a.cost - b.cost);

  const drawPoints = painter((context, plot, width) => {
    const labels: { x: number; y: number }[] = [];
    for (const { topology, verdict, cost, error } of points) {
      const [x, y] = [plot.valToPos(cost, 'x'), plot.valToPos(error, 'y')];
      const label = { x: x + 10, y };
      const hides = (other: typeof label): boolean =>
        Math.abs(other.x - label.x) < LABEL_PIXELS.width && Math.abs(other.y - label.y) < LABEL_PIXELS.height;
      while (labels.some(hides)) label.y -= LABEL_PIXELS.height;
      labels.push(label);
      const chosen = topology === recommended;
      context.fillStyle = chosen ? seriesColour(0) : verdict === 'fail' ? FAULT_COLOUR : INK_COLOUR;
      context.beginPath();
      context.arc(x, y, chosen ? 6.5 : 4.5, 0, 2 * Math.PI);
      context.fill();
      const remark = chosen ? ' (recommended)' : verdict === 'pass' ? '' : ` (${verdict})`;
      const overhang = label.x + context.measureText(topology + remark).width > width + marginPixels(plot);
      context.textAlign = overhang ? 'right' : 'left';
      context.fillText(topology + remark, overhang ? x - 10 : label.x, label.y);
    }
  });

  const upTo = (values: number[], headroom: number): [number, number] => [0, Math.max(...values) * headroom || 1];
  const [costs, errors] = [points.map(({ cost }) => cost), points.map(({ error }) => error)];
  return mountPlot(
    'Truth error against cost',
    {
      height: 300,
      padding: [16, marginPixels, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: upTo(costs, 1.05) }, y: { range: upTo(errors, 1.25) } },
      axes: [
        amountAxis(points[0].unit, { label: `Cost in ${points[0].unit}: left is cheaper`, size: 30, space: 70 }),
        amountAxis('ratio', { label: 'Truth error: lower is better', size: 56 }),
      ],
      series: [{}, { points: { show: false }, paths: () => null }],
      hooks: { draw: [drawPoints] },
    },
    [costs, errors],
  );
}
