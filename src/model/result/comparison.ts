import { z } from 'zod';
import { TOPOLOGY_KINDS } from '../config/plan.ts';
import { provenanceSchema } from '../evidence/provenance.ts';
import { quantitiesSchema, verdictSchema } from './schemas.ts';

const BOTTLENECKS = ['update', 'receiver', 'binding', 'memory', 'traversal', 'unknown'] as const;

const candidateSchema = z.object({
  case: z.string(),
  topology: z.string(),
  kind: z.enum(TOPOLOGY_KINDS),
  verdict: verdictSchema,
  /** By the metric ids of `COMPARISON_METRICS`, and the `costMetric`. A metric that was not measured is absent. */
  numbers: quantitiesSchema,
  bottleneck: z.object({ kind: z.enum(BOTTLENECKS), evidence: z.string(), remedy: z.string() }),
  /** Why it was chosen, or why not. */
  reason: z.string(),
});
export type Candidate = z.infer<typeof candidateSchema>;

/** One scene under several topologies, and the decision. */
export const comparisonSchema = z.object({
  scene: z.string(),
  /** The scene's URL, or its file relative to the config. */
  source: z.string().optional(),
  provenance: provenanceSchema.nullable(),
  candidates: z.array(candidateSchema),
  /** The metric that ranked the candidates: the cost axis of a plot. */
  costMetric: z.string(),
  /** The name of the topology to use; null when none passes. */
  recommended: z.string().nullable(),
  reason: z.string(),
  /** Lines to paste into the config. */
  config: z.string().nullable(),
  /** Lines to paste into the app. */
  code: z.string().optional(),
});
export type Comparison = z.infer<typeof comparisonSchema>;
