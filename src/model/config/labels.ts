import { z } from 'zod';
import { oneOf, strict } from './strict.ts';

/** Stand-ins for messages that need the value and the syntax of the file, which only `issues.ts` knows. */
export const UNLABELLED_NUMBER = 'unlabelled number';
export const UNLABELLED_BUDGET = 'unlabelled budget';

const amount = z
  .union([z.number(), z.string()], 'must be a number, or a number with a unit such as "48 MiB".')
  .describe('A number, or a number with a unit: "48 MiB", "4 ms", "0.5%".');
const why = z.string().optional().describe('The reason, shown in reports and the audit.');

const authoredSchema = strict({ label: z.literal('Authored'), value: amount, why });

const derivedSchema = strict({
  label: z.literal('Derived'),
  formula: z.string().describe('Arithmetic over named quantities, such as "0.5 * frameAllowance".'),
  value: amount.optional().describe('What you expect the formula to give. It is checked.'),
  why,
});

const NO_PROVENANCE = 'is missing: a Measured number names its device, resolution, dpr, scene and trace.';
const provenanceText = z.string(NO_PROVENANCE).min(1, NO_PROVENANCE);

const measuredNumberSchema = strict({
  label: z.literal('Measured'),
  value: amount,
  device: provenanceText,
  resolution: provenanceText,
  dpr: z.number(NO_PROVENANCE),
  scene: provenanceText,
  trace: provenanceText,
  why,
});

export const labelledSchema = z
  .discriminatedUnion('label', [authoredSchema, derivedSchema, measuredNumberSchema], { error: UNLABELLED_NUMBER })
  .meta({ id: 'Labelled' });

/** For a number that its place already labels, such as the limit of a Gated budget. */
export const amountOrLabelledSchema = z.union([amount, labelledSchema], 'must be a number or a labelled number.');

const names = z.array(z.string()).min(1, 'is empty, so nothing would match it. Name some, or leave it out.').optional();
export const narrowingShape = { scenes: names, topologies: names };

const budgetShape = {
  metric: z.string().describe('A metric id of `shadowcheck list metrics`.'),
  why,
  ...narrowingShape,
  adapter: oneOf(['software', 'hardware']).optional(),
};

const gatedSchema = strict({
  label: z.literal('Gated'),
  max: amountOrLabelledSchema.optional(),
  min: amountOrLabelledSchema.optional(),
  ...budgetShape,
});

const measuredBudgetSchema = strict({
  label: z.literal('Measured'),
  tolerance: amount,
  worse: oneOf(['higher', 'lower', 'either']).optional().describe('Which change from the approved value fails.'),
  ...budgetShape,
});

export const budgetSchema = z.discriminatedUnion('label', [gatedSchema, measuredBudgetSchema], {
  error: UNLABELLED_BUDGET,
});

/** Intent: a value that somebody chose. */
export type Authored = z.infer<typeof authoredSchema>;
/** A value computed from named quantities. */
export type Derived = z.infer<typeof derivedSchema>;
/** A value captured on a named device. */
export type MeasuredNumber = z.infer<typeof measuredNumberSchema>;
export type Labelled = z.infer<typeof labelledSchema>;
/** A hard limit on a metric. */
export type Gated = z.infer<typeof gatedSchema>;
/** A limit on how far a metric may move from its approved measurement. */
export type Measured = z.infer<typeof measuredBudgetSchema>;
