// Why each pixel of one frame has the shadow that it has. The viewer bundles this file.

/** Seen from above, in world units from the camera. */
export type PlanPoint = [right: number, down: number];

export interface PlanFrustum {
  /** The near plane's four, and then the far plane's in the same order. */
  corners: PlanPoint[];
  /** Where it cuts the level of the ground. */
  footprint: PlanPoint[];
}

export const FRUSTUM_EDGES = [0, 1, 2, 3].flatMap((at) => [
  [at, (at + 1) % 4],
  [at + 4, ((at + 1) % 4) + 4],
  [at, at + 4],
]);

export const COVERAGES = ['inside', 'partly outside', 'outside'] as const;

/** The casters' bounds are the user's geometry, so a plan is stored only where samples are. */
export interface ScenePlan {
  /** The left and the right edge of what the camera sees. */
  sight: PlanPoint[];
  casters: { name: string; min: PlanPoint; max: PlanPoint }[];
  /** Of which `casters` may be a share. */
  casterCount: number;
  /** `coverage` has an index into `COVERAGES` for each caster. */
  lights: { position?: PlanPoint; frustums: PlanFrustum[]; coverage: number[] }[];
}

export interface InspectionHeader {
  version: typeof INSPECTION_VERSION;
  /** In cells, of one pixel or of several. */
  width: number;
  height: number;
  objects: string[];
  faultKinds: string[];
  lights: { name: string; maps: string[] }[];
  plan?: ScenePlan;
}

/**
 * A light has a number of each kind for each cell, which is 0 where it does not apply. `blocker` and `map` are `NONE`,
 * or an index counted from `FIRST`; `shade` and `fault` are indices counted from 1. Texel sizes are too coarse to give
 * a surface's depth away.
 */
export const LIGHT_PLANES = ['blocker', 'map', 'texelMetres', 'texelPixels', 'shade', 'fault'] as const;
export type LightPlanes = Record<(typeof LIGHT_PLANES)[number], Uint16Array>;
export const [NONE, FIRST] = [1, 2];
export const SHADES = ['in shadow', 'partly in shadow', 'lit'];

/** Texels are sized for a screen of this height, whatever size the check ran at. */
export const SCREEN_PIXELS = 1080;
const [STEPS_PER_DOUBLING, STEP_OF_ONE] = [4, 200];
export const stepOf = (size: number): number => STEP_OF_ONE + Math.round(STEPS_PER_DOUBLING * Math.log2(size));
export const sizeAt = (step: number): number => 2 ** ((step - STEP_OF_ONE) / STEPS_PER_DOUBLING);

export const INSPECTION_VERSION = 1;

/** Its file is gzipped: the header as a line of JSON, and then the `cells`. */
export interface Inspection extends InspectionHeader {
  cells: Uint16Array;
  /** An index into `objects`, counted from `FIRST`. */
  receiver: Uint16Array;
  planes: LightPlanes[];
}

/** Divides `cells` into planes. Without any, they start at 0. */
export function inspectionOf(header: InspectionHeader, given?: Uint16Array): Inspection {
  const count = header.width * header.height;
  const cells = given ?? new Uint16Array(count * (1 + header.lights.length * LIGHT_PLANES.length));
  let taken = 0;
  const next = (): Uint16Array => cells.subarray(taken * count, ++taken * count);
  const planesOfLight = (): LightPlanes =>
    Object.fromEntries(LIGHT_PLANES.map((name) => [name, next()])) as LightPlanes;
  return { ...header, cells, receiver: next(), planes: header.lights.map(planesOfLight) };
}

/** An inspection lies beside the picture that it explains. Evidence is whole without it. */
export const inspectionFileOf = (picture: string): string | undefined =>
  picture.endsWith('.picture.png') ? picture.replace(/picture\.png$/, 'inspection') : undefined;
