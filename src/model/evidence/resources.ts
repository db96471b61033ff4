import { z } from 'zod';
import { fileNameSchema } from '../result/schemas.ts';
import type { Image } from './image.ts';

const targetSchema = z.object({
  name: z.string(),
  light: z.string().optional(),
  role: z.enum(['shadow', 'contact']),
  format: z.string(),
  width: z.number(),
  height: z.number(),
  layers: z.number(),
  texelBytes: z.number(),
  /** With its mip levels and samples. */
  bytes: z.number(),
});
export type Target = z.infer<typeof targetSchema>;

const BINDING_KINDS = [
  'uniform buffer',
  'storage buffer',
  'texture',
  'depth texture',
  'storage texture',
  'sampler',
  'comparison sampler',
  'external texture',
] as const;

const layoutSchema = z.object({
  pipeline: z.string(),
  groups: z.number(),
  bindings: z.array(
    z.object({ group: z.number(), binding: z.number(), kind: z.enum(BINDING_KINDS), stages: z.array(z.string()) }),
  ),
});
export type Layout = z.infer<typeof layoutSchema>;

const extremeSchema = z.object({ value: z.number(), name: z.string() });

export const resourcesPartSchema = z.object({
  /** As they stood in the frame in which each role's took most bytes. */
  targets: z.array(targetSchema),
  /** The most that all the page's textures and buffers took at once. */
  allBytes: z.number(),
  longestSide: extremeSchema,
  mostLayers: extremeSchema,
  layouts: z.array(layoutSchema),
  previews: z.array(z.object({ file: fileNameSchema, name: z.string(), light: z.string().optional() })),
});
export type ResourcesPart = z.infer<typeof resourcesPartSchema>;

export type Inventory = Omit<ResourcesPart, 'previews'>;

export interface MapPreview {
  name: string;
  light?: string;
  image: Image;
}
