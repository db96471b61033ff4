import { z } from 'zod';
import { fileNameSchema } from '../result/schemas.ts';
import type { Image } from './image.ts';

export const MOTIONS = ['still', 'sub-texel pan', 'cross-texel pan', 'long pan', 'turn'] as const;
export type Motion = (typeof MOTIONS)[number];

const stepSchema = z.object({
  motion: z.enum(MOTIONS),
  light: z.string(),
  topology: z.string(),
  /** The finest texel in view. */
  texelMetres: z.number(),
  judged: z.number(),
  changed: z.number(),
  /** Changed too, but by the rasteriser's rounding in a map that kept its grid. */
  rounded: z.number(),
  /** The receiver with the most changed pixels. */
  receiver: z.string().optional(),
  /** What the step did to the maps. */
  cause: z.enum(['slid', 'resized', 'turned', 'unknown']),
});
export type ShimmerStep = z.infer<typeof stepSchema>;

export interface ShimmerPictures {
  heat: Image;
  before: Image;
  after: Image;
}

export const shimmerPartSchema = z.object({
  views: z.array(
    z.object({
      view: z.string(),
      lightCount: z.number(),
      steps: z.array(stepSchema),
      pictures: z.object({ heat: fileNameSchema, before: fileNameSchema, after: fileNameSchema }),
    }),
  ),
});
export type ShimmerPart = z.infer<typeof shimmerPartSchema>;
