import { z } from 'zod';
import { fileNameSchema } from '../result/schemas.ts';
import { ownerSchema } from './owner.ts';
import { provenanceSchema } from './provenance.ts';

const originShape = {
  provenance: provenanceSchema,
  three: z.string(),
  browser: z.string(),
  cpu: z.string().optional(),
};

const measurementSchema = z.object({ ...originShape, values: z.record(z.string(), z.number()) });

/** The numbers that one check gave in an approved run, in their metrics' units. */
export type Measurement = z.infer<typeof measurementSchema>;

/** `baseline.json`: what is approved for one case on one device. */
export const baselineRecordSchema = z.object({
  scene: z.string(),
  topology: z.string(),
  revision: z.string().optional(),
  /** Version 0.1 named none. */
  owner: ownerSchema.optional(),
  pictures: z.object({ ...originShape, files: z.array(fileNameSchema) }).optional(),
  /** By check id, so that approving a run of one check keeps the measurements of the others. */
  measurements: z.record(z.string(), measurementSchema),
});
export type BaselineRecord = z.infer<typeof baselineRecordSchema>;
