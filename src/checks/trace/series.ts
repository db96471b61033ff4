import type { Round } from '../../model/evidence/trace.ts';
import { TIME_SERIES } from '../../model/evidence/workload.ts';
import type { TraceDetails } from '../../model/result/details/trace.ts';

const MAX_POINTS = 2000;

/** A round's series for plotting. Thinning keeps each stretch's maximum, so that no spike is lost. */
export function plottedSeries(round: Round): Pick<TraceDetails, 'frames' | 'series'> {
  const stride = Math.ceil(round.elapsed.length / MAX_POINTS);
  const frames = Array.from({ length: Math.ceil(round.elapsed.length / stride) }, (_, point) => point * stride);
  const series: TraceDetails['series'] = {};
  for (const name of [...TIME_SERIES, 'shadow.draws'] as const) {
    const isEmpty = round[name].every((value) => value === null || (value === 0 && name.startsWith('contact.')));
    if (isEmpty) continue;
    const values = frames.map((first) => {
      const known = round[name].slice(first, first + stride).filter((value) => value !== null);
      return known.length > 0 ? Math.max(...known) : null;
    });
    series[name] = { unit: name === 'shadow.draws' ? 'draws/frame' : 'ms', values };
  }
  return { frames, series };
}
