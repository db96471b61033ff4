import { sum } from 'simple-statistics';
import type { LightResult } from '../model/evidence/truth.ts';
import type { Finding } from '../model/result/finding.ts';
import { threshold } from '../model/thresholds.ts';
import { faultsOf, keyOf, lightsOf, type Trial, texelsOf } from './trial.ts';

const STRAY_PIXELS = threshold('tune.strayPixels');

/** Of a light that `lightsOf` has gathered from every sample. */
export const visibleErrorOf = ({ faults, checked }: LightResult): number =>
  sum(faults.map(({ pixels }) => pixels)) / Math.max(1, checked);

/** The faults of a trial that the scene did not have with its `own` settings. */
export const addedFaults = (trial: Trial, own: Trial): Finding[] =>
  faultsOf(trial).filter(({ rule, light }) => !faultsOf(own).some((had) => had.rule === rule && had.light === light));

/** The lights that have a new fault or more visible error, or that take more memory and still fail nearly as badly. */
export function harmedLights(trial: Trial, own: Trial): LightResult[] {
  const [added, earlier] = [addedFaults(trial, own), lightsOf(own)];
  return lightsOf(trial).filter((light) => {
    const was = earlier.find((each) => keyOf(each) === keyOf(light));
    if (!was) return false;
    const isFaulty = (faults: Finding[]): boolean => faults.some((fault) => fault.light === light.name);
    const isDearer = texelsOf(light) > texelsOf(was) && isFaulty(faultsOf(trial));
    const most = isDearer ? visibleErrorOf(was) / 2 : visibleErrorOf(was) + STRAY_PIXELS;
    return isFaulty(added) || visibleErrorOf(light) > most;
  });
}
