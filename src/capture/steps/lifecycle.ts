import type { Cycle, LifecyclePart, Survivors } from '../../model/evidence/lifecycle.ts';
import { type CaptureContext, CaptureProblem, type CaptureStep, type Session } from '../step.ts';

type Loop = LifecyclePart['loops'][number];

/** A pool that fills for a few seconds is no leak, so growth must last through all of these laps. */
const LAPS: Record<Cycle, number> = { trace: 9, resize: 3, recreate: 3 };
/** The laps over which growth is then measured. */
const MEASURED_LAPS: Record<Cycle, number> = { trace: 4, resize: 2, recreate: 2 };
const AHEAD = { seconds: 180, stepSeconds: 10, laps: 3 };

/** How a page ends that has run out of memory. */
const isExhaustion = (error: unknown): boolean =>
  error instanceof CaptureProblem && ['crash', 'device-lost'].includes(error.problem.kind);

async function growthOf(session: Session, laps: number, stride?: number): Promise<Survivors[]> {
  const grown = await session.page.lifecycle.growth(laps, stride);
  return grown.map(({ stack, isContent: _, ...survivors }) => ({
    ...survivors,
    place: session.locate(stack ?? '')[0],
  }));
}

function hasLevelledOff(loop: Cycle, peakBytes: number[]): boolean {
  const [last, previous, earlier = previous] = peakBytes.toReversed();
  // A leak need not fall into every lap of the trace.
  if (loop === 'trace') return last <= previous && previous <= earlier;
  // The first rebuild also drops whatever the trace had gathered, so it says nothing yet.
  return last <= previous && (loop === 'resize' || peakBytes.length > 2);
}

/** Hears, after each lap, of what has grown so far. */
type OnGrowth = (loop: Loop) => void;

async function runLoop(
  session: Session,
  loop: Cycle,
  turns: number,
  progress: CaptureContext['progress'],
  onGrowth: OnGrowth,
  soFar?: number[],
): Promise<Loop> {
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

/** An app may take a while to build its level. One whose scene only fills up is given a minute, and then measured again. */
async function runTrace(
  { plan, progress, isLive }: CaptureContext,
  session: Session,
  onGrowth: OnGrowth,
  soFar: number[],
): Promise<Loop> {
  const { lifecycle } = session.page;
  const first = await runLoop(session, 'trace', plan.frames, progress, onGrowth, soFar);
  if (first.growing.length === 0 || isLive || plan.source.kind !== 'url') return first;
  const grown = await lifecycle.growth(MEASURED_LAPS.trace);
  if (!grown.every(({ isContent, stockDefect }) => isContent || stockDefect)) return first;
  onGrowth(first);
  await lifecycle.lookAhead(AHEAD.seconds / AHEAD.laps);
  return runLoop(session, 'trace', plan.frames, progress, onGrowth);
}

/** Finds what leaks too slowly for the trace. A game may well end within minutes, so what stops them is no problem. */
async function runMinutes(session: Session, progress: CaptureContext['progress'], onGrowth: OnGrowth): Promise<Loop> {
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
    const stride = AHEAD.seconds / AHEAD.stepSeconds / AHEAD.laps;
    // The first step only gives the stock to start from.
    for (let steps = 0; steps <= AHEAD.laps * stride; steps++) {
      progress('looking ahead, second', steps * AHEAD.stepSeconds, AHEAD.seconds);
      const bytes = await session.page.lifecycle.lookAhead(AHEAD.stepSeconds);
      result.peakBytes.push(bytes);
      // A leak grows in every lap.
      if (steps === stride && bytes === result.peakBytes[0]) return result;
      if (steps > 0) onGrowth({ ...result, growing: await growthOver(Math.min(steps, AHEAD.laps), 1) });
    }
    return { ...result, growing: await growthOver(AHEAD.laps, stride) };
  } catch (error) {
    if (!(error instanceof CaptureProblem) || isExhaustion(error)) throw error;
    return { ...result, cutShort: { seconds: 0, reason: error.message } };
  }
}

/** Adds what each of `runs` finds to the `earlier` loops. */
async function addLoops(
  { keep }: CaptureContext,
  earlier: Loop[],
  runs: ((onGrowth: OnGrowth) => Promise<Loop>)[],
): Promise<LifecyclePart> {
  const loops = [...earlier];
  for (const run of runs) {
    let unfinished: Loop[] = [];
    const done = await run((loop) => {
      unfinished = [loop];
    }).catch((error) => {
      // What grew until the page died of it has not levelled off, however few laps that took.
      if (isExhaustion(error)) keep({ loops: [...loops, ...unfinished] });
      throw error;
    });
    loops.push(done);
    keep({ loops });
  }
  return { loops };
}

export async function captureLifecycle(context: CaptureContext): Promise<LifecyclePart> {
  const { progress } = context;
  const { session } = await context.tour();
  const { peakBytes, canRecreate } = await session.page.lifecycle.firstLap();
  const cycles: Cycle[] = canRecreate ? ['resize', 'recreate'] : ['resize'];
  const { loops } = await addLoops(
    context,
    [],
    [
      (onGrowth) => runTrace(context, session, onGrowth, peakBytes),
      ...cycles.map((cycle) => (onGrowth: OnGrowth) => runLoop(session, cycle, 1, progress, onGrowth)),
    ],
  );
  const hasLeak = loops[0].growing.some(({ stockDefect }) => !stockDefect || stockDefect === 'csm');
  if (context.isLive || hasLeak) return { loops };
  const addMinutes = (now: CaptureContext, played: Session): Promise<LifecyclePart> =>
    addLoops(now, loops, [(onGrowth) => runMinutes(played, now.progress, onGrowth)]);
  const afterOthers: CaptureStep = async (later) => {
    const played = await later.open({ replay: true, stacks: true, blind: true });
    await played.page.lifecycle.takeOver();
    return addMinutes(later, played);
  };
  return context.putOff(afterOthers) ? { loops } : addMinutes(context, session);
}
