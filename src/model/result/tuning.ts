import { z } from 'zod';
import { changeSchema, findingSchema, quantitiesSchema, verdictSchema } from './schemas.ts';

/** What is compared before and after, by metric. */
export const TUNING_METRICS = { 'truth.errorRatio': 'Error', 'shadow.bytes': 'Bytes', 'shadow.draws.mean': 'Draws' };

/** What `tune` found for one scene. */
export const tuningSchema = z.object({
  scene: z.string(),
  /** The id of the scene's case, as it ships. */
  case: z.string(),
  verdict: verdictSchema,
  summary: z.string(),
  /** The module, relative to the report. */
  module: z.string(),
  /** Nothing was proven, so the module is as it was. */
  isUnwritten: z.boolean().optional(),
  changes: z.array(changeSchema),
  /** The changes as lines to paste. */
  code: z.string(),
  before: quantitiesSchema,
  after: quantitiesSchema,
  /** The faults that are left. */
  remaining: z.array(findingSchema),
  /** Tried where no setting of one map is enough. */
  topologies: z.array(
    z.object({ topology: z.string(), verdict: verdictSchema, numbers: quantitiesSchema, code: z.string().optional() }),
  ),
  /** How many times the scene was rendered. */
  trials: z.number(),
});
export type Tuning = z.infer<typeof tuningSchema>;
