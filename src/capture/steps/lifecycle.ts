import type { Cycle, LifecyclePart, Survivors } from '../../model/evidence/lifecycle.ts';
import { type CaptureContext, CaptureProblem, type Session } from '../step.ts';

/** A pool that fills for a few seconds is no leak, so growth must last through all of these laps. */
const LAPS: Record<Cycle, number> = { trace: 9, resize: 3, recreate: 3 };
/** The laps over which growth is then measured. */
const MEASURED_LAPS: Record<Cycle, number> = { trace: 4, resize: 2, recreate: 2 };
const AHEAD = { seconds: 180, stepSeconds: 10, laps: 3 };
/** Real time for the scene's own code, which a simulation may otherwise take minutes of. */
const MAX_CODE_MS = 15_000;

/** How a page ends that has run out of memory. */
const isExhaustion = (error: unknown): boolean =>
  error instanceof CaptureProblem && ['crash', 'device-lost'].includes(error.problem.kind);

async function growthOf(session: Session, laps: number, stride?: number): Promise<Survivors[]> {
  const grown = await session.page.lifecycle.growth(laps, stride);
  return grown.map(({ stack, ...survivors }) => ({ ...survivors, place: session.locate(stack ?? '')[0] }));
}

function hasLevelledOff(loop: Cycle, peakBytes: number[]): boolean {
  const [last, previous, earlier = previous] = peakBytes.toReversed();
  // A leak need not fall into every lap of the trace.
  if (loop === 'trace') return last <= previous && previous <= earlier;
  // The first rebuild also drops whatever the trace had gathered, so it says nothing yet.
  return last <= previous && (loop === 'resize' || peakBytes.length > 2);
}

/** Hears, after each lap, of what has grown so far. */
type OnGrowth = (loop: LifecyclePart['loops'][number]) => void;

async function runLoop(
  session: Session,
  loop: Cycle,
  turns: number,
  progress: CaptureContext['progress'],
  onGrowth: OnGrowth,
  soFar?: number[],
): Promise<LifecyclePart['loops'][number]> {
  const { lifecycle } = session.page;
  const peakBytes = soFar ?? [await lifecycle.endLap()];
  const result = { loop, framesPerLap: turns, peakBytes };
  while (peakBytes.length < 2 || !hasLevelledOff(loop, peakBytes)) {
    const laps = Math.min(peakBytes.length - 1, MEASURED_LAPS[loop]);
    const soGrown = { ...result, growing: laps > 0 ? await growthOf(session, laps) : [] };
    if (peakBytes.length > LAPS[loop]) return soGrown;
    onGrowth(soGrown);
    progress(`${loop} lap`, peakBytes.length - 1, LAPS[loop]);
    let peak = 0;
    for (let turn = 0; turn < turns; turn++) peak = Math.max(peak, await lifecycle.turn(loop));
    await lifecycle.endLap();
    peakBytes.push(peak);
  }
  return { ...result, growing: [] };
}

/** Finds what leaks too slowly for the trace. A game may well end within minutes, so what stops them is no problem. */
async function runMinutes(
  session: Session,
  progress: CaptureContext['progress'],
  onGrowth: OnGrowth,
): Promise<LifecyclePart['loops'][number]> {
  const result = { loop: 'minutes' as const, framesPerLap: 0, peakBytes: [] as number[], growing: [] };
  const growthOver = async (laps: number, stride: number): Promise<Survivors[]> => {
    const lapsPerMinute = 60 / (stride * AHEAD.stepSeconds);
    return (await growthOf(session, laps, stride)).map((each) => ({
      ...each,
      countPerLap: each.countPerLap * lapsPerMinute,
      bytesPerLap: each.bytesPerLap * lapsPerMinute,
    }));
  };
  try {
    // The first step only gives the stock to start from.
    let [steps, codeMs] = [-1, 0];
    for (; steps * AHEAD.stepSeconds < AHEAD.seconds && codeMs <= MAX_CODE_MS; steps++) {
      progress('looking ahead, second', Math.max(0, steps) * AHEAD.stepSeconds, AHEAD.seconds);
      const step = await session.page.lifecycle.lookAhead(AHEAD.stepSeconds);
      result.peakBytes.push(step.bytes);
      codeMs = step.codeMs;
      if (steps >= 0) onGrowth({ ...result, growing: await growthOver(Math.min(steps + 1, AHEAD.laps), 1) });
    }
    const stride = Math.floor(steps / AHEAD.laps);
    const reason = "The scene's own code takes long to run.";
    // Over less time, a pool that fills looks like a leak.
    if (stride < 2) return { ...result, cutShort: { seconds: 0, reason } };
    const growing = await growthOver(AHEAD.laps, stride);
    const seconds = AHEAD.laps * stride * AHEAD.stepSeconds;
    return { ...result, growing, cutShort: seconds < AHEAD.seconds ? { seconds, reason } : undefined };
  } catch (error) {
    if (!(error instanceof CaptureProblem) || isExhaustion(error)) throw error;
    return { ...result, cutShort: { seconds: 0, reason: error.message } };
  }
}

export async function captureLifecycle(context: CaptureContext): Promise<LifecyclePart> {
  const { tour, plan, progress, isLive, keep } = context;
  const { session } = await tour();
  const { peakBytes, canRecreate } = await session.page.lifecycle.firstLap();
  const loops: LifecyclePart['loops'] = [];
  let unfinished: LifecyclePart['loops'] = [];
  const onGrowth: OnGrowth = (loop) => {
    unfinished = [loop];
  };
  const add = (loop: LifecyclePart['loops'][number]): void => {
    loops.push(loop);
    unfinished = [];
    keep({ loops });
  };
  try {
    add(await runLoop(session, 'trace', plan.frames, progress, onGrowth, peakBytes));
    add(await runLoop(session, 'resize', 1, progress, onGrowth));
    if (canRecreate) add(await runLoop(session, 'recreate', 1, progress, onGrowth));
    const hasLeak = loops[0].growing.some(({ stockDefect }) => !stockDefect || stockDefect === 'csm');
    if (!isLive && !hasLeak) add(await runMinutes(session, progress, onGrowth));
    return { loops };
  } catch (error) {
    // What grew until the page died of it has not levelled off, however few laps that took.
    if (isExhaustion(error)) keep({ loops: [...loops, ...unfinished] });
    throw error;
  }
}
