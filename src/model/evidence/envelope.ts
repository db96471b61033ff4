import { z } from 'zod';
import { type CasePlan, CHECK_IDS, FILTERS, RENDERERS, TOPOLOGY_KINDS } from '../config/plan.ts';
import { quantitiesSchema } from '../result/schemas.ts';
import { type CaseEvidence, type Environment, PROBLEM_KINDS } from './case.ts';

export const adapterTypeSchema = z.enum(['software', 'hardware']);
export const rendererSchema = z.enum(RENDERERS);
export const checkIdSchema = z.enum(CHECK_IDS);

const triple = z.tuple([z.number(), z.number(), z.number()]);
const poseSchema = z.strictObject({ position: triple, target: triple });
export const viewSchema = z.union([
  poseSchema.extend({ fov: z.number().gt(0).lt(180).optional() }),
  z.strictObject({ camera: z.string() }),
]);

export const environmentSchema = z.looseObject({
  three: z.string(),
  renderer: rendererSchema.optional(),
  browser: z.string(),
  cpu: z.string().optional(),
  adapter: z.looseObject({
    type: adapterTypeSchema,
    vendor: z.string(),
    architecture: z.string(),
    description: z.string(),
    features: z.array(z.string()),
    limits: z.record(z.string(), z.number()),
    unmetLimits: z.record(z.string(), z.number()).optional(),
  }),
  width: z.number(),
  height: z.number(),
  dpr: z.number(),
}) as z.ZodType<Environment>;

/**
 * What is stored of a plan, and so all that judging sees of it. The output folder is uploaded, so a field that only
 * capture reads, such as a command, a step or a login, is not listed.
 */
export const casePlanSchema: z.ZodType<CasePlan> = z.object({
  id: z.string(),
  scene: z.string(),
  topology: z.string(),
  source: z.union([
    z.object({ kind: z.enum(['module', 'gltf']), path: z.string() }),
    z.object({
      kind: z.literal('url'),
      url: z.string().refine((url) => URL.canParse(url), 'expected a URL'),
      scene: z.string().optional(),
      camera: z.string().optional(),
    }),
  ]),
  topologyPlan: z
    .object({
      filter: z.enum(FILTERS),
      light: z.string(),
      reversedDepth: z.boolean(),
      mapSize: z.number(),
      cascades: z.number(),
      tiles: z.number(),
      levels: z.number(),
      distance: z.number(),
      radius: z.number(),
      bias: z.number(),
      normalBias: z.number(),
    })
    .partial()
    .extend({ kind: z.enum(TOPOLOGY_KINDS) }),
  target: z.object({ width: z.number(), height: z.number(), dpr: z.number(), refreshHz: z.number() }),
  views: z.record(z.string(), viewSchema),
  path: z.array(poseSchema).optional(),
  checks: z.array(checkIdSchema),
  frames: z.number(),
  warmupFrames: z.number(),
  sustainSeconds: z.number().optional(),
  seed: z.number(),
  adapter: adapterTypeSchema,
  renderer: rendererSchema.optional(),
  timeoutSeconds: z.number(),
});

export const caseEvidenceSchema: z.ZodType<CaseEvidence> = z.looseObject({
  plan: casePlanSchema,
  environment: environmentSchema.nullable(),
  notes: z.array(z.string()),
  setup: quantitiesSchema,
  problems: z.array(
    z.object({
      kind: z.enum(PROBLEM_KINDS),
      check: checkIdSchema.optional(),
      message: z.string(),
      hint: z.string().optional(),
    }),
  ),
  skipped: z.partialRecord(checkIdSchema, z.string()).optional(),
  parts: z.partialRecord(checkIdSchema, z.unknown()),
  origins: z.array(z.object({ name: z.string(), origin: z.string() })).optional(),
  incomplete: z.array(checkIdSchema).optional(),
});
