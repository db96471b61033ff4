import { rendererOf } from '../../model/config/renderers.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import type { Round, TracePart } from '../../model/evidence/trace.ts';
import { needsPixels, TIME_SERIES, type TimeSeries } from '../../model/evidence/workload.ts';
import type { TraceDetails } from '../../model/result/details/trace.ts';
import type { Diagnosis } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { measuredQuantity, type Quantities, unavailableQuantity } from '../../model/result/quantity.ts';
import { threshold } from '../../model/thresholds.ts';
import type { MetricInfo } from '../check.ts';
import { estimateMean } from './mean.ts';
import { medianOf, quantileEstimator } from './quantiles.ts';
import { findSpikes, periodOf, type Spike } from './spikes.ts';

const CPU = 'performance.now() on the main thread';
const GPU = 'timestamp queries: the time that at least one pass was running';
const SAMPLED = 'Only a sample of the frames was rasterised. Run again with a budget on this, or with --check trace.';

const TIMES: Record<TimeSeries, [what: string, source: string]> = {
  'frame.cpu': ["CPU time of the scene's update and render", CPU],
  'frame.gpu': ['GPU time of all passes', GPU],
  'frame.presented': ['Time from one frame on the display to the next', 'animation frame times of a paced canvas'],
  'shadow.cpu': ['CPU time of shadow updates', CPU],
  'shadow.cpu.traversal': ['The part of it spent on change detection, culling and sorting', CPU],
  'shadow.cpu.encode': ['The part of it spent on encoding and submitting passes', CPU],
  'shadow.gpu': ['GPU time of shadow passes', GPU],
  'receiver.gpu': ['GPU time of the passes that shade the scene, without post-processing', GPU],
  'contact.cpu': ['CPU time of contact shadows', CPU],
  'contact.gpu': ['GPU time of contact shadows', GPU],
};

const QUANTILES = { p50: 0.5, p95: 0.95, p99: 0.99 };
const SPIKING: TimeSeries[] = ['frame.cpu', 'frame.gpu', 'frame.presented', 'shadow.cpu', 'shadow.gpu'];
const SPIKE_ALLOWANCE_SHARE = threshold('trace.spikeAllowance');
const MAX_MISSING_SHARE = threshold('trace.maxUntimed');
const LEAST_DISPLAY_HZ = threshold('trace.leastDisplayRate');

export const timeMetrics: Record<string, MetricInfo> = Object.fromEntries(
  TIME_SERIES.flatMap((series) => {
    const [what] = TIMES[series];
    const metric = (suffix: string, unit: string, description: string): [string, MetricInfo] => [
      `${series}.${suffix}`,
      { unit, description, timed: true },
    ];
    return [
      ...Object.entries(QUANTILES).map(([name, share]) =>
        metric(name, 'ms', `${what}: the ${share * 100}th percentile.`),
      ),
      metric('mean', 'ms', `${what}: the mean frame.`),
      metric('max', 'ms', `${what}: the worst frame.`),
      ...(SPIKING.includes(series) ? [metric('spikeShare', 'ratio', `${what}: the share of frames that spike.`)] : []),
    ];
  }),
);

/** The frames of one round that are judged. */
export interface Stretch {
  round: Round;
  from: number;
  isSteady: boolean;
}

export function timeSource(source: string, { environment }: CaseEvidence): string {
  return environment?.adapter.type === 'hardware' ? source : `${source}; software adapter`;
}

function whyUnavailable(
  series: TimeSeries,
  values: (number | null)[],
  part: TracePart,
  { plan, environment }: CaseEvidence,
): string | null {
  const missing = values.filter((value) => value === null).length;
  if (values.length === 0) return 'no frame was timed';
  if (missing > values.length * MAX_MISSING_SHARE) {
    const timer = rendererOf(environment ?? {}) === 'webgpu' ? 'timestamp-query' : 'EXT_disjoint_timer_query_webgl2';
    return environment?.adapter.features.includes(timer)
      ? `the driver gave no valid timestamps in ${missing} of ${values.length} frames`
      : `the adapter has no ${timer}`;
  }
  const displayHz = Math.max(LEAST_DISPLAY_HZ, 1000 / (part.displayIntervalMs ?? Number.POSITIVE_INFINITY));
  return series === 'frame.presented' && plan.target.refreshHz > displayHz * (1 + threshold('trace.displaySlack'))
    ? `the display refreshes at ${Math.round(displayHz)} Hz, and cannot show the target's ${plan.target.refreshHz} Hz`
    : null;
}

