import type uPlot from 'uplot';
import { clamp } from '../../../model/clamp.ts';
import { button, el } from '../dom.ts';
import { axis, isNarrow } from './mount.ts';

const FRAME_STEPS = [0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));
const FINGER_PIXELS = 16;

/** The same in every plot over frames, so that one frame lies on one vertical line down the page. */
export const leftAxisPixels = (plot: uPlot): number => (isNarrow(plot) ? 50 : 84);
const rightMarginPixels = (plot: uPlot): number => (isNarrow(plot) ? 6 : 124);

export const frameLabels = (): uPlot.Axis => axis({ size: 24, incrs: FRAME_STEPS, grid: { show: false } });

/** The frames that a case's plots show, and the one under their cursor. A plot that is made later starts from both. */
export class FrameAxis {
  readonly #plots = new Set<uPlot>();
  readonly #lastFrame: number;
  /** The frames that stand out, in order. In a long trace each is narrower than a key's step or a finger. */
  readonly #spikes: number[];
  #first = 0;
  #count: number;
  #cursor: number | null = null;

  constructor(lastFrame: number, spikes: number[]) {
    this.#spikes = [...new Set(spikes)].sort((a, b) => a - b);
    this.#lastFrame = lastFrame;
    this.#count = lastFrame + 1;
  }

  /** Half a frame of room at each end keeps the first and the last mark whole. */
  #range = (): [number, number] => [this.#first - 0.5, this.#first + this.#count - 0.5];

  #show(first: number, count: number): void {
    this.#count = clamp(Math.round(count), 1, this.#lastFrame + 1);
    this.#first = clamp(Math.round(first), 0, this.#lastFrame + 1 - this.#count);
    const [min, max] = this.#range();
    for (const plot of this.#plots) plot.batch(() => plot.setScale('x', { min, max }));
    this.#placeCursors();
  }

  #zoom(factor: number): void {
    const count = this.#count / factor;
    this.#show((this.#cursor ?? this.#first + (this.#count - 1) / 2) - (count - 1) / 2, count);
  }

  #placeCursors(except?: uPlot): void {
    for (const plot of this.#plots)
      if (plot !== except && this.#cursor !== null) plot.setCursor({ left: plot.valToPos(this.#cursor, 'x'), top: 1 });
  }

  /** Scrolls if the frame is out of view. */
  #pointAt(frame: number): void {
    this.#cursor = clamp(Math.round(frame), 0, this.#lastFrame);
    this.#show(clamp(this.#first, this.#cursor - this.#count + 1, this.#cursor), this.#count);
  }

  /** The spike that is nearest to a frame, if it lies between these two. */
  #spikeNear(frame: number, low: number, high: number): number | undefined {
    const within = this.#spikes.filter((spike) => spike >= low && spike <= high);
    return within.sort((a, b) => Math.abs(a - frame) - Math.abs(b - frame))[0];
  }

  #attach(plot: uPlot): void {
    this.#plots.add(plot);
    const follow = ({ clientX, pointerType }: PointerEvent): void => {
      const frame = plot.posToVal(clientX - plot.over.getBoundingClientRect().left, 'x');
      // uPlot follows a mouse itself, and a drag of one selects.
      if (pointerType === 'mouse') {
        this.#cursor = clamp(Math.round(frame), 0, this.#lastFrame);
        this.#placeCursors(plot);
      } else {
        const reach =
          this.#count > plot.over.clientWidth / 4 ? (FINGER_PIXELS * this.#count) / plot.over.clientWidth : 0;
        this.#pointAt(this.#spikeNear(frame, frame - reach, frame + reach) ?? frame);
      }
    };
    for (const type of ['pointerdown', 'pointermove'] as const) plot.over.addEventListener(type, follow);
    plot.over.addEventListener('dblclick', () => this.#zoom(0));
    plot.over.addEventListener('mouseleave', ({ buttons }) => buttons || this.#placeCursors());
    plot.root.tabIndex = 0;
    plot.root.addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const step = Math.ceil(this.#count / 200);
      const from = this.#cursor ?? this.#first - step;
      const frame = {
        ArrowLeft: this.#spikeNear(from, from - step, from - 1) ?? from - step,
        ArrowRight: this.#spikeNear(from, from + 1, from + step) ?? from + step,
        Home: 0,
        End: this.#lastFrame,
      }[event.key];
      const factor = { '+': 2, '=': 2, '-': 0.5, 0: 0 }[event.key];
      if (frame !== undefined) this.#pointAt(frame);
      if (factor !== undefined) this.#zoom(factor);
      if ((frame ?? factor) !== undefined) event.preventDefault();
    });
  }

  #select(plot: uPlot): void {
    const { left, width } = plot.select;
    if (width === 0) return;
    const first = Math.round(plot.posToVal(left, 'x'));
    const last = Math.min(Math.round(plot.posToVal(left + width, 'x')), this.#first + this.#count - 1);
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    this.#show(first, last - first + 1);
  }

  /** The options that put a plot on this axis. */
  options(y: uPlot.Scale): Partial<uPlot.Options> {
    const hooks: uPlot.Plugin['hooks'] = {
      init: (plot) => this.#attach(plot),
      setSelect: (plot) => this.#select(plot),
      destroy: (plot) => void this.#plots.delete(plot),
    };
    return {
      padding: [10, rightMarginPixels, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { setScale: false } },
      scales: { x: { time: false, range: this.#range }, y },
      plugins: [{ hooks }],
    };
  }

  spikeButton(): HTMLElement | false {
    const next = (): void =>
      this.#pointAt(this.#spikes.find((spike) => spike > (this.#cursor ?? -1)) ?? this.#spikes[0]);
    return (
      this.#spikes.length > 0 &&
      el('div', { class: 'choice' }, button('Next spike', next, { 'aria-keyshortcuts': 's' }))
    );
  }

  zoomButtons(): HTMLElement {
    return el(
      'div',
      { class: 'choice', role: 'group', 'aria-label': 'Zoom the frames' },
      button('−', () => this.#zoom(0.5), { 'aria-label': 'Show more frames' }),
      button('All', () => this.#zoom(0), { 'aria-label': 'Show all frames' }),
      button('+', () => this.#zoom(2), { 'aria-label': 'Show fewer frames' }),
    );
  }
}
