import { z } from 'zod';
import { changeSchema, fileNameSchema, findingSchema, quantitiesSchema, verdictSchema } from './schemas.ts';

/** Settings or a topology that were tried beside the written ones, and cost less or look better. */
const choiceSchema = z.object({
  name: z.string(),
  verdict: verdictSchema,
  numbers: quantitiesSchema,
  code: z.string().optional(),
  /** In the proof's folder. */
  picture: fileNameSchema.optional(),
});
export type Choice = z.infer<typeof choiceSchema>;

/** What `tune` found for one scene. The first release stored its choices, which were all topologies, under that name. */
export const tuningSchema = z
  .object({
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
    choices: z.array(choiceSchema).default([]),
    topologies: z.array(choiceSchema.omit({ name: true }).extend({ topology: z.string() })).default([]),
    /** How many settings were rendered. */
    trials: z.number(),
  })
  .transform(({ topologies, choices, ...tuning }) => ({
    ...tuning,
    choices: [...choices, ...topologies.map(({ topology, ...rest }): Choice => ({ name: topology, ...rest }))],
  }));
export type Tuning = z.infer<typeof tuningSchema>;
