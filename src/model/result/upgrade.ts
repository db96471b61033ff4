import { z } from 'zod';
import { RENDERERS } from '../config/plan.ts';
import { findingSchema, verdictSchema } from './schemas.ts';

const sideSchema = z.object({
  case: z.string(),
  three: z.string(),
  renderer: z.enum(RENDERERS).optional(),
  verdict: verdictSchema,
  /** Of its pictures, relative to the report. */
  folder: z.string().optional(),
  /** Where the sides are two runs: what to call this one. */
  name: z.string().optional(),
});

/** What changed in one scene and topology from the first of `--three` and `--renderer` to another, or from one run to another. */
export const upgradeSchema = z.object({
  scene: z.string(),
  topology: z.string(),
  from: sideSchema,
  to: sideSchema,
  /** One for each picture that both captured. `file` is in both cases' folders, and `diff` in that of `to`. */
  pixels: z.array(z.object({ file: z.string(), diffRatio: z.number(), diff: z.string().optional() })),
  newFaults: z.array(findingSchema),
  /** Their `size` says what each `was`. */
  worseFaults: z.array(findingSchema).optional(),
  betterFaults: z.array(findingSchema).optional(),
  fixedFaults: z.array(findingSchema),
  /** Counts and bytes that differ, and times whose confidence intervals do not overlap. */
  numbers: z.array(z.object({ metric: z.string(), unit: z.string(), from: z.number(), to: z.number() })),
});
export type Upgrade = z.infer<typeof upgradeSchema>;

/** One budgeted number of one case over the runs, oldest first. A run that did not measure it alike has null. */
const trendSchema = z.object({
  case: z.string(),
  metric: z.string(),
  unit: z.string(),
  limit: z.number().nullable(),
  values: z.array(z.number().nullable()),
});
export type Trend = z.infer<typeof trendSchema>;

/** What `report --against` adds. */
export const againstSchema = z.object({
  /** When each run was captured, oldest first, and this one last. The changes are from the one before it. */
  runs: z.array(z.string()),
  changes: z.array(upgradeSchema),
  /** The ids of cases that only this run has, and only the earlier. */
  addedCases: z.array(z.string()),
  removedCases: z.array(z.string()),
  /** Empty with one earlier run. */
  trends: z.array(trendSchema),
});
export type Against = z.infer<typeof againstSchema>;
