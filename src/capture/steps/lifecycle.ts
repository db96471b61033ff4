import type { LifecyclePart, Loop } from '../../model/evidence/lifecycle.ts';
import type { CaptureContext, Session } from '../step.ts';

/** A pool that fills for a few seconds is no leak, so growth must last through all of these laps. */
const LAPS: Record<Loop, number> = { trace: 9, resize: 3, recreate: 3 };
/** The laps over which growth is then measured. */
const MEASURED_LAPS: Record<Loop, number> = { trace: 4, resize: 2, recreate: 2 };

function hasLevelledOff(loop: Loop, peakBytes: number[]): boolean {
  const [last, previous, earlier = previous] = peakBytes.toReversed();
  // A leak need not fall into every lap of the trace.
  if (loop === 'trace') return last <= previous && previous <= earlier;
  // The first rebuild also drops whatever the trace had gathered, so it says nothing yet.
  return last <= previous && (loop === 'resize' || peakBytes.length > 2);
}

async function runLoop(session: Session, loop: Loop, turns: number): Promise<LifecyclePart['loops'][number]> {
  const peakBytes = [await session.page.lifecycle.endLap()];
  for (let lap = 0; lap < LAPS[loop]; lap++) {
    let peak = 0;
    for (let turn = 0; turn < turns; turn++) peak = Math.max(peak, await session.page.lifecycle.turn(loop));
    await session.page.lifecycle.endLap();
    peakBytes.push(peak);
    if (hasLevelledOff(loop, peakBytes)) return { loop, framesPerLap: turns, peakBytes, growing: [] };
  }
  const grown = await session.page.lifecycle.growth(MEASURED_LAPS[loop]);
  const growing = grown.map(({ stack, ...survivors }) => ({ ...survivors, place: session.locate(stack ?? '')[0] }));
  return { loop, framesPerLap: turns, peakBytes, growing };
}

export async function captureLifecycle({ open, plan }: CaptureContext): Promise<LifecyclePart> {
  const session = await open({ stacks: true });
  const { canRecreate } = await session.page.lifecycle.begin();
  const loops = [await runLoop(session, 'trace', plan.frames), await runLoop(session, 'resize', 1)];
  if (canRecreate) loops.push(await runLoop(session, 'recreate', 1));
  return { loops };
}
