import { type TracePart, tracePartSchema } from '../../model/evidence/trace.ts';
import type { TraceDetails } from '../../model/result/details/trace.ts';
import type { Finding } from '../../model/result/finding.ts';
import type { Check, CheckContext, CheckResult } from '../check.ts';
import { countMetrics, judgeCounts } from './counts.ts';
import { driftMetrics, judgeDrift } from './drift.ts';
import { sampledMetrics, sampledNumbers } from './sampled-work.ts';
import { plottedSeries } from './series.ts';
import { analyseSustain } from './sustained.ts';
import { mapRows, viewRows } from './tables.ts';
import { judgeTimes, timeMetrics } from './times.ts';

const MAX_LISTED_SPIKES = 200;

const NOTHING_DRAWN: Finding = {
  rule: 'trace/nothing-drawn',
  kind: 'setup',
  verdict: 'inconclusive',
  message: 'No frame of the trace drew anything, so its counts and times are not those of the scene.',
  hint: 'Check that the scene renders in every frame.',
};

function judge(part: TracePart, { evidence }: CheckContext): CheckResult {
  const sustains = evidence.plan.sustainSeconds ? part.rounds.map(analyseSustain) : [];
  const stretches = part.rounds.map((round, index) => ({
    round,
    from: sustains.at(index)?.judgedFrom ?? 0,
    isSteady: sustains.at(index)?.steadyAfterSeconds !== null,
  }));
  const counts = judgeCounts(part, evidence.environment);
  const times = judgeTimes(part, stretches, evidence);
  const leastSteady = sustains.find(({ steadyAfterSeconds }) => steadyAfterSeconds === null) ?? sustains.at(0);
  const drift = leastSteady && judgeDrift(leastSteady, evidence);
  const details: TraceDetails = {
    ...plottedSeries(part.rounds),
    spikes: times.spikes.sort((a, b) => b.value - a.value).slice(0, MAX_LISTED_SPIKES),
    judgedFromFrame: sustains.at(0)?.judgedFrom,
    views: viewRows(part, evidence),
    maps: mapRows(part),
  };
  return {
    numbers: { ...counts.numbers, ...sampledNumbers(part), ...times.numbers, ...drift?.numbers },
    diagnoses: { ...counts.diagnoses, ...times.diagnoses },
    findings: [...(part.totals.frame.draws.max === 0 ? [NOTHING_DRAWN] : []), ...(drift?.findings ?? [])],
    details,
  };
}

export const traceCheck: Check<TracePart> = {
  id: 'trace',
  description: 'Counts and times the work of each frame along the camera path, at the WebGPU API.',
  schema: tracePartSchema,
  metrics: { ...countMetrics, ...sampledMetrics, ...timeMetrics, ...driftMetrics },
  rules: {
    'trace/workload': {
      kind: 'budget',
      description: 'Shadows take more passes, draws or triangles than their budget.',
    },
    'trace/spike': { kind: 'budget', description: 'More frames spike than their budget allows.' },
    'trace/unsteady': { kind: 'budget', description: 'A sustained trace was still drifting in its final window.' },
    'trace/work-drift': { kind: 'budget', description: "A scene's own work changed during a sustained trace." },
    'trace/nothing-drawn': { kind: 'setup', description: 'The trace saw no draw at all.' },
  },
  judge,
};
