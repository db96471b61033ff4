import type { Level } from './level.ts';
import type { ViewCache } from './view-cache.ts';

/** The authored softness: in metres if that is given, else in texels of each level. */
export interface Softness {
  metres: number | undefined;
  texels: number;
}

/**
 * A level's filter radius in its own texels: where it takes over from the level before, and from halfway on.
 * Through a fade both levels use the same radius in metres, so softness has no step.
 */
export function radiiTexels(view: ViewCache, level: Level, softness: Softness): [number, number] {
  const metres = ({ texelMetres }: Level): number =>
    Math.min(softness.metres ?? softness.texels * texelMetres, view.grid.maxRadiusTexels * texelMetres);
  const texels = (of: Level): number => Math.max(metres(of) / level.texelMetres, 0.5);
  return [texels(view.levels[level.index - 1] ?? level), texels(level)];
}
