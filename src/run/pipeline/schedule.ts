import type { CheckId } from '../../model/config/plan.ts';
import type { Manifest, PlannedCase } from '../../model/evidence/manifest.ts';

/** One visit to a case, for some of its checks. */
export interface CaptureJob {
  planned: PlannedCase;
  checks: CheckId[];
}

export interface Schedule {
  /** May share the machine. */
  parallel: CaptureJob[];
  /** Run afterwards, one at a time and in this order. */
  alone: CaptureJob[];
}

/** These time frames, or share their page with the check that does. */
const TIMED_CHECKS: CheckId[] = ['trace', 'resources', 'cache', 'presentation'];

const COMPARE_ROUNDS = 3;

/** Revisions and renderers are compared by their golden pictures, whether or not those are held against baselines. */
const checksToCapture = ({ plan, revision, renderer }: PlannedCase): CheckId[] =>
  revision || renderer ? [...new Set<CheckId>(['golden', ...plan.checks])] : plan.checks;

const jobs = (cases: PlannedCase[], wanted: (check: CheckId) => boolean): CaptureJob[] =>
  cases
    .map((planned) => ({ planned, checks: checksToCapture(planned).filter(wanted) }))
    .filter(({ checks }) => checks.length > 0);

/** Each round starts further along a scene's topologies, so that a machine that drifts hits all of them alike. */
function interleaved(cases: PlannedCase[]): CaptureJob[] {
  const scenes = [...new Set(cases.map(({ plan }) => plan.scene))];
  return scenes.flatMap((scene) => {
    const rivals = cases.filter(({ plan }) => plan.scene === scene);
    return Array.from({ length: COMPARE_ROUNDS }, (_, round) => {
      const start = Math.round((round * rivals.length) / COMPARE_ROUNDS) % rivals.length;
      const order = [...rivals.slice(start), ...rivals.slice(0, start)];
      return jobs(order, (check) => (round === 0 ? TIMED_CHECKS.includes(check) : check === 'trace'));
    }).flat();
  });
}

export function schedule(command: Manifest['command'], cases: PlannedCase[], workers: number): Schedule {
  if (command === 'run' && workers === 1) return { parallel: [], alone: jobs(cases, () => true) };
  return {
    parallel: jobs(cases, (check) => !TIMED_CHECKS.includes(check)),
    alone: command === 'compare' ? interleaved(cases) : jobs(cases, (check) => TIMED_CHECKS.includes(check)),
  };
}
