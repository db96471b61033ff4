import { z } from 'zod';
import { fileNameSchema } from '../result/schemas.ts';
import type { Image } from './image.ts';
import { presentationRecordSchema } from './presentation-records.ts';

/** What the probes saw, whatever the records say. Textures go by number. */
const observationSchema = z.discriminatedUnion('type', [
  /** A pass on shadow depth. Outside a light's update, its light is unknown. */
  z.object({ type: z.literal('observed/write'), light: z.string().optional(), texture: z.int() }),
  /** A submitted render of a scene, and the depth textures that it sampled. */
  z.object({ type: z.literal('observed/draw'), cameraId: z.int(), textures: z.array(z.int()) }),
  /** The queue has completed what the log's first `lines` lines submitted. */
  z.object({ type: z.literal('observed/completion'), lines: z.int() }),
]);
export type Observation = z.infer<typeof observationSchema>;

/** Lines stand in the order in which things happened. Frames of the warm-up are negative. */
export const logLineSchema = z
  .discriminatedUnion('type', [presentationRecordSchema, observationSchema])
  .and(z.object({ seen: z.object({ frame: z.int(), unfrozen: z.string().optional() }) }));
export type LogLine = z.infer<typeof logLineSchema>;

/** Two frames in which a view was drawn, with none between. */
export interface FramePair {
  targetId: string;
  viewId: string;
  from: number;
  frame: number;
}

const comparisonSchema = z.object({
  view: z.string(),
  frame: z.int(),
  /** The light and the object of the first receiver that escaped. */
  light: z.string().optional(),
  receiver: z.string().optional(),
  /** Pixels: all that show a surface, and those of them in the region. */
  shown: z.int(),
  rejected: z.int(),
  /** Pixels, for each light: those lit by it, those whose shadow changed, and those of them outside the region. */
  judged: z.int(),
  changed: z.int(),
  escaped: z.int(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export const presentationPartSchema = z.object({
  /** JSON Lines. Null where nothing emitted a presentation record. */
  log: fileNameSchema.nullable(),
  comparisons: z.array(comparisonSchema),
  /** The most telling comparison of each view. */
  pictures: z.array(z.object({ view: z.string(), frame: z.int(), file: fileNameSchema })),
});
export type PresentationPart = z.infer<typeof presentationPartSchema>;

export interface ComparisonPicture {
  view: string;
  frame: number;
  image: Image;
}
