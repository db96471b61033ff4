import { z } from 'zod';
import { provenanceSchema } from '../evidence/provenance.ts';
import { budgetResultSchema } from './budget-result.ts';
import { knownFaultSchema } from './known-fault.ts';
import { labelSchema, verdictSchema } from './schemas.ts';

const auditEntrySchema = z.object({
  /** A path in the config, such as `target.width`, or a metric id. */
  name: z.string(),
  /** The case that it belongs to. Absent: the config, its defaults or a built-in gate. */
  case: z.string().optional(),
  /** Null only where stored evidence holds an unlabelled number, which is a `problem`. */
  label: labelSchema.nullable(),
  value: z.number().nullable(),
  unit: z.string(),
  /** Authored and Gated: the reason. Derived: what it is. Measured: the probe. */
  source: z.string(),
  /** Why the value is null. */
  reason: z.string().optional(),
  formula: z.string().optional(),
  inputs: z.record(z.string(), z.number()).optional(),
  provenance: provenanceSchema.optional(),
  /** Gated: which way the value bounds its metric, and how a case fared against it. */
  bound: z.enum(['max', 'min', 'tolerance']).optional(),
  margin: z.number().nullable().optional(),
  verdict: verdictSchema.optional(),
  /** It was declared otherwise when the evidence was captured. */
  edited: z.boolean().optional(),
  /** Why this entry fails the audit. */
  problem: z.string().optional(),
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;

/** Every consequential number, and whether each is what its label says. It does not judge the shadows. */
export const auditSchema = z.object({
  verdict: z.enum(['pass', 'fail']),
  entries: z.array(auditEntrySchema),
});
export type Audit = z.infer<typeof auditSchema>;

const auditedNumberSchema = z.preprocess(
  (number) => (typeof number === 'number' ? { value: number } : number),
  auditEntrySchema.pick({ value: true, reason: true, formula: true, inputs: true }).extend({
    label: labelSchema.nullable().catch(null),
    unit: z.string().catch(''),
    source: z.string().catch(''),
  }),
);
export type AuditedNumber = z.infer<typeof auditedNumberSchema>;

const auditedProvenanceSchema = provenanceSchema
  .refine((provenance) => Object.values(provenance).every(Boolean))
  .nullable()
  .catch(null);
const auditedNumbersSchema = z.record(z.string(), auditedNumberSchema);

const auditedMapSchema = z.object({ name: z.string(), light: z.string().optional(), numbers: auditedNumbersSchema });

/** A case of a saved report. A missing label or provenance is what the audit looks for, so it is no read error. */
export const auditedCaseSchema = z.object({
  id: z.string(),
  provenance: auditedProvenanceSchema,
  numbers: auditedNumbersSchema,
  budgets: z.array(budgetResultSchema),
  knownFaults: z.array(knownFaultSchema).optional(),
  details: z.object({ trace: z.object({ maps: z.array(auditedMapSchema) }).optional() }).optional(),
});
export type AuditedCase = z.infer<typeof auditedCaseSchema>;

const auditedComparisonSchema = z.object({
  provenance: auditedProvenanceSchema,
  candidates: z.array(z.object({ case: z.string(), numbers: auditedNumbersSchema })),
});
export type AuditedComparison = z.infer<typeof auditedComparisonSchema>;

export const auditedReportSchema = z.object({
  cases: z.array(auditedCaseSchema),
  comparisons: z.array(auditedComparisonSchema).optional(),
});
