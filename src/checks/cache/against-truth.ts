import { kindOf, type TruthPart } from '../../model/evidence/truth.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { ratioOf } from '../truth/diagnose.ts';
import { MOST_VISIBLE_ERROR } from '../truth/metrics.ts';
import type { Audit } from './audit.ts';
import { bareName, type LogViolation } from './faults.ts';
import { METRICS } from './measures.ts';

/** Truth draws some frames twice, so in its page a map may wait for its turn this much earlier or later than in the log's. */
const LONGEST_WAIT_FRAMES = METRICS['cache.age.max'].gate?.max ?? 0;

/**
 * Where rays find a light's shadow stale. If the log calls its maps current about then, the cache has missed a change.
 * Otherwise it may only be behind, which the log cannot tell from that.
 */
export function contradictions({ standings }: Audit, { samples }: TruthPart): LogViolation[] {
  return samples
    .filter(({ view }) => view === 'path')
    .flatMap((sample) =>
      sample.lights.flatMap((traced): LogViolation[] => {
        // Truth calls a light with no name by its type, number and group.
        const isTraced = (light: string): boolean =>
          sample.lights.length === 1 ||
          [traced.name, traced.name.replace(/ (#|in |at ).*/, '')].includes(bareName(light));
        const ofLight = standings.filter(({ map }) => isTraced(map.light));
        const claims = ofLight.filter(({ frame }) => frame === sample.frame);
        const stale = traced.faults.filter(({ cause }) => kindOf(cause) === 'stale');
        const ratio = ratioOf(stale, traced, sample);
        if (ratio <= MOST_VISIBLE_ERROR || claims.length === 0) return [];
        const isInDoubt = ofLight.some(
          ({ invalid, frame }) => invalid > 0 && Math.abs(frame - sample.frame) <= LONGEST_WAIT_FRAMES,
        );
        const { light } = claims[0].map;
        const { caster } = stale.reduce((worst, fault) => (fault.pixels > worst.pixels ? fault : worst));
        const what = `is ${isInDoubt ? 'behind' : 'current'} by its log, and traced rays find ${formatAmount(ratio, 'ratio')} of its pixels stale`;
        return [
          {
            rule: 'cache/stale-sampled',
            light,
            map: light,
            frame: sample.frame,
            what,
            object: caster?.name,
            isInDoubt,
          },
        ];
      }),
    );
}
