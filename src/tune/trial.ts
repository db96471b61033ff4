import { sum } from 'simple-statistics';
import { HELD_OUT } from '../model/config/plan.ts';
import type { LightResult, TruthPart } from '../model/evidence/truth.ts';
import type { Change } from '../model/result/change.ts';
import type { Finding } from '../model/result/finding.ts';
import type { CaseReport } from '../model/result/report.ts';
import { unionOf } from '../truth/explain/fit-map.ts';

/** The scene, rendered and judged with some changes. */
export interface Trial {
  changes: Change[];
  judged: Pick<CaseReport, 'kind' | 'verdict' | 'findings' | 'numbers' | 'budgets'>;
  samples: TruthPart['samples'];
}

/** `search` runs only `truth` and what the budgets need; `measure` adds costs; `proof` is every check, and more views. */
export type RunTrial<Run extends Trial = Trial> = (
  changes: Change[],
  purpose: 'measure' | 'search' | 'proof',
) => Promise<Run>;

export const faultsOf = ({ judged }: Pick<Trial, 'judged'>): Finding[] =>
  judged.findings.filter(({ verdict }) => verdict === 'fail' || verdict === 'inconclusive');

export const keyOf = ({ name, settings }: LightResult): string => `${name} ${settings?.path}`;

/** Each light once, with all that the trial's samples know of it. */
export function lightsOf({ samples }: Trial): LightResult[] {
  const all = samples.flatMap(({ lights }) => lights);
  return [...new Set(all.map(keyOf))].map((key) => {
    const own = all.filter((light) => keyOf(light) === key);
    const reaches = own.flatMap(({ reach }) => reach ?? []);
    const most = (measure: 'texelMetres' | 'texelShare'): number => Math.max(...reaches.map((reach) => reach[measure]));
    return {
      ...own[0],
      hasMoved: own.some(({ hasMoved }) => hasMoved),
      hasMovers: own.some(({ hasMovers }) => hasMovers),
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
  });
}

/** Over the views that every trial has, so that any two compare. */
export function errorOf({ samples }: Trial): number {
  const lights = samples.filter(({ view }) => !view.startsWith(HELD_OUT)).flatMap((sample) => sample.lights);
  return sum(lights.map(({ error }) => error)) / sum(lights.map(({ checked }) => checked));
}

export const texelsOf = ({ type, settings }: LightResult): number =>
  (type === 'point' ? 6 : 1) * (settings?.mapSize[0] ?? 0) * (settings?.mapSize[1] ?? 0);
