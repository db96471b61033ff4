import type { CasePlan } from '../../model/config/plan.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import type { Finding } from '../../model/result/finding.ts';
import { redactor } from '../../store/privacy/redact.ts';
import type { Progress, RunOptions } from '../options.ts';
import type { Visit } from './schedule.ts';

const PRINTED_CHARACTERS = 800;

/** Of one case. */
interface Standing {
  isDone: boolean;
  checks: number;
  checksBegun: number;
}

/** Tells a listener how far a run has come, however its cases' checks are spread over browsers. */
export class RunProgress {
  readonly #standings = new Map<string, Standing>();
  readonly #listener: RunOptions['onProgress'];
  #captures = 0;

  constructor(listener: RunOptions['onProgress']) {
    this.#listener = listener;
  }

  /** Captures that overlap count as one. Returns what ends this one. */
  begin(cases: { plan: CasePlan; visits: Pick<Visit, 'checks'>[] }[]): () => void {
    if (this.#captures++ === 0) this.#standings.clear();
    for (const { plan, visits } of cases) {
      const checks = visits.flatMap((visit) => visit.checks).length;
      this.#standings.set(plan.id, { isDone: false, checks, checksBegun: 0 });
    }
    return () => void this.#captures--;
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

  found({ id }: CasePlan, finding: Finding): void {
    this.#tell({ case: id, step: finding.rule.split('/')[0], finding });
  }

  endCase(plan: CasePlan, visits: CaseEvidence[], isPartial = false): void {
    const standing = this.#standings.get(plan.id) as Standing;
    const printed = visits.flatMap(({ problems }) => problems).find((problem) => problem.printed)?.printed;
    const end = printed && { printed: redactor(plan)(printed).slice(-PRINTED_CHARACTERS) };
    standing.isDone = !isPartial;
    if (standing.isDone || end) this.#tell({ case: plan.id, step: null, ...end });
  }

  #tell(news: Omit<Progress, 'done' | 'total'>): void {
    const done = [...this.#standings.values()].filter(({ isDone }) => isDone).length;
    this.#listener?.({ done, total: this.#standings.size, ...news });
  }
}
