import { z } from 'zod';
import { FILTERS } from '../config/plan.ts';

const size = z.tuple([z.number(), z.number()]);

/** Sampled pixels of the picture that a map fails in one way, and the worst of them. */
const shortfall = z.object({
  pixels: z.number(),
  metres: z.number(),
  receiver: z.string().optional(),
  caster: z.string().optional(),
});

const settings = z.object({
  mapSize: size,
  radius: z.number(),
  bias: z.number(),
  normalBias: z.number(),
  near: z.number(),
  far: z.number(),
  /** Of an orthographic map; null for a perspective one. */
  extentMetres: size.nullable(),
  hasFilterNode: z.boolean(),
  hasBiasNode: z.boolean(),
  /** Whether `mapType` asks for more than bytes. */
  hasWideMapType: z.boolean(),
  autoUpdate: z.boolean(),
});

const csm = z.object({
  cascadeCount: z.number(),
  lightMargin: z.number(),
  /** The largest gap between a corner of the frustum that it fitted and the camera's own, as a share of its depth. */
  frustumDrift: z.number(),
});

const tile = z.object({
  resolution: size,
  /** Casters that the view shows, on layers that the tiles' array camera does not see. */
  unseenCasters: z.array(z.string()),
});

const light = z.object({
  name: z.string(),
  type: z.enum(['directional', 'spot', 'point', 'sun']),
  intensity: z.number(),
  /** Unit vector to a directional light, in world space. */
  toLight: z.tuple([z.number(), z.number(), z.number()]).nullable(),
  /** The layers that its shadow camera draws. */
  layers: z.number(),
  /** What `shadow.shadowNode` holds. */
  attached: z.enum(['node', 'null', 'undefined']),
  /** The node that materials use. */
  built: z.enum(['none', 'stock', 'csm', 'tile', 'custom']),
  isAttachedBuilt: z.boolean(),
  isDisposed: z.boolean(),
  isRegistered: z.boolean(),
  shadow: settings,
  /** The shadows of a CSM's cascades or of a Tile's tiles. */
  parts: z.array(settings),
  /** The angle between the light and the direction in which its cascades or tiles were drawn. */
  partsTurnedDegrees: z.number(),
  /** How far the target is from where three takes it to be. */
  targetLagMetres: z.number(),
  /** Whether the shadow camera's fields differ from its projection matrix. */
  hasStaleProjection: z.boolean(),
  /** Whether its map is of another size than `mapSize` asks for. */
  hasStaleMapSize: z.boolean().default(false),
  csm: csm.optional(),
  tile: tile.optional(),
  /** Absent where no rule needed the picture sampled. */
  coverage: z
    .object({
      sampledPixels: z.number(),
      /** Receivers within the map's sides and beyond its far plane. */
      beyondFar: shortfall,
      /** These three count only receivers that lose a caster's shadow. */
      lostBeyondFar: shortfall,
      lostBeforeNear: shortfall,
      lostOutsideSides: shortfall,
    })
    .optional(),
});

const mesh = z.object({
  name: z.string(),
  groups: z.array(z.string()),
  trait: z.enum([
    'local-receiver-position',
    'unshared-cut-out',
    'transmits-colour',
    'no-depth-material',
    'outside-csm',
  ]),
  /** The farthest that its world matrix moves the origin or a unit axis. */
  offsetMetres: z.number(),
});

/** The live scene after one frame. */
const moment = z.object({
  view: z.string().optional(),
  frame: z.number(),
  lights: z.array(light),
  /** A few meshes of each noteworthy trait. */
  meshes: z.array(mesh),
});

/** What happened to one light over the trace. */
const lightHistory = z.object({
  name: z.string(),
  /** Frames in which its maps were drawn, though neither they nor any caster had changed. */
  idleRedraws: z.number(),
  idleDraws: z.number(),
  idleTriangles: z.number().default(0),
  /** Frames in which the source shadow asked for an update that its maps did not get, and casters had moved. */
  ignoredUpdates: z.number(),
  /** Frames in which casters had moved, and the renderer's `shadowMap.autoUpdate` kept the maps as they were. */
  frozenFrames: z.number().default(0),
  /** Frames in which its cascades were drawn where the camera had been a frame before. */
  lateFrames: z.number(),
  /** Its maps were placed otherwise in the first frame than in the repeats of it. */
  firstFrameDiffers: z.boolean(),
  resized: z.object({ frame: z.number(), from: size, to: size }).optional(),
  /** The first frame in which a second Tile node took the place of the first. */
  tileReplacedAt: z.number().optional(),
  /** A further camera drew the scene with maps that were fitted for another. */
  sharedFit: z
    .object({ camera: z.string(), isOnScreen: z.boolean(), cause: z.enum(['csm', 'moved-light']) })
    .optional(),
});

export const rulesEvidenceSchema = z.object({
  renderer: z.object({
    shadowsEnabled: z.boolean(),
    reversedDepth: z.boolean(),
    transmitted: z.boolean(),
    /** As the scene asked for it, before three replaced one that it lacks. */
    filter: z.enum(FILTERS),
  }),
  /** The error that ended the trace early, if three threw one over a disposed light. */
  thrown: z.string().optional(),
  moments: z.array(moment),
  frames: z.number(),
  histories: z.array(lightHistory),
  /** Of the fragment shader that has most. */
  mostSamplers: z.object({ count: z.number(), material: z.string() }).optional(),
  readback: z.object({ frames: z.number(), bytes: z.number() }),
});

export type RulesEvidence = z.infer<typeof rulesEvidenceSchema>;
export type Moment = z.infer<typeof moment>;
export type LightFacts = z.infer<typeof light>;
export type ShadowSettings = z.infer<typeof settings>;
export type MeshFacts = z.infer<typeof mesh>;
export type LightHistory = z.infer<typeof lightHistory>;
export type Coverage = NonNullable<LightFacts['coverage']>;
export type Shortfall = z.infer<typeof shortfall>;
