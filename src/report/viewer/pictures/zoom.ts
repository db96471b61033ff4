import { clamp } from '../../../model/clamp.ts';
import { button, el } from '../dom.ts';

const MAX_ZOOM = 32;
const KEY_PAN = 0.1;
/** What is framed takes at most this share of the stage, so that its surroundings show too. */
const FRAMED_SHARE = 0.7;
const CENTRE = { x: 0.5, y: 0.5 };
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** A place on a stage or in its picture, from 0 to 1 each way. */
export type Point = typeof CENTRE;
export type Box = Record<'min' | 'max', Point>;

export interface View {
  zoom: number;
  /** Where the picture's top left corner is, in stages. The picture always covers the stage. */
  corner: Point;
  /** The place in the picture that is pointed at. */
  cursor?: Point;
}

export const WHOLE: View = { zoom: 1, corner: { x: 0, y: 0 } };

/** Lets the pointer and the keyboard zoom, pan and point in all the pictures of some stages together. */
export class Zoom {
  view = WHOLE;
  /** The size of a step of the cursor. Without it there is no cursor, and the arrow keys pan. */
  cell?: Point;
  readonly buttons: HTMLElement;
  readonly #stages: HTMLElement[];
  readonly #onChange: () => void;
  readonly #reset = button('1×', () => this.#zoomTo(1), { 'aria-label': 'Fit the picture' });

  constructor(stages: HTMLElement[], onChange: () => void) {
    this.#stages = stages;
    this.#onChange = onChange;
    for (const stage of stages) this.#listenOn(stage);
    this.buttons = el(
      'div',
      { class: 'choice', role: 'group', 'aria-label': 'Zoom' },
      button('−', () => this.#zoomTo(this.view.zoom / 2), { 'aria-label': 'Zoom out' }),
      this.#reset,
      button('+', () => this.#zoomTo(this.view.zoom * 2), { 'aria-label': 'Zoom in' }),
    );
  }

  show(change: Partial<View>): void {
    const { zoom, corner, cursor } = { ...this.view, ...change };
    const [x, y] = [corner.x, corner.y].map((at) => clamp(at, 1 - zoom, 0));
    this.view = { zoom, corner: { x, y }, cursor };
    for (const { style, classList } of this.#stages) {
      style.setProperty('--view', `translate(${x * 100}%, ${y * 100}%) scale(${zoom})`);
      style.setProperty(
        '--cursor',
        cursor ? `${(y + cursor.y * zoom) * 100}% auto auto ${(x + cursor.x * zoom) * 100}%` : '',
      );
      classList.toggle('zoomed', zoom > 1);
      classList.toggle('pointed', cursor !== undefined);
    }
    this.#reset.textContent = `${zoom}×`;
    this.#onChange();
  }

  frame({ min, max }: Box, mostZoom: number, cursor: Point): void {
    const fit = Math.min(mostZoom, FRAMED_SHARE / Math.max(max.x - min.x, max.y - min.y));
    const zoom = 2 ** Math.max(0, Math.floor(Math.log2(fit)));
    this.show({ zoom, cursor, corner: { x: (1 - (min.x + max.x) * zoom) / 2, y: (1 - (min.y + max.y) * zoom) / 2 } });
  }

  #zoomTo(wanted: number, fixed = this.#cursorOnStage() ?? CENTRE): void {
    const { zoom, corner } = this.view;
    const factor = clamp(wanted, 1, MAX_ZOOM) / zoom;
    const [x, y] = [fixed.x + (corner.x - fixed.x) * factor, fixed.y + (corner.y - fixed.y) * factor];
    this.show({ zoom: zoom * factor, corner: { x, y } });
  }

  #pan(dx: number, dy: number): void {
    const { x, y } = this.view.corner;
    this.show({ corner: { x: x + dx, y: y + dy } });
  }

  #cursorOnStage(): Point | undefined {
    const { zoom, corner, cursor } = this.view;
    return cursor && { x: corner.x + cursor.x * zoom, y: corner.y + cursor.y * zoom };
  }

  #pointAt({ x, y }: Point): void {
    const { zoom, corner } = this.view;
    if (this.cell)
      this.show({ cursor: { x: clamp((x - corner.x) / zoom, 0, 1), y: clamp((y - corner.y) / zoom, 0, 1) } });
  }

  /** The picture follows a cursor that comes to the edge of the stage. */
  #moveCursor(dx: number, dy: number): void {
    const from = this.#cursorOnStage() ?? CENTRE;
    const to = { x: from.x + dx * this.view.zoom, y: from.y + dy * this.view.zoom };
    this.#pointAt(to);
    this.#pan(clamp(to.x, KEY_PAN, 1 - KEY_PAN) - to.x, clamp(to.y, KEY_PAN, 1 - KEY_PAN) - to.y);
  }

  #listenOn(stage: HTMLElement): void {
    function pointOf({ clientX, clientY }: MouseEvent): Point {
      const { left, top, width, height } = stage.getBoundingClientRect();
      return { x: (clientX - left) / width, y: (clientY - top) / height };
    }

    let drag: { last: Point; travelled: number } | null = null;
    stage.addEventListener('pointerdown', (event) => {
      if (event.target !== stage || event.button !== 0) return;
      stage.setPointerCapture(event.pointerId);
      drag = { last: pointOf(event), travelled: 0 };
    });
    stage.addEventListener('pointermove', (event) => {
      const point = pointOf(event);
      if (!drag) return this.#pointAt(point);
      const [dx, dy] = [point.x - drag.last.x, point.y - drag.last.y];
      this.#pan(dx, dy);
      drag = { last: point, travelled: drag.travelled + Math.hypot(dx, dy) };
    });
    stage.addEventListener('pointerup', (event) => {
      if (drag === null || drag.travelled >= 0.02) return;
      // A finger cannot hover, so its tap points.
      if (this.cell && event.pointerType !== 'mouse') this.#pointAt(pointOf(event));
      else this.#zoomTo(this.view.zoom * (event.shiftKey ? 0.5 : 2), pointOf(event));
    });
    stage.addEventListener('lostpointercapture', () => {
      drag = null;
    });
    stage.addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const { zoom } = this.view;
      const wanted = { '+': zoom * 2, '=': zoom * 2, '-': zoom / 2, 0: 1 }[event.key];
      if (wanted) this.#zoomTo(wanted);
      const [arrow, steps] = [ARROWS[event.key], event.shiftKey ? 10 : 1];
      if (!arrow || (zoom === 1 && !this.cell) || event.target !== stage) return;
      event.preventDefault();
      if (this.cell) this.#moveCursor(arrow[0] * steps * this.cell.x, arrow[1] * steps * this.cell.y);
      else this.#pan(-arrow[0] * KEY_PAN, -arrow[1] * KEY_PAN);
    });
  }
}
