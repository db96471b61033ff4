import type { CasePlan } from '../../model/config/plan.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import { redactor } from '../../store/privacy/redact.ts';
import type { Progress, RunOptions } from '../options.ts';
import type { CaptureJob } from './schedule.ts';

const PRINTED_CHARACTERS = 800;

/** Of one case. */
interface Standing {
  jobsLeft: number;
  checks: number;
  checksBegun: number;
}

/** Tells a listener how far a run has come, however its cases' checks are spread over browsers. */
export class RunProgress {
  readonly #standings = new Map<string, Standing>();
  readonly #listener: RunOptions['onProgress'];
  #done = 0;

  constructor(jobs: CaptureJob[], listener: RunOptions['onProgress']) {
    this.#listener = listener;
    for (const { planned, visits } of jobs) {
      const { jobsLeft = 0, checks = 0 } = this.#standings.get(planned.plan.id) ?? {};
      const standing = { jobsLeft: jobsLeft + 1, checks: checks + visits.flat().length, checksBegun: 0 };
      this.#standings.set(planned.plan.id, standing);
    }
  }

  /** Returns what hears of each check of the visit as it begins, and then of what it is doing. */
  beginVisit({ id }: CasePlan): (step: string, doing?: string) => void {
    const standing = this.#standings.get(id) as Standing;
    if (standing.checksBegun === 0) this.#tell({ case: id, step: 'starting' });
    let place = 0;
    return (step, doing) => {
      if (doing === undefined) place = ++standing.checksBegun;
      this.#tell({ case: id, step, ...(doing && { detail: `check ${place} of ${standing.checks}, ${doing}` }) });
    };
  }

  endJob(plan: CasePlan, visits: CaseEvidence[]): void {
    const standing = this.#standings.get(plan.id) as Standing;
    const printed = visits.flatMap(({ problems }) => problems).find((problem) => problem.printed)?.printed;
    const end = printed && { printed: redactor(plan)(printed).slice(-PRINTED_CHARACTERS) };
    const isLast = --standing.jobsLeft === 0;
    if (isLast) this.#done++;
    if (isLast || end) this.#tell({ case: plan.id, step: isLast ? null : 'webServer', ...end });
  }

  #tell(news: Omit<Progress, 'done' | 'total'>): void {
    this.#listener?.({ done: this.#done, total: this.#standings.size, ...news });
  }
}
