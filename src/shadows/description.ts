/** One map as receivers sample it now: a cascade, a level or a cube face. */
export interface MapDescription {
  name: string;
  /** Column-major, float64. The map covers x and y in [-1, 1], and z in [0, 1] with 0 nearest to the light. */
  worldToClip: number[];
  /** Texels across that range of x and of y. */
  width: number;
  height: number;
  /** The farthest that the filter reads from its centre, the bilinear footprint included. */
  supportTexels: number;
  depthBiasMetres: number;
  normalBiasMetres: number;
  /** The range of view depth in which receivers choose this map. Absent: wherever it covers them. */
  viewDepthMetres?: [number, number];
  /** The share of this map's range or extent over which it fades into the next. */
  fade?: number;
}

/** What a shadow node's `describeShadow(camera)` claims. Tolerances are derived from it; truth is not. */
export interface ShadowDescription {
  kind: string;
  /** The view depth up to which the node promises unfaded shadows. */
  distanceMetres?: number;
  /** Finest first. */
  maps: MapDescription[];
}
