import { z } from 'zod';
import { gatesSchema } from '../config/gates.ts';
import { type CasePlan, FILTERS, type RendererKind } from '../config/plan.ts';
import { fingerprint } from '../fingerprint.ts';
import { quantitiesSchema } from '../result/schemas.ts';
import { slug } from '../slug.ts';
import { casePlanSchema, rendererSchema } from './envelope.ts';

const plannedCaseSchema = z.object({
  plan: casePlanSchema,
  /** The scene's URL, or its file relative to the working directory. */
  source: z.string(),
  /** Stands for the scene's name in the path of its evidence. */
  shortName: z.string().optional(),
  /** Present when several revisions of three run. */
  revision: z.string().regex(/^\d+$/).optional(),
  /** Present when several renderers run. */
  renderer: rendererSchema.optional(),
  /** Whether the config's budgets reach it. A scene given by path or URL has only the built-in gates. */
  configured: z.boolean(),
  /** What a rival that `compare` added has taken from the scene's own topology, and the map size that it was tuned to. */
  inherited: z
    .object({ filter: z.enum(FILTERS), light: z.string(), radius: z.number(), mapSize: z.number() })
    .partial()
    .optional(),
});
export type PlannedCase = z.infer<typeof plannedCaseSchema>;

/** `run.json`: what a run set out to capture, and under which gates. */
export const manifestSchema = z.object({
  command: z.enum(['run', 'compare', 'tune']),
  /** `tune`: the evidence is of the scenes as they ship. Version 0.1 stored that of the tuned settings in its place. */
  isAsShipped: z.boolean().optional(),
  shadowcheck: z.string(),
  capturedAt: z.string(),
  /** Equal for the shards of one run, and for no others. */
  fingerprint: z.string(),
  /** The shards, of `count`, whose evidence lies in this folder. */
  shards: z.object({ indices: z.array(z.int().positive()).min(1), count: z.int().positive() }),
  /** Every case of every shard. */
  cases: z.array(plannedCaseSchema),
  gates: gatesSchema,
  /** The config's labelled numbers and the defaults that stood in for absent ones, by path. */
  numbers: quantitiesSchema,
  /** What `--size` said. Formulas over the target need it when the evidence is judged again. */
  size: z.object({ width: z.number(), height: z.number() }).optional(),
  /** The config, relative to the working directory, and each of its cases, run or not. */
  config: z
    .object({
      file: z.string(),
      /** What its baselines know it by. */
      id: z
        .string()
        .regex(/^[0-9a-f]+$/)
        .optional(),
      cases: z.array(z.object({ scene: z.string(), topology: z.string() })),
    })
    .nullable(),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** Tells one capture from every other, also from one of the same scenes. Judging it again keeps the id. */
export const runIdOf = (manifest: Manifest): string =>
  fingerprint(`${manifest.fingerprint} ${manifest.capturedAt} ${manifest.shards.indices}`).slice(0, 8);

/** The shard, from 1, that owns the case at `position`. Dealing in turn spreads a heavy scene's cases over all. */
export const shardOf = (position: number, count: number): number => (position % count) + 1;

export const casesOfShards = ({ cases, shards }: Pick<Manifest, 'cases' | 'shards'>): PlannedCase[] =>
  cases.filter((_, position) => shards.indices.includes(shardOf(position, shards.count)));

/** Where a case's files lie, under `evidence` and under an adapter's baselines. */
export const caseFolder = (
  { scene, topology }: Pick<CasePlan, 'scene' | 'topology'>,
  revision?: string,
  renderer: RendererKind = 'webgpu',
): string =>
  `${slug(scene)}/${slug(topology)}${revision ? `.r${revision}` : ''}${renderer === 'webgpu' ? '' : `.${renderer}`}`;

export const evidenceFolder = ({ plan, shortName = plan.scene, revision, renderer }: PlannedCase): string =>
  `evidence/${caseFolder({ ...plan, scene: shortName }, revision, renderer)}`;
