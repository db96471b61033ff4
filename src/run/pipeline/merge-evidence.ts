import { poolTraceParts } from '../../checks/trace/pool.ts';
import { distinct } from '../../judge/distinct.ts';
import type { CasePlan } from '../../model/config/plan.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';

/** The evidence of one case from several visits to it. Traces of several rounds are pooled. */
export function mergeEvidence(plan: CasePlan, visits: CaseEvidence[]): CaseEvidence {
  const traces = visits.flatMap(({ parts }) => parts.trace ?? []);
  const pooled = traces.length > 1 ? { trace: poolTraceParts(traces) } : {};
  return {
    plan,
    environment: visits.find(({ environment }) => environment)?.environment ?? null,
    notes: distinct(visits.flatMap(({ notes }) => notes)),
    setup: Object.assign({}, ...visits.map(({ setup }) => setup)),
    problems: distinct(visits.flatMap(({ problems }) => problems)),
    parts: Object.assign({}, ...visits.map(({ parts }) => parts), pooled),
  };
}
