import { ratioOf } from '../checks/truth/diagnose.ts';
import { MOST_VISIBLE_ERROR } from '../checks/truth/metrics.ts';
import { UsageError } from '../model/errors.ts';
import type { ExplainedLight } from '../truth/explain/faults.ts';

const CHOICES = ['faults', 'all', 'none'] as const;

/** Which of a case's samples to store, and by light and cause, the largest error among those stored so far. */
export interface KeptSamples {
  which: (typeof CHOICES)[number];
  largest: Map<string, number>;
}

/** A sample holds the scene's geometry, so CI, which uploads its output, keeps none unless `SHADOWCHECK_SAMPLES` says so. */
export function noSamplesYet({ SHADOWCHECK_SAMPLES: asked, CI: isCi } = process.env): KeptSamples {
  const which = CHOICES.find((choice) => choice === (asked || (isCi ? 'none' : 'faults')));
  if (!which) throw new UsageError(`SHADOWCHECK_SAMPLES is "${asked}". Give one of ${CHOICES.join(', ')}.`);
  return { which, largest: new Map() };
}

/** Under the built-in gates, and with no waiver. */
export const failsIn = (light: ExplainedLight, pixels: number): boolean =>
  Boolean(light.wrongShadows?.length) || ratioOf(light.faults, light, { pixels }) > MOST_VISIBLE_ERROR;

/** By light and cause, the errors of a sample that make a finding. */
export function findingsOf(lights: ExplainedLight[], pixels: number): Map<string, number> {
  const found = new Map<string, number>();
  for (const light of lights) {
    const { name, faults, shadowless = [] } = light;
    for (const error of [...(failsIn(light, pixels) ? faults : []), ...shadowless]) {
      const key = `${name} ${'cause' in error ? error.cause : error.flag}`;
      found.set(key, (found.get(key) ?? 0) + error.pixels);
    }
  }
  return found;
}

export const isWorthKeeping = ({ which, largest }: KeptSamples, findings: Map<string, number>): boolean =>
  which === 'all' || (which === 'faults' && [...findings].some(([key, size]) => size > (largest.get(key) ?? 0)));
