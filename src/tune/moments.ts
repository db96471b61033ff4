import { HELD_OUT } from '../model/config/plan.ts';
import type { Finding } from '../model/result/finding.ts';
import type { Judge, Samples } from './trial.ts';

const MOST_MOMENTS = 3;

/**
 * The few samples in which settings are tried: the worst of each fault, and another where one would be all.
 * The held-out views are left for the proof, but for one that shows a further fault of a scene that fails anyway.
 */
export function chooseMoments(samples: Samples, judge: Judge): { seen: Samples; chosen: Samples } {
  const faultsIn = (some: Samples): Finding[] => judge(some).findings.filter(({ verdict }) => verdict === 'fail');
  const worstOf = ({ view, frame }: Finding): Samples =>
    samples.filter((each) => each.view === view && each.frame === frame).slice(0, 1);
  const open = samples.filter(({ view, lights }) => !view.startsWith(HELD_OUT) && lights.length > 0);
  const known = faultsIn(open);
  const hidden = faultsIn(samples).filter(
    ({ rule, light }) => !known.some((each) => each.rule === rule && each.light === light),
  );
  const chosen = [...new Set([...known, ...hidden.slice(0, Math.min(1, known.length))].flatMap(worstOf))].slice(
    0,
    MOST_MOMENTS,
  );
  const seen = samples.filter((sample) => open.includes(sample) || chosen.includes(sample));

  // A frame of a scene in which nothing has moved shows what its first view does.
  const errorIn = ({ lights }: Samples[number]): string => `${lights.map(({ error }) => error.toPrecision(2))}`;
  for (const sample of [open[0], open.at(-1), open[1]])
    if (sample && chosen.length < 2 && !chosen.map(errorIn).includes(errorIn(sample))) chosen.push(sample);
  return { seen, chosen };
}
