import { HEARTBEAT_BINDING, type Heartbeat } from '../../model/protocol/probe.ts';
import { realNow, realTimeout } from './clock.ts';
import { intercept } from './intercept.ts';

const LEAST_GAP_MS = 500;

const lastMs = { frame: 0, work: 0 };

/** Tells Node that the page is slow, and not stuck. It gets through in the middle of a long task too. */
export function beat(kind: Heartbeat): void {
  if (realNow() - lastMs[kind] < LEAST_GAP_MS) return;
  lastMs[kind] = realNow();
  Reflect.get(globalThis, HEARTBEAT_BINDING)?.(kind);
}

/** A software adapter may take minutes to compile and draw a first frame, and says nothing meanwhile. */
export function awaitGpu<Result>(finished: Promise<Result>): Promise<Result> {
  let isPending = true;
  const tick = (): void => {
    if (!isPending) return;
    beat('work');
    realTimeout(tick, 2 * LEAST_GAP_MS);
  };
  realTimeout(tick, 2 * LEAST_GAP_MS);
  return finished.finally(() => {
    isPending = false;
  });
}

/** Beats for each shader that is built, each new file, and each piece of a large one. */
export function watchWork(): void {
  const working = (): void => beat('work');
  const paths = new Set<string>();
  new PerformanceObserver((entries) => {
    const { size } = paths;
    for (const { name } of entries.getEntries()) paths.add(name.split('?')[0]);
    if (paths.size > size) working();
  }).observe({ type: 'resource' });
  intercept(ReadableStreamDefaultReader.prototype, 'read', (original) => {
    const piece = original();
    piece.then(working, () => {});
    return piece;
  });
  intercept(WebGL2RenderingContext.prototype, 'compileShader', (original, args) => {
    working();
    return original(...args);
  });
  if (!navigator.gpu) return;
  intercept(GPUDevice.prototype, 'createShaderModule', (original, args) => {
    working();
    return original(...args);
  });
}
