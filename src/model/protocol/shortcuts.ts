/** Work that is left out to save time. No finding or number may depend on whether it is. */
export const SHORTCUTS = [
  /** A pass whose pixels no check reads is counted, and not rasterised. */
  'unread-passes',
  /** A WebGPU pass that would draw again what its targets hold is not submitted. */
  'repeated-passes',
  /** Nor is a view replayed again whose inputs are those of an earlier reading. It needs `repeated-passes`. */
  'repeated-readings',
  /** Trees and rays are kept for the scene's other views, topologies and settings. */
  'repeated-rays',
] as const;

export type Shortcut = (typeof SHORTCUTS)[number];
