import type { Triple } from '../config/plan.ts';
import type { LightFacts } from '../geometry/light-facts.ts';
import type { SurfaceData } from '../geometry/surface.ts';
import type { Sphere } from '../geometry/vector.ts';

// What the page hands to the ray tracer for one frame. None of it is stored.

export type Side = 'front' | 'back' | 'both';

export interface ObjectFacts {
  name: string;
  /** The named groups that hold it. */
  groups: string[];
  layersMask: number;
  /** Frames since it last moved, changed shape, arrived or left. Absent if it never has. */
  changedAgo?: number;
  /** Casters: where it has been, the present last. */
  places: Sphere[];
  isPresent: boolean;
  isShaderDriven: boolean;
  /** Why the shadow pass may give it another shape than the visible pass does. */
  shapeTrap?: 'shadow-position' | 'vertex-node' | 'shadow-mask' | 'lod' | 'wireframe' | 'sprite';
  /** Lines and points have no area for a ray to meet, yet they fill texels. */
  isUntraceable: boolean;
  /** By light: frames since it was last drawn into one of its maps, or null if never. */
  drawnAgo: (number | null)[];
  /** The bound that three culls it by, if it does. */
  cullSphere?: Sphere;
}

/** One draw of a caster in the visible pass. Its vertices lie together, instance after instance. */
export interface CasterDraw {
  object: number;
  firstVertex: number;
  /**
   * `solid` blocks light everywhere; `shader` wherever its fragment shader keeps it. What is `unknown`, such as glass
   * or a proxy that the camera does not see, may or may not.
   */
  opacity: 'solid' | 'shader' | 'unknown';
  /** What makes a `shader` caster's holes. */
  cutOut?: 'opacity-node' | 'blend' | 'alpha-test-node' | 'alpha-hash' | 'vertex-alpha' | 'clipping' | 'alpha';
  blends: boolean;
  isMirrored: boolean;
  visibleSide: Side;
  shadowSide: Side;
}

export interface ReceiverDraw {
  object: number;
  /** By light: whether the author wants it shadowed, so that reading no shadow is a gap in the evidence. */
  expectsShadow: boolean[];
  casts: boolean;
  /** Whether the faces that the light falls on go into the maps, where they can shadow themselves. */
  castsLitFaces: boolean;
  movesLookup: boolean;
}

export interface TruthLight extends LightFacts {
  /** Frames since it last moved or turned. Absent if it never has. */
  movedAgo?: number;
  layersMask: number;
  box: { left: number; right: number; bottom: number; top: number; near: number; far: number };
}

/** Positions are relative to `origin`, the camera, so that 32 bits are enough far from the world's origin. */
export interface CasterGeometry {
  origin: Triple;
  positions: Float32Array;
  indices: Uint32Array;
  draws: CasterDraw[];
}

export interface TruthSample {
  surface: SurfaceData;
  receivers: ReceiverDraw[];
  lights: TruthLight[];
  objects: ObjectFacts[];
  geometry: CasterGeometry;
  /** Irradiance below which a shadow would not show. */
  faintestLight: number;
  fog?: { near: number; far: number } | { density: number };
}

/** Words in one question to a caster's fragment shader: its draw, three vertices, and two barycentrics as floats. */
export const OPACITY_QUERY_WORDS = 6;
/** The answer for a discarded fragment; otherwise it is the fragment's opacity. */
export const DISCARDED = -1;
