import { recomputeFault } from '../../model/config/formula.ts';
import type { Budget, Gates } from '../../model/config/gates.ts';
import type { Audit, AuditEntry, AuditedCase, AuditedComparison, AuditedNumber } from '../../model/result/audit.ts';
import type { BudgetResult } from '../../model/result/budget-result.ts';
import { mapNumbers } from '../../model/result/details/trace.ts';
import type { Quantities } from '../../model/result/quantity.ts';
import { THRESHOLD_NUMBERS } from '../../model/thresholds.ts';
import { isWithin } from '../budget.ts';
import type { Catalog } from '../catalog.ts';
import { isEdited, narrowing } from '../edits.ts';

export interface AuditInput {
  /** The config's numbers and defaults. */
  numbers: Quantities;
  gates: Gates;
  /** Null where nothing has been captured. */
  capturedGates: Gates | null;
  cases: AuditedCase[];
  comparisons?: AuditedComparison[];
  /** Numbers that the config has gained or changed since the capture. */
  changed?: Quantities;
}

function problemOf(
  { label, value, source, reason, formula, inputs }: AuditedNumber,
  hasProvenance: boolean,
): string | undefined {
  if (label === null) return 'It has no label.';
  if (value === null) return reason ? undefined : 'It is unavailable, but does not say why.';
  if ((label === 'Authored' || label === 'Gated') && !source) return `It is ${label}, but has no reason.`;
  if (label === 'Measured' && !(hasProvenance && source)) {
    return 'It is Measured, but lacks its probe, device, resolution, DPR, scene or trace.';
  }
  if (label !== 'Derived') return undefined;
  return formula ? (recomputeFault(value, formula, inputs ?? {}) ?? undefined) : 'It is Derived, but has no formula.';
}

function numberEntry(name: string, number: AuditedNumber, owner?: Pick<AuditedCase, 'id' | 'provenance'>): AuditEntry {
  const { label, value, unit, source, reason, formula, inputs } = number;
  const provenance = (label === 'Measured' && owner?.provenance) || undefined;
  // The config's schema has already made a Measured number there state its provenance, which is its source.
  const problem = problemOf(number, !owner || provenance !== undefined);
  return { name, case: owner?.id, label, value, unit, source, reason, formula, inputs, provenance, problem };
}

function gateSource(budget: Budget, { budgets }: Gates): string {
  if (!budget.builtIn) return narrowing(budget) ? `only${narrowing(budget)}: ${budget.why}` : budget.why;
  const isReplaced = budgets.some(
    ({ label, metric, bound }) => label === 'Gated' && metric === budget.metric && bound === budget.bound,
  );
  return `built in${isReplaced ? ", and replaced where the config's applies" : ''}: ${budget.why}`;
}

function gateEntry(budget: Budget, gates: Gates, captured: Gates | null): AuditEntry {
  const source = gateSource(budget, gates);
  const common = {
    name: budget.metric,
    label: budget.label,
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

function marginProblem({ limit, value, bound, margin, verdict }: BudgetResult): string | undefined {
  if (limit === null || value === null || margin === null)
    return verdict === 'pass' ? 'It passes with no value, limit or margin.' : undefined;
  const fault = recomputeFault(margin, bound === 'max' ? 'limit - value' : 'value - limit', { limit, value });
  if (fault) return `Its margin is wrong. ${fault}`;
  return verdict === 'pass' && !isWithin(bound, limit, value) ? 'It passes, though its limit is exceeded.' : undefined;
}

function caseEntries(judged: AuditedCase, comparisons: AuditedComparison[]): AuditEntry[] {
  const gates = judged.budgets.map((budget): AuditEntry => {
    const { metric: name, label, limit: value, unit, why: source, bound, margin, verdict, reason, edited } = budget;
    const outcome = { bound, margin, verdict, reason, edited, problem: marginProblem(budget) };
    return { name, case: judged.id, label, value, unit, source, ...outcome };
  });
  const own = [...Object.entries(judged.numbers), ...mapNumbers(judged.details?.trace?.maps)].map(([name, number]) =>
    numberEntry(name, number, judged),
  );
  // A comparison repeats its cases' numbers, and adds the cost that ranks them.
  const compared = comparisons.flatMap(({ provenance, candidates }) =>
    Object.entries(candidates.find((candidate) => candidate.case === judged.id)?.numbers ?? {})
      .map(([name, number]) => numberEntry(name, number, { id: judged.id, provenance }))
      .filter(({ name, problem }) => problem || !(name in judged.numbers)),
  );
  return [...gates, ...own, ...compared];
}

/** They bound a run as a gate does, so they stand beside the gates and not among their case's numbers. */
const knownFaultEntries = ({ id, knownFaults = [] }: AuditedCase): AuditEntry[] =>
  knownFaults.map(({ rule, light, object, size, unit }) => ({
    name: `known fault ${[rule, object, light].filter(Boolean).join(', ')}`,
    label: 'Measured',
    value: size,
    unit,
    source: `its size in ${id} when \`approve --known-faults\` recorded it`,
  }));

/** Every consequential number, and whether each is what its label says. */
export function auditOf(input: AuditInput, catalog: Catalog): Audit {
  const { numbers, changed = {}, gates, capturedGates, cases, comparisons = [] } = input;
  const entriesOf = (some: Quantities): AuditEntry[] =>
    Object.entries(some).map(([name, number]) => numberEntry(name, number));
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
    ...entriesOf(numbers),
    ...entriesOf(changed).map((entry) => ({ ...entry, edited: true })),
    ...[...gates.budgets, ...catalog.builtInBudgets].map((budget) => gateEntry(budget, gates, capturedGates)),
    ...limits,
    ...cases.flatMap(knownFaultEntries),
    ...entriesOf(THRESHOLD_NUMBERS),
    ...cases.flatMap((judged) => caseEntries(judged, comparisons)),
  ];
  return { verdict: entries.some(({ problem }) => problem) ? 'fail' : 'pass', entries };
}
