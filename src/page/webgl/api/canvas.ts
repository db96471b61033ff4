import type { Image } from '../../../model/evidence/image.ts';
import { intercept } from '../../runtime/intercept.ts';
import { timeline } from '../../runtime/records.ts';
import type { Replayer } from '../replay/replayer.ts';
import { GL } from './context.ts';
import type { PassRecorder } from './passes.ts';

const preservedForUs = new WeakSet<object>();

/** A canvas is wiped once it has been shown. These keep their picture, so that it can be read at any time. */
export function preserveCanvases(): void {
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    const canvases = prototype as { getContext(kind: string, options?: WebGLContextAttributes): unknown };
    intercept(canvases, 'getContext', (original, [kind, options], canvas) => {
      if (kind !== 'webgl2' || options?.preserveDrawingBuffer) return original(kind, options);
      if (options) preservedForUs.add(canvas);
      return original(kind, { ...options, preserveDrawingBuffer: true });
    });
  }
}

/** An app that turns `autoClear` off may count on the wipe, so each frame still gets one. */
export function wipeEachFrame(replayer: Replayer, recorder: PassRecorder): void {
  const { gl } = replayer;
  let wipedIn = -1;
  recorder.canvasEntered.listen(() => {
    if (wipedIn === timeline.serial || !preservedForUs.has(gl.canvas) || gl.isContextLost()) return;
    wipedIn = timeline.serial;
    replayer.probe(() => {
      replayer.openUp();
      gl.clearBufferfv(GL.COLOR, 0, [0, 0, 0, 0]);
      gl.clearBufferfi(GL.DEPTH_STENCIL, 0, 1, 0);
    });
  });
}

export function readCanvas(replayer: Replayer): Image {
  const { gl } = replayer;
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const data = replayer.probe(() => {
    gl.bindFramebuffer(GL.FRAMEBUFFER, null);
    return replayer.read(new Uint8Array(width * height * 4), width, height);
  });
  if (gl.getContextAttributes()?.premultipliedAlpha) return { width, height, data };
  return { width, height, data: data.map((value, at) => (at % 4 === 3 ? value : (value * data[at | 3]) / 255)) };
}
