import { sum } from 'simple-statistics';
import type { LightResult, TruthPart } from '../model/evidence/truth.ts';
import type { Change } from '../model/result/change.ts';
import type { Finding } from '../model/result/finding.ts';
import type { CaseReport } from '../model/result/report.ts';
import { sizeOf } from '../truth/explain/fit-map.ts';
import { wholeLight } from '../truth/explain/whole-light.ts';

export type Samples = TruthPart['samples'];

/** The scene, rendered with some changes. */
export interface Trial {
  changes: Change[];
  samples: Samples;
}

/** A trial in a page of its own, judged under the run's gates. */
export interface JudgedTrial extends Trial {
  judged: Pick<CaseReport, 'kind' | 'verdict' | 'findings' | 'numbers'>;
}

/** The run's own verdict on some samples, under its gates and waivers, and under a further gate on visible error if one is given. */
export type Judge = (samples: Samples, mostError?: number) => Pick<CaseReport, 'findings' | 'numbers'>;

export const faultsOf = ({ judged }: Pick<JudgedTrial, 'judged'>): Finding[] =>
  judged.findings.filter(({ verdict }) => verdict === 'fail' || verdict === 'inconclusive');

export const keyOf = ({ name, settings }: LightResult): string => `${name} ${settings?.path}`;

export const isOf = (light: LightResult, { subject, target, path }: Change): boolean =>
  subject === 'light' && `${target} ${path}` === keyOf(light);

export const onlyLight = (samples: Samples, light: LightResult): Samples =>
  samples.map((sample) => ({ ...sample, lights: sample.lights.filter((each) => keyOf(each) === keyOf(light)) }));

/** Each light once, with all that the samples know of it. */
export function lightsOf(samples: Samples): LightResult[] {
  const all = samples.flatMap(({ lights }) => lights);
  return [...new Set(all.map(keyOf))].map((key) => wholeLight(all.filter((light) => keyOf(light) === key)));
}

/** The mean difference from the traced shadows. */
export const errorOf = (lights: LightResult[]): number =>
  sum(lights.map(({ error }) => error)) / Math.max(1, sum(lights.map(({ checked }) => checked)));

const MAPS: Record<string, number> = { single: 1, sun: 2 };

/** In proportion to its memory, where cascades are taken to be four. */
export const texelsOf = (light: LightResult): number =>
  (light.type === 'point' ? 6 : (MAPS[light.topology] ?? 4)) * sizeOf(light) ** 2;
