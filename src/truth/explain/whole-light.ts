import { sum } from 'simple-statistics';
import type { LightResult } from '../../model/evidence/truth.ts';
import { unionOf } from './fit-map.ts';

/** One light with all that its samples know of it. Its settings are those of the first. */
export function wholeLight(own: LightResult[]): LightResult {
  const reaches = own.flatMap(({ reach }) => reach ?? []);
  const most = (measure: 'texelMetres' | 'texelShare'): number => Math.max(...reaches.map((reach) => reach[measure]));
  return {
    ...own[0],
    hasMoved: own.some(({ hasMoved }) => hasMoved),
    hasMovers: own.some(({ hasMovers }) => hasMovers),
    mayMove: own.some(({ mayMove }) => mayMove),
    faults: own.flatMap(({ faults }) => faults),
    checked: sum(own.map(({ checked }) => checked)),
    error: sum(own.map(({ error }) => error)),
    reach: reaches[0] && {
      shadows: unionOf(reaches.map(({ shadows }) => shadows)),
      casters: unionOf(reaches.map(({ casters }) => casters)),
      texelMetres: most('texelMetres'),
      texelShare: most('texelShare'),
      supportTexels: reaches[0].supportTexels,
    },
  };
}
