import type { Round, SamplePlan, TracePart, TraceSummary, WorkSample } from '../../model/evidence/trace.ts';
import { recordOf, SERIES } from '../../model/evidence/workload.ts';
import type { CaptureContext, Session } from '../step.ts';
import { sampleAfter, sampleAlong } from './sample-plan.ts';

const NOT_SAMPLED = 'only the first round is sampled';

/** No clock here is finer than a microsecond, and further digits would double the evidence. */
const rounded = (value: number | null): number | null => (value === null ? null : Math.round(value * 1000) / 1000);

/** Culling changes a game's frames by about this much, and a cache's updates by far more. */
const NEARLY_EVEN = 1.25;

function drawsAlike({ totals: { shadow, frame }, summedFrames }: TraceSummary): boolean {
  return [shadow.draws, shadow.triangles, frame.draws].every(({ sum, max }) => max * summedFrames <= sum * NEARLY_EVEN);
}

async function sampleIn(session: Session, plan: SamplePlan): Promise<WorkSample> {
  await session.page.trace.startSample(plan);
  for (;;) {
    const sample = await session.page.trace.sample();
    if (sample) return sample;
  }
}

/**
 * The frames after the timed ones stand for them if all drew alike, for a sustained run and where a load is saved. Otherwise, or
 * if they cannot be run again, a fresh page takes the path once more.
 */
async function sampleWork(
  context: CaptureContext,
  timed: Session,
  round: Round,
  summary: TraceSummary,
): Promise<WorkSample> {
  if (context.isRepeat) return { frames: [], raster: NOT_SAMPLED, receivers: NOT_SAMPLED, maps: [] };
  const isEven = drawsAlike(summary);
  const isOnlyRun = Boolean(context.plan.sustainSeconds) || context.isLive || context.savesLoads;
  if (isEven || isOnlyRun) {
    const sample = await sampleIn(timed, sampleAfter(round.elapsed.length, isEven));
    if (isOnlyRun || typeof sample.raster !== 'string') return sample;
  }
  const fresh = await context.open({ replay: true });
  await fresh.page.trace.warmUp('shadows');
  return sampleIn(fresh, sampleAlong(round['shadow.draws'].map((draws) => draws ?? 0)));
}

/** Null if the scene has shown that it needs every frame rasterised. */
async function timeFrames(
  { plan, progress }: CaptureContext,
  session: Session,
): Promise<{ round: Round; summary: TraceSummary } | null> {
  const round: Round = recordOf(SERIES, () => []);
  for (;;) {
    const { rows, summary, isMisled } = await session.page.trace.take();
    if (isMisled) return null;
    for (const row of rows) for (const name of SERIES) round[name].push(rounded(row[name]));
    if (summary) return { round, summary };
    if (plan.sustainSeconds) progress('second', Math.floor((round.elapsed.at(-1) ?? 0) / 1000), plan.sustainSeconds);
    else progress('frame', round.elapsed.length, plan.frames);
  }
}

export async function captureTrace(context: CaptureContext, maySample = true): Promise<TracePart> {
  const prepare = async (): Promise<Session> => {
    const session = await context.open({ present: true, replay: true });
    await session.page.trace.warmUp(maySample && context.plan.samplesGpuTime ? 'sample' : 'all');
    return session;
  };
  // A card lowers its clock for a page that has waited, which doubles its GPU times. So there the page loads in its turn.
  const early = context.plan.adapter === 'hardware' ? undefined : await prepare();
  const { session, timed } = await context.alone(async () => {
    const session = early ?? (await prepare());
    return { session, timed: await timeFrames(context, session) };
  });
  if (!timed) return captureTrace(context, false);
  const { round, summary } = timed;
  context.progress('counting fragments');
  return { rounds: [round], ...summary, sample: await sampleWork(context, session, round, summary) };
}
