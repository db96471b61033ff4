import type { Round } from '../../model/evidence/trace.ts';
import { TIME_SERIES } from '../../model/evidence/workload.ts';
import type { TraceDetails } from '../../model/result/details/trace.ts';

const MAX_POINTS = 2000;

/** The series for plotting. A point is the maximum of its frames in every round, so that no spike is lost. */
export function plottedSeries(rounds: Round[]): Pick<TraceDetails, 'frames' | 'series' | 'rounds'> {
  const length = Math.max(...rounds.map(({ elapsed }) => elapsed.length));
  const stride = Math.ceil(length / MAX_POINTS);
  const frames = Array.from({ length: Math.ceil(length / stride) }, (_, point) => point * stride);
  const series: TraceDetails['series'] = {};
  for (const name of [...TIME_SERIES, 'shadow.draws'] as const) {
    const isEmpty = rounds
      .flatMap((round) => round[name])
      .every((value) => value === null || (value === 0 && name.startsWith('contact.')));
    if (isEmpty) continue;
    const values = frames.map((first) => {
      const known = rounds
        .flatMap((round) => round[name].slice(first, first + stride))
        .filter((value) => value !== null);
      return known.length > 0 ? Math.max(...known) : null;
    });
    series[name] = { unit: name === 'shadow.draws' ? 'draws/frame' : 'ms', values };
  }
  return { frames, series, rounds: rounds.length };
}
