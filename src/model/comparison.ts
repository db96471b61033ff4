import { z } from 'zod';
import { TOPOLOGY_KINDS } from './plan.ts';
import { provenanceSchema } from './provenance.ts';
import { quantitiesSchema, verdictSchema } from './result-schemas.ts';

/** The columns of a comparison, in order. */
export const COMPARISON_COLUMNS = [
  { metric: 'truth.errorRatio', title: 'Truth error', side: 'quality' },
  { metric: 'shimmer.ratio', title: 'Shimmer', side: 'quality' },
  { metric: 'shadow.draws.mean', title: 'Draws', side: 'cost' },
  { metric: 'shadow.draws.max', title: 'Worst draws', side: 'cost' },
  { metric: 'frame.cpu.p50', title: 'CPU', side: 'cost' },
  { metric: 'frame.gpu.p50', title: 'GPU', side: 'cost' },
  { metric: 'frame.cpu.max', title: 'Worst CPU', side: 'cost' },
  { metric: 'shadow.bytes', title: 'Bytes', side: 'cost' },
  { metric: 'bind.sampledTextures', title: 'Textures', side: 'cost' },
] as const;

export const BOTTLENECKS = ['update', 'receiver', 'binding', 'memory', 'traversal', 'unknown'] as const;

const candidateSchema = z.object({
  case: z.string(),
  topology: z.string(),
  kind: z.enum(TOPOLOGY_KINDS),
  verdict: verdictSchema,
  /** By the metric ids of `COMPARISON_COLUMNS`. A metric that was not measured is absent. */
  numbers: quantitiesSchema,
  bottleneck: z.object({ kind: z.enum(BOTTLENECKS), evidence: z.string(), remedy: z.string() }),
  /** Why it was chosen, or why not. */
  reason: z.string(),
});
export type Candidate = z.infer<typeof candidateSchema>;

/** One scene under several topologies, and the decision. */
export const comparisonSchema = z.object({
  scene: z.string(),
  provenance: provenanceSchema.nullable(),
  candidates: z.array(candidateSchema),
  /** The metric that ranked the candidates: the cost axis of a plot. */
  costMetric: z.string(),
  /** The name of the topology to use; null when none passes. */
  recommended: z.string().nullable(),
  reason: z.string(),
  /** Lines to paste into the config. */
  config: z.string().nullable(),
});
export type Comparison = z.infer<typeof comparisonSchema>;