function diagnoseSpikes(series: TimeSeries, spikes: Spike[], { round }: Stretch, usualMs: number): Diagnosis[] {
  if (spikes.length === 0) return [];
  const worst = spikes.reduce((a, b) => (b.value > a.value ? b : a));
  const period = periodOf(spikes);
  const when = `${spikes.length} frame${spikes.length > 1 ? 's' : ''}${period ? `, every ${period} frames` : ''}`;
  const message = `${series} spikes in ${when}: up to ${formatAmount(worst.value, 'ms')}, where the median is ${formatAmount(usualMs, 'ms')}.`;
  const draws = round['shadow.draws'].map((count) => count ?? 0);
  const [drawn, usual] = [medianOf(spikes.map(({ frame }) => draws[frame])), medianOf(draws)];
  const hint =
    drawn > 2 * usual
      ? `Those frames make ${drawn} shadow draws, and others ${usual}: spread the redraws over several frames.`
      : 'Shadow draws do not rise in those frames: look for shader builds, uploads, garbage collection or work in `update`.';
  return [{ rule: 'trace/spike', kind: 'budget', message, hint, frame: worst.frame }];
}

export interface JudgedTimes {
  numbers: Quantities;
  diagnoses: Record<string, Diagnosis[]>;
  /** Of the first round, which is the one that reports draw. */
  spikes: TraceDetails['spikes'];
}

export function judgeTimes(part: TracePart, stretches: Stretch[], evidence: CaseEvidence): JudgedTimes {
  const judged: JudgedTimes = { numbers: {}, diagnoses: {}, spikes: [] };
  const { numbers, diagnoses } = judged;
  const minSpikeMs = (SPIKE_ALLOWANCE_SHARE * 1000) / evidence.plan.target.refreshHz;
  const isSteady = stretches.every((stretch) => stretch.isSteady);
  for (const series of TIME_SERIES) {
    const source = timeSource(TIMES[series][1], evidence);
    const sample = needsPixels(series) ? part.rasterisedFrames : undefined;
    const columns = stretches.map(
      ({ round, from }) => sample?.map((frame) => round[series][frame] ?? null) ?? round[series].slice(from),
    );
    const reason = whyUnavailable(series, columns.flat(), part, evidence);
    if (reason) {
      for (const suffix of [...Object.keys(QUANTILES), 'mean', 'max', 'spikeShare']) {
        const metric = timeMetrics[`${series}.${suffix}`];
        if (metric) numbers[`${series}.${suffix}`] = unavailableQuantity(metric.unit, source, reason);
      }
      continue;
    }
    const runs = columns.map((column) => column.filter((value) => value !== null));
    const values = runs.flat();
    const samples = values.length;
    const estimate = quantileEstimator(runs);
    const quantiles = Object.entries(QUANTILES).map(([name, share]) => ({ name, ...estimate(share) }));
    for (const { name, value, interval } of [...quantiles, { name: 'mean', ...estimateMean(runs) }]) {
      // A trace that is still drifting bounds nothing of the state in which it will settle.
      numbers[`${series}.${name}`] = {
        ...measuredQuantity(value, 'ms', source),
        samples,
        ...(isSteady
          ? { interval }
          : { interval: [null, null], reason: 'The trace had not steadied by its second half.' }),
      };
    }
    const worstMs = values.reduce((a, b) => Math.max(a, b));
    numbers[`${series}.max`] = {
      ...measuredQuantity(worstMs, 'ms', source),
      samples,
      ...(sample && { interval: [worstMs, null], reason: SAMPLED }),
    };
    if (!SPIKING.includes(series)) continue;
    if (sample) {
      numbers[`${series}.spikeShare`] = unavailableQuantity('ratio', source, SAMPLED);
      continue;
    }
    const spikes = columns.map((column, index) => findSpikes(column, minSpikeMs, stretches[index].from));
    numbers[`${series}.spikeShare`] = { ...measuredQuantity(spikes.flat().length / samples, 'ratio', source), samples };
    const most = spikes.reduce((best, own, index) => (own.length > spikes[best].length ? index : best), 0);
    diagnoses[`${series}.spikeShare`] = diagnoseSpikes(series, spikes[most], stretches[most], medianOf(values));
    judged.spikes.push(...spikes[0].map((spike) => ({ series, ...spike })));
  }
  return judged;
}
