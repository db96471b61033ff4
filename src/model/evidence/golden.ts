import { z } from 'zod';
import { fileNameSchema } from '../result/schemas.ts';
import type { Image } from './image.ts';

/** What the page hands over for one view. */
export interface GoldenPictures {
  shaded: Image;
  /** One for every three lights. */
  visibility: Image[];
  tint?: Image;
}

export const goldenPartSchema = z.object({
  /** What `approve` copies. */
  files: z.array(fileNameSchema),
  shots: z.array(z.object({ view: z.string(), buffer: z.enum(['shaded', 'visibility']), file: fileNameSchema })),
  /** For the report alone. */
  tints: z.array(z.object({ view: z.string(), file: fileNameSchema })).optional(),
});
export type GoldenPart = z.infer<typeof goldenPartSchema>;
