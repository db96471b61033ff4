import { z } from 'zod';
import { adapterTypeSchema } from '../evidence/envelope.ts';

const narrowingShape = { scenes: z.array(z.string()).optional(), topologies: z.array(z.string()).optional() };

const commonShape = {
  metric: z.string(),
  unit: z.string(),
  bound: z.enum(['max', 'min']),
  why: z.string(),
  builtIn: z.boolean(),
  ...narrowingShape,
  adapter: adapterTypeSchema.optional(),
};

const budgetSchema = z.discriminatedUnion('label', [
  z.object({
    label: z.literal('Gated'),
    ...commonShape,
    limit: z.number(),
    formula: z.string().optional(),
    inputs: z.record(z.string(), z.number()).optional(),
  }),
  z.object({
    label: z.literal('Measured'),
    ...commonShape,
    /** A share of the approved value if `relative`, else an amount in `unit`. */
    tolerance: z.number(),
    relative: z.boolean(),
  }),
]);

/** One bound on one metric, with its units and formulas resolved. */
export type Budget = z.infer<typeof budgetSchema>;

const waiverSchema = z.object({
  rule: z.string(),
  objects: z.array(z.string()).optional(),
  why: z.string(),
  ...narrowingShape,
});
/** The `why` of a budget that gives none. */
export const NO_REASON = 'no reason given';

export type Waiver = z.infer<typeof waiverSchema>;

/** All that a config says about verdicts. It is saved with the evidence, so that a later edit can be seen. */
export const gatesSchema = z.object({
  budgets: z.array(budgetSchema),
  waivers: z.array(waiverSchema),
  profile: z.object({ name: z.string(), limits: z.record(z.string(), z.number()) }).nullable(),
});
export type Gates = z.infer<typeof gatesSchema>;

export const NO_GATES: Gates = { budgets: [], waivers: [], profile: null };

/** Why a budget or waiver is narrowed away from a case, or null if it reaches it. */
export function narrowedAway(
  { scenes, topologies, adapter }: Pick<Budget, 'scenes' | 'topologies' | 'adapter'>,
  to: { scene: string; topology: string; adapter: string },
): string | null {
  if (scenes && !scenes.includes(to.scene)) return `It applies only to the scenes ${scenes.join(', ')}.`;
  if (topologies && !topologies.includes(to.topology))
    return `It applies only to the topologies ${topologies.join(', ')}.`;
  return adapter && adapter !== to.adapter ? `It applies only on a ${adapter} adapter.` : null;
}
