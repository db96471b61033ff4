import { z } from 'zod';
import type { Triple } from '../config/plan.ts';
import { fileNameSchema } from '../result/schemas.ts';

export const FAULT_KINDS = ['acne', 'detachment', 'missing', 'stale', 'parity', 'seam'] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

const CAUSES = [
  'acne/bias',
  'acne/precision',
  'detachment/depth-bias',
  'detachment/normal-bias',
  'detachment/bias-node',
  'missing/sides',
  'missing/near',
  'missing/far',
  'missing/reversed-far',
  'missing/layers',
  'missing/face',
  'missing/culled',
  'missing/unexplained',
  'stale/caster',
  'stale/light',
  'stale/never-drawn',
  'parity/opacity-node',
  'parity/blend',
  'parity/alpha-test-node',
  'parity/alpha-hash',
  'parity/vertex-alpha',
  'parity/clipping',
  'parity/alpha',
  'parity/shadow-position',
  'parity/vertex-node',
  'parity/shadow-mask',
  'parity/lod',
  'parity/wireframe',
  'parity/sprite',
  'parity/deformation',
  'parity/receiver-position',
  'parity/unseen',
  'seam/softness',
  'seam/visibility',
] as const;
export type Cause = (typeof CAUSES)[number];

export const kindOf = (cause: Cause): FaultKind => cause.split('/')[0] as FaultKind;

/** Okabe and Ito's palette, which people with any common colour blindness can tell apart. */
export const OVERLAY_COLOURS: Record<FaultKind | 'unchecked', Triple> = {
  acne: [230, 159, 0],
  detachment: [86, 180, 233],
  missing: [213, 94, 0],
  stale: [204, 121, 167],
  parity: [0, 158, 115],
  seam: [240, 228, 66],
  unchecked: [0, 114, 178],
};

const objectSchema = z.object({ name: z.string(), groups: z.array(z.string()) });
const rangeSchema = z.tuple([z.number(), z.number()]);

/** The pixels that one cause spoils, for one caster, receiver and map. Lengths hold for nine in ten of them. */
const faultSchema = z.object({
  cause: z.enum(CAUSES),
  pixels: z.number(),
  caster: objectSchema.optional(),
  receiver: objectSchema,
  map: z.string(),
  texelMetres: z.number(),
  supportTexels: z.number(),
  /** In clip depth, positive towards the light. */
  depthBias: z.number().nullable(),
  metresPerDepth: z.number(),
  normalBiasMetres: z.number(),
  /** How far the shadow starts from its caster. */
  gapMetres: z.number(),
  ageFrames: z.number().optional(),
  /** What the map would have to cover: clip x and y, and distance along the light. */
  needs: z.object({ x: rangeSchema, y: rangeSchema, depthMetres: rangeSchema }),
  /** Seams: the map on the other side. */
  neighbour: z.object({ map: z.string(), texelMetres: z.number(), viewDepthMetres: z.number() }).optional(),
});
export type Fault = z.infer<typeof faultSchema>;

const lightResultSchema = z.object({
  name: z.string(),
  type: z.enum(['directional', 'spot', 'point']),
  topology: z.string(),
  range: z.number(),
  box: z.object({
    left: z.number(),
    right: z.number(),
    bottom: z.number(),
    top: z.number(),
    near: z.number(),
    far: z.number(),
  }),
  checked: z.number(),
  unchecked: z.number(),
  /** Checked pixels that truly lie in shadow. */
  shadowed: z.number(),
  /** The sum over checked pixels of the difference between rendered and true visibility, with no tolerance. */
  error: z.number(),
  contactGapMetres: z.number(),
  contactGapPixels: z.number(),
  faults: z.array(faultSchema),
  overlay: fileNameSchema,
  rendered: fileNameSchema,
});
export type LightResult = z.infer<typeof lightResultSchema>;

export const truthPartSchema = z.object({
  samples: z.array(
    z.object({
      /** `path` for a frame of the trace. */
      view: z.string(),
      frame: z.number(),
      pixels: z.number(),
      /** Real time from the frame's start to its verdict. */
      referenceMs: z.number(),
      lights: z.array(lightResultSchema),
    }),
  ),
});
export type TruthPart = z.infer<typeof truthPartSchema>;
