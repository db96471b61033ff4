import { after, GL, type Gl } from './context.ts';

/** A read into a buffer counts when the page fetches that buffer. */
export function watchReadback(gl: Gl, listener: (bytes: number) => void): void {
  after(gl, 'readPixels', (args) => ArrayBuffer.isView(args[6]) && listener(args[6].byteLength));
  after(gl, 'getBufferSubData', ([, , into]: [number, number, ArrayBufferView]) => listener(into.byteLength));
}

export function watchCompletions(gl: Gl, onWait: () => () => void): void {
  const waits = new WeakMap<object, () => void>();
  after(gl, 'fenceSync', (_, fence) => fence && waits.set(fence, onWait()));
  after(gl, 'clientWaitSync', ([fence]: [object], status) => {
    if (status !== GL.ALREADY_SIGNALED && status !== GL.CONDITION_SATISFIED) return;
    waits.get(fence)?.();
    waits.delete(fence);
  });
}
