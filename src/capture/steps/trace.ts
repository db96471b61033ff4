import type { Round, TraceBatch, TracePart, WorkSample } from '../../model/evidence/trace.ts';
import { recordOf, SERIES } from '../../model/workload.ts';
import type { CaptureContext } from '../step.ts';

/** No clock here is finer than a microsecond, and further digits would double the evidence. */
const rounded = (value: number | null): number | null => (value === null ? null : Math.round(value * 1000) / 1000);

/** One page serves the timed frames and, after them, the few whose draws are run again with counters. */
export async function captureTrace({ open }: CaptureContext): Promise<TracePart> {
  const session = await open({ present: true, replay: true });
  await session.call('trace.warmUp');
  const round: Round = recordOf(SERIES, () => []);
  for (;;) {
    const { rows, summary } = await session.call<TraceBatch>('trace.take');
    for (const row of rows) for (const name of SERIES) round[name].push(rounded(row[name]));
    if (summary)
      return {
        rounds: [round],
        ...summary,
        sample: await session.call<WorkSample>('trace.sample', round.elapsed.length),
      };
  }
}
