import uPlot from 'uplot';
import { bareAmount } from '../bare-amount.ts';
import { el } from '../dom.ts';
import { GRID_COLOUR, INK_COLOUR } from './palette.ts';

const FONT = '11px system-ui, sans-serif';
const BYTE_STEPS = Array.from({ length: 40 }, (_, power) => 2 ** power);

/** A phone has no room for labels beside a plot. plots.css changes at the same width. */
export const isNarrow = (plot: uPlot): boolean => plot.width < 560;

export const axis = (options: uPlot.Axis = {}): uPlot.Axis => ({
  stroke: INK_COLOUR,
  font: FONT,
  labelFont: FONT,
  grid: { stroke: GRID_COLOUR, width: 1 },
  ticks: { show: false },
  ...options,
});

export const amountAxis = (unit: string, options: uPlot.Axis = {}): uPlot.Axis =>
  axis({
    values: (_, ticks) => ticks.map((tick) => bareAmount(tick, unit)),
    ...(unit === 'bytes' && { incrs: BYTE_STEPS }),
    ...options,
  });

/** Draws in CSS pixels from the top left corner of the plotting area, which is what `valToPos` gives. */
export const painter =
  (paint: (context: CanvasRenderingContext2D, plot: uPlot, widthPixels: number, heightPixels: number) => void) =>
  (plot: uPlot): void => {
    const { ctx, bbox } = plot;
    ctx.save();
    ctx.setTransform(uPlot.pxRatio, 0, 0, uPlot.pxRatio, bbox.left, bbox.top);
    Object.assign(ctx, { font: FONT, lineWidth: 1, textAlign: 'left', textBaseline: 'middle' });
    paint(ctx, plot, bbox.width / uPlot.pxRatio, bbox.height / uPlot.pxRatio);
    ctx.restore();
  };

const plots = new Map<Element, uPlot>();
const resizer = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const plot = plots.get(target);
    if (target.isConnected) plot?.setSize({ width: contentRect.width, height: plot.height });
    else {
      // Leaving the page is a resize too. uPlot keeps every plot in lists of its own until it is destroyed.
      resizer.unobserve(target);
      plots.delete(target);
      plot?.destroy();
    }
  }
});

/** A plot that takes the width of its place in the page. */
export function mountPlot(name: string, options: Omit<uPlot.Options, 'width'>, data: uPlot.AlignedData): HTMLElement {
  const holder = el('div', { class: 'plot', role: 'group', 'aria-label': name });
  plots.set(holder, new uPlot({ width: 300, ...options }, data, holder));
  resizer.observe(holder);
  return holder;
}
