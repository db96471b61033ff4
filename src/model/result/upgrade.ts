import { z } from 'zod';
import { RENDERERS } from '../config/plan.ts';
import { findingSchema, verdictSchema } from './schemas.ts';

const sideSchema = z.object({
  case: z.string(),
  three: z.string(),
  renderer: z.enum(RENDERERS).optional(),
  verdict: verdictSchema,
});

/** What changed in one scene and topology from the first of `--three` and `--renderer` to another. */
export const upgradeSchema = z.object({
  scene: z.string(),
  topology: z.string(),
  from: sideSchema,
  to: sideSchema,
  /** One for each picture that both captured. `file` is in both cases' folders, and `diff` in that of `to`. */
  pixels: z.array(z.object({ file: z.string(), diffRatio: z.number(), diff: z.string().optional() })),
  newFaults: z.array(findingSchema),
  fixedFaults: z.array(findingSchema),
  /** Counts and bytes that differ, and times whose confidence intervals do not overlap. */
  numbers: z.array(z.object({ metric: z.string(), unit: z.string(), from: z.number(), to: z.number() })),
});
export type Upgrade = z.infer<typeof upgradeSchema>;
