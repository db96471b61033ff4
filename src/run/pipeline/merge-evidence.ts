import { isNews, withSkipped } from '../../capture/capture-case.ts';
import { poolTraceParts } from '../../checks/trace/pool.ts';
import { distinct } from '../../judge/distinct.ts';
import { type CasePlan, CHECK_IDS } from '../../model/config/plan.ts';
import type { CaseEvidence, Problem } from '../../model/evidence/case.ts';

/** In the order of the checks, whichever ran first. What ended the case comes last. */
function asOfOneVisit(problems: Problem[]): Problem[] {
  const placeOf = ({ check }: Problem): number => (check ? CHECK_IDS.indexOf(check) : CHECK_IDS.length);
  const kept: Problem[] = [];
  for (const problem of distinct(problems).sort((a, b) => placeOf(a) - placeOf(b)))
    if (problem.kind !== 'validation' || isNews(problem, kept)) kept.push(problem);
  return kept;
}

/** The evidence of one case from several visits to it. Traces of several rounds are pooled. */
export function mergeEvidence(plan: CasePlan, visits: CaseEvidence[]): CaseEvidence {
  const traces = visits.flatMap(({ parts }) => parts.trace ?? []);
  const pooled = traces.length > 1 ? { trace: poolTraceParts(traces) } : {};
  const incomplete = visits.flatMap((visit) => visit.incomplete ?? []);
  return {
    plan,
    environment: visits.find(({ environment }) => environment)?.environment ?? null,
    notes: distinct(visits.flatMap(({ notes }) => notes)),
    setup: Object.assign({}, ...visits.map(({ setup }) => setup)),
    problems: asOfOneVisit(visits.flatMap(({ problems }) => problems)),
    skipped: visits.map(({ skipped }) => skipped).reduce(withSkipped, undefined),
    origins: distinct(visits.flatMap(({ origins }) => origins ?? [])),
    incomplete: incomplete.length > 0 ? incomplete : undefined,
    parts: Object.assign({}, ...visits.map(({ parts }) => parts), pooled),
  };
}
