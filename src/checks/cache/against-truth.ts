import { kindOf, type TruthPart } from '../../model/evidence/truth.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { ratioOf } from '../truth/diagnose.ts';
import { metricOf, metrics } from '../truth/metrics.ts';
import type { Audit } from './audit.ts';
import { bareName, type LogViolation } from './faults.ts';

/** Where the log calls every map of a light current, and rays find its shadow stale: a change that the cache missed. */
export function contradictions({ standings }: Audit, { samples }: TruthPart): LogViolation[] {
  const tolerated = metrics[metricOf('stale')].gate?.max ?? 0;
  return samples
    .filter(({ view }) => view === 'path')
    .flatMap((sample) =>
      sample.lights.flatMap((traced): LogViolation[] => {
        // Truth calls a light with no name by its type and place.
        const isTraced = (light: string): boolean =>
          sample.lights.length === 1 || `${traced.name} at `.startsWith(`${bareName(light)} at `);
        const ofLight = standings.filter(({ map }) => isTraced(map.light));
        const claims = ofLight.filter(({ frame }) => frame === sample.frame);
        const stale = traced.faults.filter(({ cause }) => kindOf(cause) === 'stale');
        const ratio = ratioOf(stale, traced, sample);
        // Truth draws some frames twice, so in its page a map may wait for its turn in other frames than in the log's.
        const mayWait = ofLight.some(({ invalid }) => invalid > 0);
        if (ratio <= tolerated || claims.length === 0 || mayWait) return [];
        const { light } = claims[0].map;
        const { caster } = stale.reduce((worst, fault) => (fault.pixels > worst.pixels ? fault : worst));
        const what = `is current by its log, and traced rays find ${formatAmount(ratio, 'ratio')} of its pixels stale`;
        return [{ rule: 'cache/stale-sampled', light, map: light, frame: sample.frame, what, object: caster?.name }];
      }),
    );
}
