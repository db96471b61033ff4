import { z } from 'zod';
import { fileNameSchema } from '../result/schemas.ts';
import type { Image } from './image.ts';

/** One contact shadow in one frame. Areas are shares of the picture. */
const planeSchema = z.object({
  name: z.string(),
  kind: z.enum(['silhouette', 'light-map']),
  /** Why it could not be judged in this frame. */
  unjudged: z.enum(['out of view', 'nothing over it', 'not drawn', 'gathering', 'no shadow']).optional(),
  /** Nothing of it shows, though `caster` stands over it. */
  absent: z
    .object({
      caster: z.string(),
      because: z.enum(['drawn before', 'out of range', 'covered', 'unknown']),
      /** From the plane to the caster. */
      gapMetres: z.number(),
    })
    .optional(),
  /** What shows where `caster` was when it was drawn, and is no more. */
  stale: z.object({ caster: z.string(), area: z.number() }).optional(),
  /** Its darkest part, where that lies under nothing. */
  stray: z.object({ area: z.number() }).optional(),
  /** The length of the plane's edge that it shows, in picture heights, and the plane's longer side. */
  cut: z.object({ length: z.number(), sideMetres: z.number() }).optional(),
});
export type ContactPlane = z.infer<typeof planeSchema>;

export const contactPartSchema = z.object({
  looks: z.array(
    z.object({ view: z.string(), frame: z.number(), planes: z.array(planeSchema), picture: fileNameSchema }),
  ),
});
export type ContactPart = z.infer<typeof contactPartSchema>;

/** As the page hands it over. The faults are marked in its picture. */
export interface ContactLook {
  frame: number;
  planes: ContactPlane[];
  picture: Image;
}
