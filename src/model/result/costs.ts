import { z } from 'zod';
import { quantitiesSchema } from './schemas.ts';

/** Of `draws`, `triangles`, `bytes`, `cpu`, `gpu` and `visibleShadow`, those that were measured. */
const costRowSchema = z.object({ name: z.string(), numbers: quantitiesSchema });
export type CostRow = z.infer<typeof costRowSchema>;

/** A change that costs little or nothing of the picture. */
const winSchema = z.object({
  message: z.string(),
  /** In the mean frame, by the names of a row's numbers. */
  saves: z.object({ draws: z.number(), triangles: z.number(), bytes: z.number() }),
});
export type Win = z.infer<typeof winSchema>;

/** Where the cost of a case's shadows goes, the most costly first. */
export const costsSchema = z.object({
  lights: z.array(costRowSchema),
  casters: z.array(costRowSchema),
  groups: z.array(costRowSchema),
  wins: z.array(winSchema),
});
export type Costs = z.infer<typeof costsSchema>;
