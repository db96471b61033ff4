import { z } from 'zod';
import { COUNT_NAMES, type FrameRow, recordOf, SCOPES, SERIES } from './workload.ts';

/** One figure over many frames: its sum over the `summedFrames` that are judged, and its largest value in any. */
const totalSchema = z.object({ sum: z.number(), max: z.number(), worstFrame: z.number() });
export type Total = z.infer<typeof totalSchema>;

const totalsSchema = z.record(z.enum(COUNT_NAMES), totalSchema);
export type Totals = z.infer<typeof totalsSchema>;

const viewSchema = z.object({
  key: z.string(),
  name: z.string(),
  light: z.string().optional(),
  role: z.enum(['shadow', 'contact']),
  totals: totalsSchema,
  /** Milliseconds over the same frames as the totals. Null where any of them could not be observed. */
  gpuMs: z.number().nullable(),
  traversalMs: z.number().nullable(),
  encodeMs: z.number().nullable(),
});
export type ViewWork = z.infer<typeof viewSchema>;

const rasterSchema = z.object({
  coveredSamples: z.number(),
  fragments: z.number(),
  alphaFragments: z.number(),
  discardedFragments: z.number(),
});
export type RasterWork = z.infer<typeof rasterSchema>;

const receiversSchema = z.object({
  receiverPixels: z.number(),
  depthReads: z.number(),
  /** Absent where reads of colour maps, such as VSM's, were not counted. */
  colourReads: z.number().optional(),
  /** Absent, or 0, where the operations of the receivers' shaders were not counted. */
  operations: z.number().optional(),
});
export type ReceiverWork = z.infer<typeof receiversSchema>;

const mapSchema = z.object({
  name: z.string(),
  light: z.string(),
  filter: z.string(),
  width: z.number(),
  height: z.number(),
  /** For a spot or point light: how far from it the figures hold. */
  atMetres: z.number().optional(),
  widthMetres: z.number(),
  heightMetres: z.number(),
  supportTexels: z.number(),
  depthBias: z.number().nullable(),
  metresPerDepth: z.number(),
  normalBiasMetres: z.number(),
  /** What the user's own code decides, so that the settings above say nothing of it. */
  custom: z.enum(['filter', 'node']).optional(),
});
export type MapFootprint = z.infer<typeof mapSchema>;

/** What one object draws into all shadow maps in the mean frame. An indirect draw leaves its triangles unknown. */
const casterSchema = z.object({
  name: z.string(),
  groups: z.array(z.string()),
  /** Indices of children from the scene down. Absent for what a shadow node draws in place of the scene's objects. */
  path: z.array(z.number()).optional(),
  draws: z.number(),
  triangles: z.number().nullable(),
});
export type CasterWork = z.infer<typeof casterSchema>;

/** What a few untimed frames show when their draws are run again with counters. */
const sampleSchema = z.object({
  frames: z.array(z.number()),
  /** By view key, summed over the frames by their weights, whose mean is 1 if all frames drew alike; or why it could not be read. */
  raster: z.union([z.record(z.string(), rasterSchema), z.string()]),
  /** The frames of `receivers`, which is their mean. Absent: the last of `frames`. */
  receiverFrames: z.array(z.number()).optional(),
  receivers: z.union([receiversSchema, z.string()]),
  casters: z.array(casterSchema).optional(),
  maps: z.array(mapSchema),
});
export type WorkSample = z.infer<typeof sampleSchema>;

const columnSchema = z.array(z.number().nullable());
const roundSchema = z.object({ ...recordOf(SERIES, () => columnSchema), 'receiver.gpu': columnSchema.default([]) });
/** One run of the frames: a column for each series. */
export type Round = z.infer<typeof roundSchema>;

export const tracePartSchema = z.object({
  rounds: z.array(roundSchema).min(1),
  summedFrames: z.number().positive(),
  /** The only frames that have GPU and presented times. Absent: all. */
  rasterisedFrames: z.array(z.number()).optional(),
  totals: z.record(z.enum(SCOPES), totalsSchema),
  views: z.array(viewSchema),
  /** Indirect draws whose arguments could not be read, so that their triangles are unknown. */
  unreadDraws: z.record(z.enum(SCOPES), z.number()),
  /** The shortest interval between the display's frames, idle or not. */
  displayIntervalMs: z.number().nullable(),
  sample: sampleSchema,
});
export type TracePart = z.infer<typeof tracePartSchema>;

export type TraceSummary = Omit<TracePart, 'rounds' | 'sample'>;

/** Which frames to draw untimed, and which of them to count. */
export interface SamplePlan {
  from: number;
  /** Each with the weight of its fragments. */
  raster: [frame: number, weight: number][];
  receivers: number[];
}

/** The frames that the page has finished since it was last asked. The summary comes with the last of them. */
export interface TraceBatch {
  rows: FrameRow[];
  summary?: TraceSummary;
  /** The scene has read back a frame that was not rasterised, and may since have drawn what it otherwise would not. */
  isMisled?: boolean;
}

/** What a trace's page rasterises: every frame, a sample of them, or the maps alone. */
export type TraceRaster = 'all' | 'sample' | 'shadows';
