import { z } from 'zod';
import type { LightFacts } from '../geometry/light-facts.ts';
import type { SurfaceData } from '../geometry/surface.ts';
import type { Sphere } from '../geometry/vector.ts';
import { fileNameSchema } from '../result/schemas.ts';
import type { Image } from './image.ts';

export const MOTIONS = ['still', 'sub-texel pan', 'cross-texel pan', 'long pan', 'turn'] as const;
export type Motion = (typeof MOTIONS)[number];

/** What the page observes of a held view after one move of the camera. It is not stored. */
export interface HeldSample {
  surface: SurfaceData;
  lights: LightFacts[];
  /** The name of each draw's object. */
  receivers: string[];
  /** Where the casters that changed since the last sample were, and are. */
  movers: Sphere[];
  /** Casters that a shader may move. */
  shaderDriven: Sphere[];
  /**
   * The same instant, with the maps of suns that have travelled put back where the last sample had them; null for other
   * lights. It is taken in a restless scene, where the last sample differs for other reasons too.
   */
  untravelled?: { surface: SurfaceData; lights: (LightFacts | null)[] };
  /** For each light: it seems to follow something that could not be moved, so that its map stood still proves nothing. */
  isUnmoved?: boolean[];
  /** Whether the app draws no frame of its own when its camera moves. */
  isIgnored?: boolean;
  /** Whether the picture may be accumulated over frames. */
  isAccumulated: boolean;
}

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
      /** Lights that shadow the view, but whose pans could not be measured. */
      unmeasured: z
        .array(
          z.object({
            light: z.string(),
            because: z.enum(['light moves', 'casters move', 'never moved', 'never drawn']),
          }),
        )
        .default([]),
      pictures: z.object({ heat: fileNameSchema, before: fileNameSchema, after: fileNameSchema }),
    }),
  ),
});
export type ShimmerPart = z.infer<typeof shimmerPartSchema>;
export type Unmeasured = ShimmerPart['views'][number]['unmeasured'][number];
