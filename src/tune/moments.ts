import { sum } from 'simple-statistics';
import { HELD_OUT } from '../model/config/plan.ts';
import type { Finding } from '../model/result/finding.ts';
import { errorOf, type Judge, type Samples } from './trial.ts';

const MOST_MOMENTS = 3;
/** Samples whose errors are nearer than this factor show much the same. */
const ALIKE = 1.1;

export const isHeldOut = ({ view }: { view: string }): boolean => view.startsWith(HELD_OUT);

const checkedIn = ({ lights }: Samples[number]): number => sum(lights.map(({ checked }) => checked));
const wrongIn = ({ lights }: Samples[number]): number =>
  sum(lights.flatMap(({ faults }) => faults.map(({ pixels }) => pixels)));

/**
 * The few samples in which settings are tried: the worst of each fault, and the least like it where one would be all.
 * Only a proof that failed has held-out views. They are left for the next, but for one that shows a further fault.
 */
export function chooseMoments(samples: Samples, judge: Judge): { seen: Samples; chosen: Samples } {
  const faultsIn = (some: Samples): Finding[] => judge(some).findings.filter(({ verdict }) => verdict === 'fail');
  const worstOf = ({ view, frame }: Finding): Samples =>
    samples.filter((each) => each.view === view && each.frame === frame).slice(0, 1);
  const open = samples.filter((sample) => !isHeldOut(sample) && sample.lights.length > 0);
  const known = faultsIn(open);
  const isNews = ({ rule, light }: Finding): boolean =>
    !known.some((each) => each.rule === rule && each.light === light);
  const hidden = samples.some(isHeldOut) ? faultsIn(samples).filter(isNews).slice(0, 1) : [];
  const chosen = [...new Set([...known, ...hidden].flatMap(worstOf))].slice(0, MOST_MOMENTS);
  if (chosen.length === 0) chosen.push(...open.toSorted((a, b) => wrongIn(b) - wrongIn(a)).slice(0, 1));

  if (chosen.length === 1) {
    const [first] = chosen;
    // One that shows a light which the first does not comes before all others.
    const distance = (sample: Samples[number]): number =>
      Math.abs(Math.log(errorOf(sample.lights) / errorOf(first.lights)) || 0) +
      sample.lights.filter(({ checked }, at) => checked > 10 * (first.lights[at]?.checked ?? 0)).length;
    const full = open.filter(
      (sample) => checkedIn(sample) >= checkedIn(first) / 4 && distance(sample) > Math.log(ALIKE),
    );
    chosen.push(...full.sort((a, b) => distance(b) - distance(a)).slice(0, 1));
  }
  return { seen: samples.filter((sample) => open.includes(sample) || chosen.includes(sample)), chosen };
}
