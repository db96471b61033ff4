import { clockMs, isRealTime, realTimeout, setClock } from '../../runtime/clock.ts';

/** A browser's own floor for timers that set timers. It also ends a chain of them on a stopped clock. */
const NESTED_DELAY_MS = 4;
const IDLE_MS = 50;

interface Timer {
  dueMs: number;
  periodMs?: number;
  run(): void;
  /** The browser's timer that stands for it in real time. */
  realId?: number;
}

const timers = new Map<number, Timer>();
let nextId = 1;
let isFiring = false;
const clearRealTimeout = clearTimeout.bind(globalThis);

function awaitRealTime(id: number, timer: Timer): void {
  clearRealTimeout(timer.realId);
  const fire = (): void => {
    if (!isRealTime() || !timers.has(id)) return;
    if (timer.periodMs) {
      timer.dueMs = Math.max(clockMs(), timer.dueMs + timer.periodMs);
      awaitRealTime(id, timer);
    } else timers.delete(id);
    timer.run();
  };
  timer.realId = realTimeout(fire, Math.ceil(timer.dueMs - clockMs()));
}

/** Call it when the clock has gone back to real time. */
export function resumeTimers(): void {
  for (const [id, timer] of [...timers].sort(([, a], [, b]) => a.dueMs - b.dueMs)) awaitRealTime(id, timer);
}

function schedule(handler: TimerHandler, delay: unknown, args: unknown[], repeats: boolean): number {
  const delayMs = Math.max(Number(delay) | 0, isFiring || repeats ? NESTED_DELAY_MS : 0);
  const run = (): void => (typeof handler === 'string' ? Function(handler) : handler).apply(globalThis, args);
  const timer = { dueMs: clockMs() + delayMs, periodMs: repeats ? delayMs : undefined, run };
  timers.set(nextId, timer);
  if (isRealTime()) awaitRealTime(nextId, timer);
  return nextId++;
}

/** From now on `setTimeout`, `setInterval` and idle callbacks follow the page's clock. */
export function installTimers(): void {
  const clear = (id: unknown): void => {
    clearRealTimeout(timers.get(Number(id))?.realId);
    timers.delete(Number(id));
  };
  Object.assign(globalThis, {
    setTimeout: (handler: TimerHandler, delay: unknown, ...args: unknown[]) => schedule(handler, delay, args, false),
    setInterval: (handler: TimerHandler, delay: unknown, ...args: unknown[]) => schedule(handler, delay, args, true),
    clearTimeout: clear,
    clearInterval: clear,
    requestIdleCallback: (callback: IdleRequestCallback) => {
      let leftMs = IDLE_MS;
      // The clock stands still within a callback, so each look at the deadline must bring it nearer.
      return schedule(callback, 1, [{ didTimeout: false, timeRemaining: () => Math.max(0, leftMs--) }], false);
    },
    cancelIdleCallback: clear,
  });
}

function fireEarliest(untilMs: number): boolean {
  let earliest: [number, Timer] | undefined;
  for (const entry of timers) if (!earliest || entry[1].dueMs < earliest[1].dueMs) earliest = entry;
  if (!earliest || earliest[1].dueMs > untilMs) return false;
  const [id, timer] = earliest;
  setClock(Math.max(clockMs(), timer.dueMs));
  if (timer.periodMs) timer.dueMs = clockMs() + timer.periodMs;
  else timers.delete(id);
  try {
    timer.run();
  } catch (error) {
    reportError(error);
  }
  return true;
}

/** Moves the clock to `untilMs`, through every timer on the way. */
export function passTime(untilMs: number): void {
  isFiring = true;
  while (fireEarliest(untilMs));
  isFiring = false;
  setClock(untilMs);
}

/** As `passTime`, but what each timer starts is finished before the next fires. */
export async function passTimeSlowly(untilMs: number, finishWork: () => Promise<unknown>): Promise<void> {
  isFiring = true;
  while (fireEarliest(untilMs)) await finishWork();
  isFiring = false;
  setClock(untilMs);
}

/** Brings every timer nearer and leaves the clock alone. */
export function hastenTimers(ms: number): void {
  for (const timer of timers.values()) timer.dueMs -= ms;
}

export const hasTimerWithin = (ms: number): boolean =>
  [...timers.values()].some(({ dueMs }) => dueMs <= clockMs() + ms);
