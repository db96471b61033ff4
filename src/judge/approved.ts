import type { Measurement } from '../model/evidence/baseline.ts';
import { describeProvenance, type Provenance } from '../model/evidence/provenance.ts';
import type { Approved } from './budget.ts';

const CONDITIONS = ['resolution', 'dpr', 'scene', 'trace'] as const;

/**
 * The approved value of a metric under the same conditions. `measurements` are those of every device of this
 * adapter type: a count or a size may come from any, a time only from this one.
 */
export function approvedValue(metric: string, timed: boolean, now: Provenance, measurements: Measurement[]): Approved {
  const ownDevice = ({ provenance }: Measurement): boolean => provenance.device === now.device;
  const known = measurements.filter(({ values }) => Object.hasOwn(values, metric));
  const alike = known.filter(({ provenance }) => CONDITIONS.every((key) => provenance[key] === now[key]));
  const match = alike.find(ownDevice) ?? (timed ? undefined : alike[0]);
  if (match) return { value: match.values[metric] };
  const nearest = known.find(ownDevice) ?? known[0];
  if (!nearest) return { missing: 'No measurement has been approved.' };
  return {
    missing: `The approved measurement is of ${describeProvenance(nearest.provenance)}; this run is of ${describeProvenance(now)}.`,
  };
}
