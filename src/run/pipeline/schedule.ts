import { isTouring } from '../../capture/steps/tour.ts';
import type { CheckId } from '../../model/config/plan.ts';
import type { Manifest, PlannedCase } from '../../model/evidence/manifest.ts';

/** Some of a case's checks. */
export interface CaptureJob {
  planned: PlannedCase;
  /** Each may have a browser of its own, in which its checks run in order. */
  visits: CheckId[][];
}

/** Jobs that share the machine. The next phase begins when all have ended. */
export type Phase = CaptureJob[];

export interface Sharing {
  workers: number;
  /** Whether several pages of an app may be open at once. Its server may show each the other, or log one out. */
  sharesApps: boolean;
}

/** The trace times frames, and tells the other two whether they have records to look for. */
const TIMED_CHECKS: CheckId[] = ['trace', 'cache', 'presentation'];

const COMPARE_ROUNDS = 3;

const isTimed = (check: CheckId): boolean => TIMED_CHECKS.includes(check);

/** Revisions and renderers are compared by their golden pictures, whether or not those are held against baselines. */
const checksToCapture = ({ plan, revision, renderer }: PlannedCase): CheckId[] =>
  revision || renderer ? [...new Set<CheckId>(['golden', ...plan.checks])] : plan.checks;

/** Each case has the machine to itself. */
const alone = (cases: PlannedCase[], wanted: (check: CheckId) => boolean): Phase[] =>
  cases.flatMap((planned) => {
    const checks = checksToCapture(planned).filter(wanted);
    return checks.length > 0 ? [[{ planned, visits: [checks] }]] : [];
  });

const byPage = (checks: CheckId[]): CheckId[][] =>
  [...checks.filter((check) => !isTouring(check)).map((check) => [check]), checks.filter(isTouring)].filter(
    ({ length }) => length > 0,
  );

function untimed(cases: PlannedCase[], maySpread: (planned: PlannedCase) => boolean): Phase[] {
  const phases = alone(cases, (check) => !isTimed(check));
  const together = phases
    .flat()
    .filter(({ planned }) => maySpread(planned))
    .map(({ planned, visits }) => ({ planned, visits: byPage(visits.flat()) }));
  return [...(together.length > 0 ? [together] : []), ...phases.filter(([{ planned }]) => !maySpread(planned))];
}

/** Each round starts further along a scene's topologies, so that a machine that drifts hits all of them alike. */
const interleaved = (rivals: PlannedCase[]): Phase[] =>
  Array.from({ length: COMPARE_ROUNDS }, (_, round) => {
    const start = Math.round((round * rivals.length) / COMPARE_ROUNDS) % rivals.length;
    const order = [...rivals.slice(start), ...rivals.slice(0, start)];
    return alone(order, (check) => (round === 0 ? isTimed(check) : check === 'trace'));
  }).flat();

/** A run takes as many cases at a time as it has workers, so that cases end as it goes. */
export function schedule(
  command: Manifest['command'],
  cases: PlannedCase[],
  { workers, sharesApps }: Sharing,
): Phase[] {
  const maySpread = ({ plan }: PlannedCase): boolean => workers > 1 && (sharesApps || plan.source.kind !== 'url');
  if (command === 'compare') {
    return [...new Set(cases.map(({ plan }) => plan.scene))].flatMap((scene) => {
      const rivals = cases.filter(({ plan }) => plan.scene === scene);
      return [...untimed(rivals, maySpread), ...interleaved(rivals)];
    });
  }
  return Array.from({ length: Math.ceil(cases.length / workers) }, (_, batch) => {
    const own = cases.slice(batch * workers, (batch + 1) * workers);
    const [spread, serial] = [own.filter(maySpread), own.filter((planned) => !maySpread(planned))];
    return [...untimed(spread, maySpread), ...alone(spread, isTimed), ...alone(serial, () => true)];
  }).flat();
}
