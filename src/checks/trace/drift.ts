import type { CaseEvidence } from '../../model/evidence/case.ts';
import type { Finding } from '../../model/result/finding.ts';
import { formatAmount, formatNumber } from '../../model/result/format-amount.ts';
import {
  derivedQuantity,
  measuredQuantity,
  type Quantities,
  unavailableQuantity,
} from '../../model/result/quantity.ts';
import { threshold } from '../../model/thresholds.ts';
import type { MetricInfo } from '../check.ts';
import { DRIFTING_SERIES, type Sustain } from './sustained.ts';
import { timeSource } from './times.ts';

const MAX_WORK_CHANGE = threshold('trace.maxWorkChange');

export const driftMetrics: Record<string, MetricInfo> = {
  'trace.steadyAfter': {
    unit: 's',
    description: 'Sustained mode: when CPU and GPU time stopped changing.',
    timed: true,
  },
  ...Object.fromEntries(
    DRIFTING_SERIES.map((series) => [
      `${series}.drift`,
      {
        unit: 'ratio',
        description: `Sustained mode: the growth of the median ${series} from the start to the final window.`,
        timed: true,
      },
    ]),
  ),
};

function findingsOf(sustain: Sustain, seconds: number): Finding[] {
  const findings: Finding[] = [];
  const common = { kind: 'budget', verdict: 'warn', frame: sustain.judgedFrom } as const;
  if (sustain.steadyAfterSeconds === null) {
    const message = `Frame times were still changing in the second half of ${formatAmount(seconds, 's')}, so no quantile of them can meet a budget.`;
    findings.push({
      ...common,
      rule: 'trace/unsteady',
      message,
      hint: 'Sustain the trace for longer, on a device that is doing nothing else.',
    });
  }
  const draws = sustain.change('frame.draws');
  if (draws && Math.abs(draws.final / draws.first - 1) > MAX_WORK_CHANGE) {
    const message = `The scene went from ${formatNumber(draws.first)} to ${formatNumber(draws.final)} draws a frame, so the drift is not the device's alone.`;
    findings.push({
      ...common,
      rule: 'trace/work-drift',
      message,
      hint: 'Make `moveCamera` loop, or give the scene a `path`, which is flown back and forth.',
    });
  }
  return findings;
}

/** What a sustained run adds to the trace's numbers. */
export function judgeDrift(sustain: Sustain, evidence: CaseEvidence): { numbers: Quantities; findings: Finding[] } {
  const steadySource = timeSource('the medians of eight windows of equal duration', evidence);
  const numbers: Quantities = {
    'trace.steadyAfter':
      sustain.steadyAfterSeconds === null
        ? unavailableQuantity('s', steadySource, 'the trace had not steadied by its second half')
        : measuredQuantity(sustain.steadyAfterSeconds, 's', steadySource),
  };
  const source = timeSource('the median milliseconds of the second half and of the first eighth', evidence);
  for (const series of DRIFTING_SERIES) {
    const change = sustain.change(series);
    numbers[`${series}.drift`] = change
      ? derivedQuantity(change.final / change.first - 1, 'ratio', source, 'final / first - 1', change)
      : unavailableQuantity('ratio', source, `${series} was not observed`);
  }
  return { numbers, findings: findingsOf(sustain, evidence.plan.sustainSeconds ?? 0) };
}
