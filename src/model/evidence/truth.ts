import { z } from 'zod';
import { RENDERERS, type Triple } from '../config/plan.ts';
import { fileNameSchema } from '../result/schemas.ts';

export const FAULT_KINDS = ['acne', 'detachment', 'missing', 'stale', 'parity', 'seam', 'coarse', 'setup'] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

/** A kind, and the name that `truth/explain/causes` gives the cause within it. */
const causeSchema = z.templateLiteral([z.enum(FAULT_KINDS), '/', z.string()]);
export type Cause = z.infer<typeof causeSchema>;

export const kindOf = (cause: Cause): FaultKind => cause.split('/')[0] as FaultKind;

/** Okabe and Ito's palette and two of Paul Tol's colours, which people with any common colour blindness can tell apart. */
export const OVERLAY_COLOURS: Record<FaultKind | 'unchecked', Triple> = {
  acne: [230, 159, 0],
  detachment: [86, 180, 233],
  missing: [213, 94, 0],
  stale: [204, 121, 167],
  parity: [0, 158, 115],
  seam: [240, 228, 66],
  coarse: [136, 34, 85],
  setup: [51, 34, 136],
  unchecked: [0, 114, 178],
};

// Evidence of the first release lacks the fields that are optional here without a comment that says why.

export const objectSchema = z.object({
  name: z.string(),
  groups: z.array(z.string()),
  path: z.array(z.number()).optional(),
  layersMask: z.number().optional(),
  scale: z.array(z.number()).optional(),
  material: z.object({ shadowSide: z.number().nullable(), alphaTest: z.number() }).optional(),
});
export type NamedObject = z.infer<typeof objectSchema>;

const rangeSchema = z.tuple([z.number(), z.number()]);

/** What a map would have to cover: clip x and y, and distance along the light. */
const needsSchema = z.object({ x: rangeSchema, y: rangeSchema, depthMetres: rangeSchema });
export type Needs = z.infer<typeof needsSchema>;

/** A light's own settings, under three's names. */
const settingsSchema = z.object({
  path: z.array(z.number()),
  mapSize: z.tuple([z.number(), z.number()]),
  bias: z.number(),
  normalBias: z.number(),
  radius: z.number(),
  layersMask: z.number(),
  /** These two are a spot light's. */
  angle: z.number().optional(),
  focus: z.number().optional(),
  /** Whether it projects a texture, which its shadow camera's frustum places. */
  projects: z.boolean().optional(),
  /** These two are a spot or point light's. */
  intensity: z.number().optional(),
  decay: z.number().optional(),
  /** How a CSMShadowNode splits its cascades. */
  splitMode: z.string().optional(),
  splits: z.array(z.number()).optional(),
  highPrecision: z.boolean(),
  renderer: z.enum(RENDERERS).optional(),
  /** Whether the renderer's own `shadowMap.autoUpdate` is off. */
  isFrozen: z.boolean().optional(),
  /** The renderer's `shadowMap.enabled`. */
  isEnabled: z.boolean().optional(),
  /** Of three. */
  revision: z.number().optional(),
  autoUpdate: z.boolean().optional(),
});
export type LightSettings = z.infer<typeof settingsSchema>;

/** The pixels that one cause spoils, for one caster, receiver and map. Lengths hold for nine in ten of them. */
const faultSchema = z.object({
  cause: causeSchema,
  /** Each counts for as much as it shows. */
  pixels: z.number(),
  caster: objectSchema.optional(),
  receiver: objectSchema,
  /** The group that holds a flag which matters to this cause, if any. */
  group: objectSchema.optional(),
  map: z.string(),
  texelMetres: z.number(),
  /** Of the picture's height. */
  texelShare: z.number().optional(),
  supportTexels: z.number(),
  /** In clip depth, positive towards the light. */
  depthBias: z.number().nullable(),
  metresPerDepth: z.number(),
  normalBiasMetres: z.number(),
  /** How far the shadow starts from its caster. */
  gapMetres: z.number(),
  ageFrames: z.number().optional(),
  needs: needsSchema,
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
  settings: settingsSchema.optional(),
  filter: z.string().optional(),
  /** Whether the light has moved since the page opened, and whether any caster has changed. */
  hasMoved: z.boolean().optional(),
  hasMovers: z.boolean().optional(),
  /** Whether casters may go where no sample has seen them: keys steer something, or a mesh has bones. */
  mayMove: z.boolean().optional(),
  checked: z.number(),
  unchecked: z.number(),
  /** In stored evidence only: the half-transparent casters that left pixels unchecked, the largest first. */
  uncheckedBehind: z.array(z.string()).optional(),
  /** Wrong pixels that are no fault: too faint to see, beside a true edge, at a caster's foot, or in a filter's blur. */
  excused: z.object({ faint: z.number(), edge: z.number(), contact: z.number(), filter: z.number() }).optional(),
  /** Checked pixels that truly lie in shadow. */
  shadowed: z.number(),
  /** The objects that those pixels, and the unchecked ones, lie behind. */
  shadowCasters: z.array(objectSchema.pick({ name: true, path: true }).extend({ pixels: z.number() })).optional(),
  /** The sum over checked pixels of the difference between rendered and true visibility, with no tolerance. */
  error: z.number(),
  contactGapMetres: z.number(),
  contactGapPixels: z.number(),
  /** What the coarsest map must cover for the shadows in view and for all casters, and the texels that show. */
  reach: z
    .object({
      shadows: needsSchema,
      casters: needsSchema,
      texelMetres: z.number(),
      texelShare: z.number(),
      supportTexels: z.number(),
    })
    .optional(),
  /** Objects that lack a flag, perhaps on purpose, with the shadow that is lost by it. */
  shadowless: z
    .array(objectSchema.extend({ flag: z.enum(['castShadow', 'receiveShadow']), pixels: z.number() }))
    .optional(),
  /** Pixels that read this light's shadow, and get too little of its light to show one. */
  unlit: z.number().optional(),
  /** Whether its map reaches some of those, so that neither its aim nor its `distance` is to blame. */
  isFaint: z.boolean().optional(),
  /** Together they are the measured error, each pixel once. */
  faults: z.array(faultSchema),
  /** The shadows that fail by themselves, each with the index of the fault that holds most of its error. */
  wrongShadows: z.array(z.object({ how: z.enum(['mostly-wrong', 'detached']), fault: z.number() })).optional(),
  /** The same file as `rendered` if there is nothing to mark. */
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
      /** The view as it should look, if it has errors. */
      expected: fileNameSchema.optional(),
    }),
  ),
});
export type TruthPart = z.infer<typeof truthPartSchema>;

/** The note of a case whose `truth` was not taken to its end. */
export const ENDED_AT_A_FAULT =
  'Where a topology fails `truth`, its error is that of the frames up to its first fault.';
