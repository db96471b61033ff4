import type { Image } from '../../model/evidence/image.ts';
import { shadowsShownBy } from '../renderer/read-surface.ts';
import { areShadowsHeld, callBegun, callEnded, type RenderCall, withShadowsHeld } from '../renderer/render-calls.ts';
import { partSeenBy } from '../renderer/split-screen.ts';
import { PageProblem } from '../runtime/page-problem.ts';
import type { Aim, Director } from './director.ts';

/**
 * Renders one frame and hands its main render call to `read` the moment that it ends. Post-processing may draw the
 * scene more than once; the call that shows most of its shadows counts, and of equals the last.
 */
export async function observeFrame<Reading>(
  director: Director,
  frame: number,
  aim: Aim,
  read: (call: RenderCall) => Promise<Reading>,
): Promise<Reading> {
  const readings: Promise<Reading>[] = [];
  let mostShown = 0;
  const stop = callEnded.listen((whole) => {
    if (areShadowsHeld() || !director.isMainCall(whole)) return;
    const call = partSeenBy(director.camera, whole);
    const shown = shadowsShownBy(call);
    if (shown < mostShown) return;
    mostShown = shown;
    const reading = read(call);
    // It is awaited below, once the frame has settled: `renderAsync` draws only after `draw` has returned.
    reading.catch(() => {});
    readings.push(reading);
  });
  await director.frame(frame, aim).finally(stop);
  await Promise.allSettled(readings);
  if (readings.length > 0) return readings[readings.length - 1];
  throw new PageProblem('blank', `Frame ${frame} did not render the scene through its camera.`);
}

/** Repeats a call that has just ended, with no shadow updated and no pixel written, for the draws that it records. */
export function renderHeld({ renderer, scene, camera, arrayCamera = camera }: RenderCall): RenderCall {
  const calls: RenderCall[] = [];
  const stop = callBegun.listen((call) => calls.push(call));
  try {
    withShadowsHeld(() => renderer.render(scene, arrayCamera));
  } finally {
    stop();
  }
  return partSeenBy(camera, calls[0]);
}

/** What the canvas shows, over the white of an empty page. */
export async function readPicture({ probe }: Director, backdrop = [255, 255, 255]): Promise<Image> {
  const { width, height, data } = await probe.readCanvas();
  for (let alpha = 3; alpha < data.length; alpha += 4) {
    if (data[alpha] === 255) continue;
    const clear = 1 - data[alpha] / 255;
    for (let channel = 0, at = alpha - 3; channel < 3; channel++, at++)
      data[at] = Math.min(255, data[at] + Math.round(backdrop[channel] * clear));
    data[alpha] = 255;
  }
  return { width, height, data };
}

/** The colour that shows through an element, if the page gives it one. */
export function backdropOf(element: Element | null): number[] | undefined {
  if (!element) return undefined;
  const opaque = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(getComputedStyle(element).backgroundColor);
  return opaque?.slice(1).map(Number) ?? backdropOf(element.parentElement);
}
