import type { Level } from './level.ts';
import type { ViewCache } from './view-cache.ts';

/** The authored softness: in metres if that is given, else in texels of each level. */
export interface Softness {
  metres: number | undefined;
  texels: number;
}

/**
 * A level's filter radius in its own texels: where it stands alone, and where it has faded out. Through the fade
 * both levels use the same radius in metres, so softness has no step.
 */
export function radiiTexels(view: ViewCache, level: Level, softness: Softness): [number, number] {
  const metres = ({ texelMetres }: Level): number =>
    Math.max(softness.metres ?? softness.texels * texelMetres, 0.5 * texelMetres);
  const texels = (of: Level): number => Math.min(metres(of) / level.texelMetres, view.grid.maxRadiusTexels);
  return [texels(level), texels(view.levels[level.index + 1] ?? level)];
}
