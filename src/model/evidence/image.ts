/** 8-bit RGBA, rows top to bottom, with no padding. */
export interface Image {
  width: number;
  height: number;
  data: Uint8Array;
}

export const PICTURE_ROLES = [
  'actual',
  'expected',
  'before',
  'after',
  'baseline',
  'diff',
  'truth-overlay',
  'shimmer-heat',
  'shimmer-frame',
  'shadow-map',
  'cascade-tint',
  'other',
] as const;

/** A PNG in the case's evidence folder, and what a report needs to show it. */
export interface Picture {
  file: string;
  role: (typeof PICTURE_ROLES)[number];
  /** Pictures of one group belong together: a baseline, actual and diff, or a heat map and its frames. */
  group: string;
  caption: string;
  legend?: { colour: string; meaning: string }[];
}
