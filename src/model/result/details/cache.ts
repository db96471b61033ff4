/** The commit timeline. Frames are numbered as in the trace; warm-up is left out. */
export interface CacheDetails {
  frames: number;
  /** One for each light, view, level and overlay. */
  lanes: {
    name: string;
    /** At most one a frame. Draws are those seen at the WebGPU API. */
    commits: { frame: number; reason: string; draws: number }[];
    /** Those in which receivers sampled content that had changed since it was drawn. */
    staleFrames?: number[];
  }[];
}
