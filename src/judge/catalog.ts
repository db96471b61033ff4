import type { Check, MetricInfo, RuleInfo } from '../checks/check.ts';
import type { Budget } from '../model/config/gates.ts';
import type { CheckId } from '../model/config/plan.ts';

/** What a set of checks can report, by id. */
export interface Catalog {
  checks: Check[];
  metrics: Map<string, MetricInfo & { check: CheckId }>;
  rules: Map<string, RuleInfo & { check: CheckId }>;
  builtInBudgets: Budget[];
}

export const BOUNDS = ['max', 'min'] as const;

export function catalogOf(checks: Check[]): Catalog {
  const collect = <Info>(pick: (check: Check) => Record<string, Info>): Map<string, Info & { check: CheckId }> =>
    new Map(
      checks.flatMap((check) => Object.entries(pick(check)).map(([id, info]) => [id, { ...info, check: check.id }])),
    );
  const metrics = collect((check) => check.metrics);
  const builtInBudgets = [...metrics].flatMap(([metric, { unit, gate }]) =>
    BOUNDS.flatMap((bound): Budget[] => {
      const limit = gate?.[bound];
      return gate && limit !== undefined
        ? [{ label: 'Gated', metric, unit, bound, limit, why: gate.why, builtIn: true }]
        : [];
    }),
  );
  return { checks, metrics, rules: collect((check) => check.rules), builtInBudgets };
}
