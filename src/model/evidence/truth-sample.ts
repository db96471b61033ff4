import type { Triple } from '../config/plan.ts';
import type { LightFacts } from '../geometry/light-facts.ts';
import type { SurfaceData } from '../geometry/surface.ts';
import type { Sphere } from '../geometry/vector.ts';
import type { Image } from './image.ts';
import type { LightResult, LightSettings, NamedObject } from './truth.ts';

// What the page hands to the ray tracer for one frame. `truth/sample` stores it, so a change here is a new format.

export type Side = 'front' | 'back' | 'both';

export interface Identity {
  name: string;
  /** The named groups that hold it. */
  groups: string[];
  /** Indices of children, from the scene down. */
  path: number[];
}

export interface ObjectFacts extends Identity {
  /** The group on which its author set a flag that the object itself lacks, or that clips it but not its shadow. */
  flaggedGroups: { castShadow?: Identity; receiveShadow?: Identity; clipShadows?: Identity };
  material: NamedObject['material'];
  scale: Triple;
  layersMask: number;
  /** Frames since it last moved, changed shape, arrived or left. Absent if it never has. */
  changedAgo?: number;
  /** It is exactly where it was before its last move, which this revision of three takes for no change. */
  isBackUnnoticed: boolean;
  /** Casters: where it has been, the present last. */
  places: Sphere[];
  isPresent: boolean;
  isShaderDriven: boolean;
  /** Why the shadow pass may give it another shape than the visible pass does. */
  shapeTrap?: 'shadow-position' | 'vertex-node' | 'depth-material' | 'shadow-mask' | 'lod' | 'wireframe' | 'sprite';
  /** Lines and points have no area for a ray to meet, yet they fill texels. */
  isUntraceable: boolean;
  /** By light: frames since it was last drawn into one of its maps, or null if never. */
  drawnAgo: (number | null)[];
  /** The bound that three culls it by, if it does. */
  cullSphere?: Sphere;
}

/** The triangles of a geometry, which any number of draws and instances share. */
export interface CasterShape {
  firstCorner: number;
  cornerCount: number;
  vertexCount: number;
}

/** One draw of a caster in the visible pass. Its vertices lie together, instance after instance. */
export interface CasterDraw {
  object: number;
  shape: number;
  firstVertex: number;
  instanceCount: number;
  /**
   * `solid` blocks light everywhere, `shader` wherever its fragment shader keeps it, and `clear` glass nowhere. The
   * rest may or may not: what is `translucent`, what is `authored` by a node, and a `proxy`, which the camera does not
   * see or whose casting is not up to its author.
   */
  opacity: 'solid' | 'shader' | 'clear' | 'translucent' | 'authored' | 'proxy';
  /** What makes a `shader` caster's holes. */
  cutOut?:
    | 'opacity-node'
    | 'blend'
    | 'alpha-test-node'
    | 'alpha-hash'
    | 'vertex-alpha'
    | 'clipping'
    | 'discard'
    | 'alpha';
  blends: boolean;
  isMirrored: boolean;
  visibleSide: Side;
  shadowSide: Side;
}

export interface ReceiverDraw {
  object: number;
  /** By light: whether it shines on the draw, or would if the material were lit. */
  isLitBy: boolean[];
  /**
   * Why it shows no shadow, if it does not: it lacks `receiveShadow`, its material is unlit, its shader was compiled
   * without any map, or it is the plane of a shadow catcher beyond that catcher's `edge`.
   */
  declines?: 'flag' | 'material' | 'shader' | 'edge';
  /** A `ShadowMaterial`, which shows nothing but shadows. */
  isCatcher: boolean;
  /** Without them, `normalBias` has no direction under `WebGLRenderer`. */
  hasNormals: boolean;
  /** Instances, cut-outs and what is see-through, such as grass, water or a blob, are often left unshadowed. */
  isScattered: boolean;
  /** It is so only by its instances, which may as well tile a floor. */
  isInstanced?: boolean;
  casts: boolean;
  /** Whether the faces that the light falls on go into the maps, where they can shadow themselves. */
  castsLitFaces: boolean;
  /** Its `receivedShadowPositionNode` is not known to lie near it in the world. */
  movesLookup: boolean;
}

export interface TruthLight extends LightFacts {
  /** Frames since it last moved or turned. Absent if it never has. */
  movedAgo?: number;
  target?: Triple;
  isOn: boolean;
  /** Of a light that asks for a shadow and can have none: its estimated share of all light on the casters. */
  unmappedShare?: number;
  layersMask: number;
  box: LightResult['box'];
  settings: LightSettings;
}

/** Positions are relative to `origin`, the camera, so that 32 bits are enough far from the world's origin. */
export interface CasterGeometry {
  origin: Triple;
  /** Finite, or NaN for a vertex that a shader hides. */
  positions: Float32Array;
  /** Those of every shape, counted from an instance's first vertex. */
  corners: Uint32Array;
  shapes: CasterShape[];
  draws: CasterDraw[];
}

export interface TruthSample {
  surface: SurfaceData;
  receivers: ReceiverDraw[];
  /** Those without a map come last, and have no place in `surface`, `colours` or `drawnAgo`. */
  lights: TruthLight[];
  objects: ObjectFacts[];
  geometry: CasterGeometry;
  /** The largest of the opaque, lit surfaces that cast nothing. */
  nonCasters: CasterGeometry;
  /** The camera's. */
  up: Triple;
  /** RGB as a screen shows it: as rendered, and for each light with no shadow and with a full one. */
  colours: { shaded: Uint8Array; lights: { lit: Uint8Array; dark: Uint8Array }[] };
  /** The canvas, if this frame was drawn to it. */
  picture?: Image;
  /** As in a light's result. */
  mayMove?: boolean;
}

/** What a frame gave: a sample or nothing. The page keeps its cut-outs on the GPU, to answer for them, until they are released. */
export type Taken = { sample: TruthSample; hasCutOuts: boolean } | null;

/** A frame to look at. One that is due is sampled if the scene has changed at all. */
export interface TruthStop {
  frame: number;
  isDue: boolean;
}

/** A page runs stops until one gives something, or for a moment. */
export interface Stretch<Found> {
  /** How many it ran. The last gave what is `found`. */
  count: number;
  found: Found;
  /** The time of those before the last. */
  passedMs: number;
}

/** Words in one question to a caster's fragment shader: its draw, three vertices, and two barycentrics as floats. */
export const OPACITY_QUERY_WORDS = 6;
/** The answer for a discarded fragment; otherwise it is the fragment's opacity. */
export const DISCARDED = -1;
