import { z } from 'zod';
import { verdictSchema } from './schemas.ts';

/** How one case fared against one budget. */
export const budgetResultSchema = z.object({
  label: z.enum(['Gated', 'Measured']),
  metric: z.string(),
  unit: z.string(),
  bound: z.enum(['max', 'min']),
  /** In `unit`. Measured: the approved value plus its tolerance, or null while nothing is approved. */
  limit: z.number().nullable(),
  value: z.number().nullable(),
  /** The room left before the limit, in `unit`: negative when the budget is violated. */
  margin: z.number().nullable(),
  why: z.string(),
  verdict: verdictSchema,
  /** Why it is skipped or inconclusive, or what else a reader should know. */
  reason: z.string().optional(),
  builtIn: z.boolean(),
  /** A Derived limit. */
  formula: z.string().optional(),
  inputs: z.record(z.string(), z.number()).optional(),
  /** A Measured budget: the approved value, and the tolerance as a person would write it. */
  approved: z.number().optional(),
  tolerance: z.string().optional(),
  /** It was declared otherwise when the evidence was captured. */
  edited: z.boolean().optional(),
});
export type BudgetResult = z.infer<typeof budgetResultSchema>;
