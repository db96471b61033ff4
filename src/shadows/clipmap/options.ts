import type { CacheListener } from '../core/commit-log.ts';
import { filterSupportTexels } from '../core/filter.ts';
import { applySchema, COUNT, DISTANCE, FADE, finite, METRES, or, type Schema } from '../core/schema.ts';

export interface ClipmapOptions {
  /** The view depth up to which shadows are unfaded, in metres. */
  distance: number;
  /** Texels along a level's side, a multiple of 64. It is written to `light.shadow.mapSize`, which is then followed. */
  mapSize?: number;
  /** Each level reaches twice as far as the one before. Default: enough for the first to end within 16 m; at least 4. */
  levels?: number;
  /** Filter radius in texels, so that softness grows with the level. Default: follows `light.shadow.radius`. */
  radius?: number;
  /** Filter radius in metres, the same in every level that can resolve it. Replaces `radius`. */
  softness?: number;
  /** The share of a level's reach over which it fades into the next. */
  fade?: number;
  /** One array texture and one or two lookups, or a texture for each level, all of them sampled. */
  path?: 'array' | 'portable';
  /** Draws an update may spend on finer levels that receivers need now. The rest fall through to coarser ones. */
  correctionDraws?: number;
  /** Draws an update may spend on coverage that no receiver needs yet. */
  prefetchDraws?: number;
  /** Updates after which waiting work is done whatever the budget. */
  maxAge?: number;
  /** Updates that a moving caster must rest for before it returns to the cache. */
  settleFrames?: number;
  /** Degrees that the sun may turn before the cache is redrawn. */
  lightTolerance?: number;
  /** Cameras that keep a cache at one time. A further one takes over another's. */
  maxViews?: number;
  /** Receives the commit log. */
  onRecord?: CacheListener;
}

type Unset = 'radius' | 'softness' | 'onRecord';
export type ClipmapSettings = Required<Omit<ClipmapOptions, Unset>> & Pick<ClipmapOptions, Unset>;

const AMOUNT = finite('0 or more', (value) => value >= 0);
const BUDGET = or(AMOUNT, Infinity);

const SCHEMA: Schema<Omit<ClipmapSettings, 'levels'> & Pick<ClipmapOptions, 'levels'>> = {
  distance: [undefined, DISTANCE],
  mapSize: [1024, COUNT],
  levels: [undefined, or(COUNT, undefined)],
  radius: [undefined, or(AMOUNT, undefined)],
  softness: [undefined, or(METRES, undefined)],
  fade: [0.05, FADE],
  path: ['array', ['"array" or "portable"', (value) => value === 'array' || value === 'portable']],
  correctionDraws: [4096, BUDGET],
  prefetchDraws: [128, BUDGET],
  maxAge: [8, BUDGET],
  settleFrames: [30, or(COUNT, Infinity)],
  lightTolerance: [0.001, AMOUNT],
  maxViews: [8, COUNT],
  onRecord: [undefined, or(['a function', (value) => typeof value === 'function'], undefined)],
};

const FIRST_REACH_METRES = 16;
const MAX_LEVELS = 12;
/** Each level binds a texture and a sampler, and a shader is promised only 16. */
const MAX_PORTABLE_LEVELS = 6;

/** three treats a texture of one layer as no array, so a single level takes the portable path. */
export const usesArray = ({ path, levels }: ClipmapSettings): boolean => path === 'array' && levels > 1;

export function refuse(problem: string): never {
  throw new RangeError(`ClipmapShadowNode: ${problem}`);
}

/** How a map's side is spent. */
export interface MapGrid {
  size: number;
  /** Windows move, and strips are drawn, in steps of this many texels. */
  pageTexels: number;
  /** Kept around the receivers for the filter and the normal offset. */
  borderTexels: number;
  /** The widest filter that the border holds. */
  maxRadiusTexels: number;
}

export function mapGrid(size: number, radiusTexels: number): MapGrid {
  if (!Number.isInteger(size / 64) || size < 64) refuse(`mapSize must be a multiple of 64, not ${size}.`);
  const pageTexels = Math.max(size / 64, 4);
  const maxRadiusTexels = Math.max(Math.ceil(radiusTexels), size / 128, 2);
  const borderTexels = Math.ceil(filterSupportTexels(maxRadiusTexels)) + 2;
  if (pageTexels + borderTexels > size / 4) {
    refuse(
      `levels of ${size} texels cannot nest: a filter radius of ${radiusTexels.toFixed(1)} texels and the snap offset ` +
        `need ${pageTexels + borderTexels} at each edge, over a quarter of the map. Raise mapSize or soften less.`,
    );
  }
  return { size, pageTexels, borderTexels, maxRadiusTexels };
}

export function resolveOptions(options: ClipmapOptions): Readonly<ClipmapSettings> {
  const chosen = applySchema('ClipmapShadowNode', SCHEMA, options ?? {});
  const mostLevels = chosen.path === 'portable' ? MAX_PORTABLE_LEVELS : MAX_LEVELS;
  const derivedLevels = Math.ceil(Math.log2(chosen.distance / FIRST_REACH_METRES)) + 1;
  const { levels = Math.min(Math.max(derivedLevels, 4), mostLevels) } = chosen;
  if (levels > mostLevels) refuse(`levels must be from 1 to ${mostLevels} on the ${chosen.path} path, not ${levels}.`);
  if (chosen.radius !== undefined && chosen.softness !== undefined) {
    refuse('give radius (texels) or softness (metres), not both.');
  }
  mapGrid(chosen.mapSize, chosen.radius ?? 0);
  return Object.freeze({ ...chosen, levels });
}
