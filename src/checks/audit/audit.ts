import type { Audit, AuditEntry, AuditedCase, AuditedNumber } from '../../model/audit.ts';
import { recomputeFault } from '../../model/formula.ts';
import type { Budget, Gates } from '../../model/gates.ts';
import type { Quantities } from '../../model/quantity.ts';
import { DECISION_NUMBERS } from '../compare/cost.ts';
import type { Catalog } from '../judge/catalog.ts';
import { isEdited } from '../judge/edits.ts';

export interface AuditInput {
  /** The config's numbers and defaults. */
  numbers: Quantities;
  gates: Gates;
  /** Null where nothing has been captured. */
  capturedGates: Gates | null;
  cases: AuditedCase[];
  /** Whether the run chose a topology, which has numbers of its own. */
  compared: boolean;
}

function problemOf(
  { label, value, source, formula, inputs }: AuditedNumber,
  hasProvenance: boolean,
): string | undefined {
  if (label === null) return 'It has no label.';
  if (value === null) return undefined;
  if (label === 'Measured' && !(hasProvenance && source)) {
    return 'It is Measured, but lacks its probe, device, resolution, DPR, scene or trace.';
  }
  if (label !== 'Derived') return undefined;
  return formula ? (recomputeFault(value, formula, inputs ?? {}) ?? undefined) : 'It is Derived, but has no formula.';
}

function numberEntry(name: string, number: AuditedNumber, owner?: AuditedCase): AuditEntry {
  const { label, value, unit, source, reason, formula, inputs } = number;
  const provenance = (label === 'Measured' && owner?.provenance) || undefined;
  // The config's schema has already made a Measured number there state its provenance, which is its source.
  const problem = problemOf(number, !owner || provenance !== undefined);
  return { name, case: owner?.id, label, value, unit, source, reason, formula, inputs, provenance, problem };
}

function gateEntry(budget: Budget, captured: Gates | null): AuditEntry {
  const source = budget.builtIn ? `built in: ${budget.why}` : budget.why;
  const common = {
    name: budget.metric,
    label: 'Gated' as const,
    source,
    edited: (captured && isEdited(budget, captured)) || undefined,
  };
  return budget.label === 'Gated'
    ? {
        ...common,
        bound: budget.bound,
        value: budget.limit,
        unit: budget.unit,
        formula: budget.formula,
        inputs: budget.inputs,
      }
    : { ...common, bound: 'tolerance', value: budget.tolerance, unit: budget.relative ? 'ratio' : budget.unit };
}

function caseEntries(judged: AuditedCase): AuditEntry[] {
  const gates = judged.budgets.map(
    ({ metric, limit, unit, why, bound, margin, verdict, reason, edited }): AuditEntry => ({
      name: metric,
      case: judged.id,
      label: 'Gated',
      value: limit,
      unit,
      source: why,
      bound,
      margin,
      verdict,
      reason,
      edited,
    }),
  );
  return [...gates, ...Object.entries(judged.numbers).map(([name, number]) => numberEntry(name, number, judged))];
}

/** Every consequential number, and whether each is what its label says. */
export function auditOf({ numbers, gates, capturedGates, cases, compared }: AuditInput, catalog: Catalog): Audit {
  const declared = Object.entries({ ...numbers, ...(compared ? DECISION_NUMBERS : {}) });
  const limits = Object.entries(gates.profile?.limits ?? {}).map(
    ([name, value]): AuditEntry => ({
      name,
      label: 'Gated',
      bound: 'max',
      value,
      unit: 'count',
      source: `the limit profile ${gates.profile?.name}`,
    }),
  );
  const entries = [
    ...declared.map(([name, number]) => numberEntry(name, number)),
    ...[...gates.budgets, ...catalog.builtInBudgets].map((budget) => gateEntry(budget, capturedGates)),
    ...limits,
    ...cases.flatMap(caseEntries),
  ];
  return { verdict: entries.some(({ problem }) => problem) ? 'fail' : 'pass', entries };
}
