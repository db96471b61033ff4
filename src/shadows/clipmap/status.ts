import type { Box3 } from 'three/webgpu';
import type { LightBasis, LightBounds } from '../core/light-basis.ts';

/** One camera's cache, between updates. */
export interface ClipmapStatus {
  /** The camera's name in the commit log. */
  view: string;
  /** The newest change to casters or light that the node knows of. */
  contentEpoch: number;
  /** The newest one that this camera's receivers sample. */
  committedEpoch: number;
  /** Rises when a level's desired window moves, whether or not anything is drawn. */
  desiredCoverageEpoch: number;
  /** Rises with each update that commits. */
  commitSerial: number;
  /** Differs whenever the textures are other ones. */
  resourceGeneration: number;
  /** The share of the desired windows that is not committed, averaged over levels. */
  debt: number;
  /** The same for the parts that receivers need now: they fall through to a coarser level there. */
  invalidCoverage: number;
  /** Updates that the longest-waiting level has had no work done in. */
  age: number;
  /** The sun's basis at the last update. While it turns, a level's shadows lag behind that by up to half a texel. */
  basis: LightBasis;
}

export interface ClipmapCommit {
  level: number;
  overlay: boolean;
  reason: string;
  /** What was drawn, in the level's light space. Empty for a withdrawal. */
  regionsLight: LightBounds[];
  draws: number;
}

/** What one update did. */
export interface ClipmapUpdate extends ClipmapStatus {
  commits: ClipmapCommit[];
  /** World bounds, old and new, of the changed casters. A box is infinite where a shader places the vertices. */
  changedBounds: Box3[];
  /** Any receiver's shadow may have changed: the light or the grid did, or a level became valid or invalid. */
  changedEverywhere: boolean;
}
