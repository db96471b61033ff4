import type { Round, TraceBatch, TracePart, TraceSummary, WorkSample } from '../../model/evidence/trace.ts';
import { recordOf, SERIES } from '../../model/workload.ts';
import type { CaptureContext } from '../step.ts';

const UNEVEN_SAMPLE_FRAMES = 8;

/** No clock here is finer than a microsecond, and further digits would double the evidence. */
const rounded = (value: number | null): number | null => (value === null ? null : Math.round(value * 1000) / 1000);

/** The frames that follow the trace: one if shadows are drawn alike in all, else enough to meet a cache's updates. */
function framesToSample({ elapsed }: Round, { totals, summedFrames }: TraceSummary): number[] {
  const { sum, max } = totals.shadow.passes;
  const length = sum === max * summedFrames ? 1 : UNEVEN_SAMPLE_FRAMES;
  return Array.from({ length }, (_, index) => elapsed.length + index);
}

/** One page serves the timed frames and, after them, the few whose draws are run again with counters. */
export async function captureTrace({ open }: CaptureContext): Promise<TracePart> {
  const session = await open({ present: true, replay: true });
  await session.call('trace.warmUp');
  const round: Round = recordOf(SERIES, () => []);
  for (;;) {
    const { rows, summary } = await session.call<TraceBatch>('trace.take');
    for (const row of rows) for (const name of SERIES) round[name].push(rounded(row[name]));
    if (!summary) continue;
    const sample = await session.call<WorkSample>('trace.sample', framesToSample(round, summary));
    return { rounds: [round], ...summary, sample };
  }
}
