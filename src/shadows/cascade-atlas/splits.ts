import type { CascadeSettings } from './settings.ts';

/** The view depths, in metres, at which one cascade is sampled. */
export interface CascadeRange {
  /** Where the cascade before it begins to fade. */
  from: number;
  fadeFrom: number;
  to: number;
}

export interface ViewDepths {
  near: number;
  far: number;
  isOrthographicCamera?: boolean;
}

/**
 * Practical splits, halfway between uniform and logarithmic. An orthographic view has no foreshortening to follow,
 * so its splits are uniform. The last cascade fades out beyond `distance`.
 */
export function cascadeRanges(
  { near, far, isOrthographicCamera }: ViewDepths,
  { distance, cascades, blend }: Pick<CascadeSettings, 'distance' | 'cascades' | 'blend'>,
): CascadeRange[] {
  const end = Math.max(Math.min(distance, far), near + distance * 1e-3);
  const split = (index: number): number => {
    const uniform = near + ((end - near) * index) / cascades;
    return isOrthographicCamera || near <= 0 ? uniform : (uniform + near * (end / near) ** (index / cascades)) / 2;
  };
  const ranges: CascadeRange[] = [];
  for (let index = 0; index < cascades; index++) {
    const from = ranges.at(-1)?.fadeFrom ?? near;
    const width = blend * (split(index + 1) - split(index));
    ranges.push(
      index < cascades - 1
        ? { from, fadeFrom: split(index + 1) - width, to: split(index + 1) }
        : { from, fadeFrom: end, to: Math.max(end, Math.min(end + width, far)) },
    );
  }
  return ranges;
}
