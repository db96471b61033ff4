import { z } from 'zod';
import { PICTURE_ROLES, type Picture } from '../evidence/image.ts';
import { type Change, SUBJECTS } from './change.ts';
import { FINDING_KINDS, type Finding, VERDICTS } from './finding.ts';
import type { Quantity } from './quantity.ts';

// The interfaces live apart from their schemas so that page code can use them without bundling zod.

export const labelSchema = z.enum(['Authored', 'Derived', 'Measured', 'Gated']);
export const verdictSchema = z.enum(VERDICTS);

/** A name that cannot leave its folder, whoever wrote the file that holds it. */
export const fileNameSchema = z.string().regex(/^[^./\\:\0][^/\\:\0]*$/, 'expected a plain file name');

const quantitySchema: z.ZodType<Quantity> = z.object({
  label: labelSchema,
  value: z.number().nullable(),
  unit: z.string(),
  source: z.string(),
  reason: z.string().optional(),
  formula: z.string().optional(),
  inputs: z.record(z.string(), z.number()).optional(),
  samples: z.number().optional(),
  interval: z.tuple([z.number().nullable(), z.number().nullable()]).optional(),
});

export const quantitiesSchema = z.record(z.string(), quantitySchema);

const settingSchema = z.union([z.number(), z.boolean(), z.string(), z.null()]);

export const changeSchema: z.ZodType<Change> = z.object({
  target: z.string(),
  subject: z.enum(SUBJECTS),
  path: z.array(z.number()).optional(),
  property: z.string(),
  descendants: z.literal(true).optional(),
  cascades: z.literal(true).optional(),
  from: settingSchema,
  to: settingSchema,
  why: z.string(),
});

export const findingSchema: z.ZodType<Finding> = z.object({
  rule: z.string(),
  kind: z.enum(FINDING_KINDS),
  verdict: verdictSchema,
  message: z.string(),
  hint: z.string(),
  fix: z.array(changeSchema).optional(),
  light: z.string().optional(),
  object: z.string().optional(),
  origin: z.string().optional(),
  others: z.array(z.string()).optional(),
  budget: z.string().optional(),
  receiver: z.string().optional(),
  view: z.string().optional(),
  frame: z.number().optional(),
  seconds: z.number().optional(),
  size: z.object({ value: z.number(), unit: z.string(), was: z.number().optional() }).optional(),
  excuse: z.enum(['known', 'waived']).optional(),
  picture: z.string().optional(),
});

export const pictureSchema: z.ZodType<Picture> = z.object({
  file: z.string(),
  role: z.enum(PICTURE_ROLES),
  group: z.string(),
  caption: z.string(),
  legend: z.array(z.object({ colour: z.string(), meaning: z.string() })).optional(),
});
