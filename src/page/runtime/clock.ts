/** Only a loop that waits for the clock reads it this often in one frame; it would never end on a frozen clock. */
const BUSY_WAIT_READS = 20_000;

/** The frame of a slow phone. A longer one flings whatever eases by its length, and is cut by whatever caps it. */
export const LONGEST_FRAME_SECONDS = 1 / 15;

export const realNow = performance.now.bind(performance);
export const realAnimationFrame = requestAnimationFrame.bind(globalThis);
export const realTimeout = setTimeout.bind(globalThis);
export const realDateMs = Date.now;
/** An app's `setTimeout` follows the page's clock, so the probes wait with this. */
export const realPause = (ms: number): Promise<void> => new Promise((resolve) => realTimeout(resolve, ms));

const tasks = new MessageChannel();
const awaitingTasks: (() => void)[] = [];
tasks.port1.onmessage = () => awaitingTasks.shift()?.();

/** Also lets every promise run that waits for nothing real. */
export const nextTask = (): Promise<void> =>
  new Promise((resolve) => {
    awaitingTasks.push(resolve);
    tasks.port2.postMessage(null);
  });

let nowMs = 0;
/** The date at which the clock showed 0. */
let epochMs = Date.UTC(2025, 0, 1);
/** How far the clock is ahead of the browser's while it runs in real time; null while it moves only when told to. */
let leadMs: number | null = null;
let reads = 0;
let waitingSinceMs = 0;
let nextRequestId = 1;
const requests = new Map<number, FrameRequestCallback>();

function read(): number {
  if (leadMs !== null) return clockMs();
  if (++reads === BUSY_WAIT_READS) waitingSinceMs = realNow();
  return reads > BUSY_WAIT_READS ? nowMs + realNow() - waitingSinceMs : nowMs;
}

function awaitRealFrame(id: number): void {
  realAnimationFrame((timeMs) => {
    const callback = requests.get(id);
    if (leadMs === null || !requests.delete(id)) return;
    callback?.(Math.max(nowMs, timeMs + leadMs));
  });
}

/** From now on the page's time and animation frames move only with `runAnimationFrame`. */
export function installClock(): void {
  performance.now = read;
  // A check can take the date past the real one, which it then waits for.
  Date.now = () =>
    leadMs === null ? Math.floor(epochMs + read()) : Math.max(realDateMs(), Math.floor(epochMs + nowMs));
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [Date.now()], newTarget),
    apply: () => String(new Date()),
  });
  globalThis.requestAnimationFrame = (callback) => {
    requests.set(nextRequestId, callback);
    if (leadMs !== null) awaitRealFrame(nextRequestId);
    return nextRequestId++;
  };
  globalThis.cancelAnimationFrame = (id) => void requests.delete(id);
}

/** Call it before the page's scripts run. The date then starts from the browser's own. */
export function useRealDate(): void {
  epochMs = realDateMs();
}

export const wantsAnimationFrame = (): boolean => requests.size > 0;

export const clockMs = (): number => (leadMs === null ? nowMs : realNow() + leadMs);

export const isRealTime = (): boolean => leadMs !== null;

/** Lets the clock and animation frames run with the browser's. The date is the real one again. */
export function runInRealTime(withLeadMs: number): void {
  leadMs = withLeadMs;
  for (const id of requests.keys()) awaitRealFrame(id);
}

/** Ends real time. */
export function holdClock(): void {
  const dateMs = Date.now();
  setClock(clockMs());
  epochMs = dateMs - nowMs;
  leadMs = null;
}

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
