import { z } from 'zod';

export const LOOPS = ['trace', 'resize', 'recreate', 'minutes'] as const;
export type Loop = (typeof LOOPS)[number];
/** The loops that repeat the same frames, and so must level off. */
export type Cycle = Exclude<Loop, 'minutes'>;

/** Resources of one sort and origin that the last laps of a loop made and never destroyed. */
const survivorsSchema = z.object({
  sort: z.enum(['shadow map', 'texture', 'uniform buffer', 'buffer']),
  /** Such as `1024x1024 depth24plus "ShadowDepthTexture"`. */
  example: z.string(),
  /** The light, or the object being drawn, for which they were made. */
  owner: z.string().optional(),
  /**
   * What three keeps although the scene has done its part: a disposed CSM node's maps, some attributes of a disposed
   * geometry, and the uniforms of objects whose material is disposed or still in use.
   */
  stockDefect: z.enum(['csm', 'geometry', 'uniforms', 'own-mesh']).optional(),
  /** The scene's own line that was running, as `file:line:column`. */
  place: z.string().optional(),
  /** How many more, and how many more bytes, are alive after each lap. */
  countPerLap: z.number(),
  bytesPerLap: z.number(),
});
export type Survivors = z.infer<typeof survivorsSchema>;

export const lifecyclePartSchema = z.object({
  loops: z.array(
    z.object({
      loop: z.enum(LOOPS),
      framesPerLap: z.number(),
      /** The most bytes alive at once in each lap; the first figure is from before the first lap. */
      peakBytes: z.array(z.number()),
      /** Empty if a lap ended no higher than the one before. */
      growing: z.array(survivorsSchema),
      /** Of the minutes: how far they got, and why, if they ended early. */
      cutShort: z.object({ seconds: z.number(), reason: z.string() }).optional(),
    }),
  ),
});
export type LifecyclePart = z.infer<typeof lifecyclePartSchema>;
