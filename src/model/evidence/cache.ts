import { z } from 'zod';
import { fileNameSchema } from '../result/schemas.ts';
import { truthPartSchema } from './truth.ts';

/** `[x0, y0, x1, y1]`, half open, in whole texels of the level's grid. */
const regionSchema = z
  .tuple([z.int(), z.int(), z.int(), z.int()])
  .refine(([x0, y0, x1, y1]) => x1 > x0 && y1 > y0, 'Expected [x0, y0, x1, y1] with x1 > x0 and y1 > y0');
export type Region = z.infer<typeof regionSchema>;

const mapEvent = z.object({
  light: z.string(),
  view: z.string().default('all'),
  level: z.int().nonnegative(),
  overlay: z.boolean().default(false),
  reason: z.string(),
  contentEpoch: z.number(),
  /** The emitter's own count. Judging goes by the frame in which a record was seen. */
  frame: z.number().optional(),
});

/** One event of a commit log. docs/reference/commit-log.md says what each promises. */
export const cacheRecordSchema = z.discriminatedUnion('type', [
  mapEvent.extend({
    type: z.literal('cache/desired'),
    region: regionSchema,
    needed: regionSchema.optional(),
    coverageEpoch: z.number().optional(),
  }),
  mapEvent.extend({
    type: z.literal('cache/invalidated'),
    region: regionSchema.nullable(),
    deferred: z.boolean().default(false),
  }),
  mapEvent.extend({ type: z.literal('cache/rendered'), region: regionSchema, draws: z.number().optional() }),
  mapEvent.extend({
    type: z.literal('cache/committed'),
    region: regionSchema.nullable(),
    centreMetres: z.tuple([z.number(), z.number()]).optional(),
    texelMetres: z.number().positive().optional(),
  }),
]);
export type CacheRecord = z.infer<typeof cacheRecordSchema>;

/** What a run adds to each record: its frame (negative in warm-up), and how many passes had begun before it. */
export const arrivalSchema = z.object({ seen: z.object({ frame: z.int(), passes: z.int() }) });
export type Arrival = z.infer<typeof arrivalSchema>;
export type LoggedRecord = CacheRecord & Arrival;

const observedPassSchema = z.object({
  /** Its place among all the page's passes. */
  index: z.int(),
  /** The light whose update drew it, or else its texture. */
  owner: z.string(),
  draws: z.int(),
  /** Of its scissor rectangle, in texels. */
  width: z.number(),
  height: z.number(),
});
export type ObservedPass = z.infer<typeof observedPassSchema>;

/** What the probes saw in one frame, whatever the log says. */
export const observedFrameSchema = z.object({
  frame: z.int(),
  /** The `id` of each camera that drew the scene. */
  cameras: z.array(z.int()),
  /** Passes on shadow depth. */
  passes: z.array(observedPassSchema),
});
export type ObservedFrame = z.infer<typeof observedFrameSchema>;

export const cachePartSchema = z.object({
  /** Null where nothing emitted a cache record. */
  log: z
    .object({
      /** JSON Lines of records and of observed frames. */
      records: fileNameSchema,
      frames: fileNameSchema,
      /** Passes that began while the scene was being built, before any was watched. */
      unwatchedPasses: z.int(),
    })
    .nullable(),
  /** Present only where the truth check did not run, and left no part of its own. */
  truth: truthPartSchema.optional(),
});
export type CachePart = z.infer<typeof cachePartSchema>;

/** What the page hands over for a run of frames. Records are as they were emitted, and may be malformed. */
export interface CacheChunk {
  records: (object & Arrival)[];
  frames: ObservedFrame[];
  passesBefore: number;
}
