import type { Side } from 'three/webgpu';
import type { Caster } from '../caster.ts';
import type { GeometrySource, MaterialSource } from '../caster-sources.ts';
import { slotCornersOf } from './corner-pool.ts';

/** Casters that one draw shows. */
export interface Group {
  /** Their one geometry, or the corners of their slots in the pool. */
  shape: GeometrySource | number;
  /** Their one material, or the side that their plain materials draw. */
  surface: MaterialSource | Side;
  casters: Caster[];
}

/** A material that is not plain needs a shader of its own to be merged, which fewer casters do not repay. */
const LEAST_SHADED_CASTERS = 4;
/** From this many casters of one geometry on, a draw of their own, which shares vertices, is worth it. */
const LEAST_UNPOOLED_CASTERS = 16;
/** The casters of a merged draw that cost the CPU as much as one draw does, with a margin for the GPU's work. */
const CASTERS_PER_DRAW = 16;
/** In one pass. Their records take 16 MiB. */
const MOST_MERGED_CASTERS = 2 ** 18;

class Groups {
  readonly all: Group[] = [];
  private readonly byShape = new Map<Group['shape'], Map<Group['surface'], Group>>();
  private last: Group | undefined;

  of(shape: Group['shape'], surface: Group['surface']): Group {
    if (this.last?.shape === shape && this.last.surface === surface) return this.last;
    const bySurface = this.byShape.get(shape) ?? new Map<Group['surface'], Group>();
    this.byShape.set(shape, bySurface);
    this.last = bySurface.get(surface);
    if (!this.last) {
      this.last = { shape, surface, casters: [] };
      bySurface.set(surface, this.last);
      this.all.push(this.last);
    }
    return this.last;
  }
}

/** Whether the pool is the place for a caster's triangles. */
export const suitsPool = ({ mergeable, materials, geometry }: Caster): boolean =>
  mergeable &&
  materials[0].plainSide !== null &&
  geometry.casters < LEAST_UNPOOLED_CASTERS &&
  slotCornersOf(geometry) > 0;

/** Sorts a pass's casters into merged draws, and those that three must draw one by one. */
export function groupCasters(casters: readonly Caster[], isPooled = suitsPool): { groups: Group[]; singles: Caster[] } {
  const singles: Caster[] = [];
  const groups = new Groups();
  let merged = 0;
  for (const caster of casters) {
    const { geometry } = caster;
    const material = caster.materials[0];
    const shape = isPooled(caster) ? slotCornersOf(geometry) : geometry;
    if (!caster.mergeable || merged++ >= MOST_MERGED_CASTERS) singles.push(caster);
    else groups.of(shape, material.plainSide ?? material).casters.push(caster);
  }
  return { groups: groups.all, singles };
}

/** Whether a merged draw is worth a shader of its own. */
export const repaysShader = ({ surface, casters }: Group): boolean =>
  typeof surface === 'number' || casters.length >= LEAST_SHADED_CASTERS;

/** What a pass over these casters costs, in draws. */
export function drawCostOf(casters: readonly Caster[]): number {
  const { groups, singles } = groupCasters(casters);
  const draws = groups.reduce((sum, group) => sum + (repaysShader(group) ? 1 : group.casters.length), singles.length);
  return draws + Math.floor((casters.length - singles.length) / CASTERS_PER_DRAW);
}
