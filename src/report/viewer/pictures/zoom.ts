import { clamp } from '../clamp.ts';
import { button, el } from '../dom.ts';

const MAX_ZOOM = 32;
const KEY_PAN = 0.1;
const CENTRE = { x: 0.5, y: 0.5 };
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** A place on the stage, from 0 to 1 each way. */
type Point = typeof CENTRE;

/** Lets the pointer and the keyboard zoom and pan all the pictures of some stages together. Returns the buttons. */
export function zoomControls(stages: HTMLElement[]): HTMLElement {
  let zoom = 1;
  /** Where the picture's top left corner is, in stages. The picture always covers the stage. */
  let corner: Point = { x: 0, y: 0 };
  const reset = button('1×', () => zoomTo(1), { 'aria-label': 'Fit the picture' });

  function moveTo(x: number, y: number): void {
    corner = { x: clamp(x, 1 - zoom, 0), y: clamp(y, 1 - zoom, 0) };
    for (const stage of stages)
      stage.style.setProperty('--view', `translate(${corner.x * 100}%, ${corner.y * 100}%) scale(${zoom})`);
  }

  function zoomTo(wanted: number, fixed = CENTRE): void {
    const factor = clamp(wanted, 1, MAX_ZOOM) / zoom;
    zoom *= factor;
    moveTo(fixed.x + (corner.x - fixed.x) * factor, fixed.y + (corner.y - fixed.y) * factor);
    for (const stage of stages) stage.classList.toggle('zoomed', zoom > 1);
    reset.textContent = `${zoom}×`;
  }

  function listenOn(stage: HTMLElement): void {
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
      if (!drag) return;
      const point = pointOf(event);
      const [dx, dy] = [point.x - drag.last.x, point.y - drag.last.y];
      moveTo(corner.x + dx, corner.y + dy);
      drag = { last: point, travelled: drag.travelled + Math.hypot(dx, dy) };
    });
    stage.addEventListener('pointerup', (event) => {
      const clicked = drag !== null && drag.travelled < 0.01;
      if (clicked) zoomTo(event.shiftKey ? zoom / 2 : zoom * 2, pointOf(event));
    });
    stage.addEventListener('lostpointercapture', () => {
      drag = null;
    });
    stage.addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const wanted = { '+': zoom * 2, '=': zoom * 2, '-': zoom / 2, 0: 1 }[event.key];
      if (wanted) zoomTo(wanted);
      const arrow = ARROWS[event.key];
      if (!arrow || zoom === 1 || event.target !== stage) return;
      event.preventDefault();
      moveTo(corner.x + arrow[0] * KEY_PAN, corner.y + arrow[1] * KEY_PAN);
    });
  }
  for (const stage of stages) listenOn(stage);

  return el(
    'div',
    { class: 'choice', role: 'group', 'aria-label': 'Zoom' },
    button('−', () => zoomTo(zoom / 2), { 'aria-label': 'Zoom out' }),
    reset,
    button('+', () => zoomTo(zoom * 2), { 'aria-label': 'Zoom in' }),
  );
}
