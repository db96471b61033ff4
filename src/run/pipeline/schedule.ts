import { isTouring } from '../../capture/steps/tour.ts';
import type { CheckId } from '../../model/config/plan.ts';
import type { PlannedCase } from '../../model/evidence/manifest.ts';

/** Checks that run in order, in one browser. */
export interface Visit {
  checks: CheckId[];
  /** Visits with a lower one get a browser first. */
  priority: number;
  /** Whether nothing else may run beside it. Otherwise only its timed frames have the machine to themselves. */
  isAlone: boolean;
}

export interface Sharing {
  workers: number;
  /** Whether several pages of an app may be open at once. Its server may show each the other, or log one out. */
  sharesApps: boolean;
}

/** The trace tells the others whether they have anything to look for. */
const WITH_THE_TRACE: CheckId[] = ['trace', 'cache', 'presentation', 'contact'];

const isWithTrace = (check: CheckId): boolean => WITH_THE_TRACE.includes(check);

/** Revisions and renderers are compared by their golden pictures, whether or not those are held against baselines. */
export const checksToCapture = ({ plan, revision, renderer }: PlannedCase): CheckId[] =>
  revision || renderer ? [...new Set<CheckId>(['golden', ...plan.checks])] : plan.checks;

/** `truth` takes longest, so it begins first. The trace keeps its browser while it waits for quiet, so it begins last. */
const priorityOf = (checks: CheckId[]): number => (checks.includes('truth') ? 0 : checks.includes('trace') ? 2 : 1);

const maySpread = ({ plan }: PlannedCase, { workers, sharesApps }: Sharing): boolean =>
  workers > 1 && (sharesApps || plan.source.kind !== 'url');

/** Spreads some of a case's checks over browsers. */
export function visitsFor(planned: PlannedCase, checks: CheckId[], sharing: Sharing): Visit[] {
  const [isApp, isSpread] = [planned.plan.source.kind === 'url', maySpread(planned, sharing)];
  const byThemselves = checks.filter((check) => !isTouring(check) && !isWithTrace(check)).map((check) => [check]);
  return (isSpread ? [...byThemselves, checks.filter(isTouring), checks.filter(isWithTrace)] : [checks])
    .filter(({ length }) => length > 0)
    .map((own) => ({
      checks: own,
      priority: isSpread ? priorityOf(own) : 2,
      // An app's workers and its server go on while its page waits.
      isAlone: isApp && (!isSpread || own.includes('trace')),
    }));
}

/** A run takes as many cases at a time as it has workers, so that cases end as it goes. */
export function inBatches(cases: PlannedCase[], sharing: Sharing): PlannedCase[][] {
  const batches: PlannedCase[][] = [];
  for (const planned of cases) {
    const last = batches.at(-1) ?? [];
    const joins = last.length < sharing.workers && [last[0], planned].every((each) => each && maySpread(each, sharing));
    if (joins) last.push(planned);
    else batches.push([planned]);
  }
  return batches;
}
