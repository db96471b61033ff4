const EPOCH_MS = Date.UTC(2025, 0, 1);
/** Only a loop that waits for the clock reads it this often in one frame; it would never end on a frozen clock. */
const BUSY_WAIT_READS = 20_000;

export const realNow = performance.now.bind(performance);
export const realAnimationFrame = requestAnimationFrame.bind(globalThis);
const realTimeout = setTimeout.bind(globalThis);
/** An app's `setTimeout` follows the page's clock, so the probes wait with this. */
export const realPause = (ms: number): Promise<void> => new Promise((resolve) => realTimeout(resolve, ms));

let nowMs = 0;
let reads = 0;
let waitingSinceMs = 0;
let nextRequestId = 1;
const requests = new Map<number, FrameRequestCallback>();

function read(): number {
  if (++reads === BUSY_WAIT_READS) waitingSinceMs = realNow();
  return reads > BUSY_WAIT_READS ? nowMs + realNow() - waitingSinceMs : nowMs;
}

/** From now on the page's time and animation frames move only with `runAnimationFrame`. */
export function installClock(): void {
  performance.now = read;
  Date.now = () => EPOCH_MS + Math.floor(read());
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [Date.now()], newTarget),
  });
  globalThis.requestAnimationFrame = (callback) => {
    requests.set(nextRequestId, callback);
    return nextRequestId++;
  };
  globalThis.cancelAnimationFrame = (id) => void requests.delete(id);
}

export const wantsAnimationFrame = (): boolean => requests.size > 0;

export const clockMs = (): number => nowMs;

export function setClock(timeMs: number): void {
  nowMs = timeMs;
  reads = 0;
}

/** As in a browser, a callback that throws does not stop the others. The first error is thrown at the end. */
export function runAnimationFrame(timeMs: number): void {
  const errors: unknown[] = [];
  setClock(timeMs);
  for (const id of [...requests.keys()]) {
    const callback = requests.get(id);
    requests.delete(id);
    try {
      callback?.(timeMs);
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}

/** Keeps animation frames coming, with time stopped, while loading code may be waiting for one. */
export async function withAnimationFrames<Result>(work: () => Promise<Result>): Promise<Result> {
  const timer = setInterval(() => runAnimationFrame(nowMs), 16);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
