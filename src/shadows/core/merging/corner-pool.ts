import type { Renderer } from 'three/webgpu';
import type { GeometrySource } from '../caster-sources.ts';
import { MOST_VECTORS, VectorStore } from './vector-store.ts';

/** A box's worth. Each further size of slot is twice the one before. */
const SMALLEST_SLOT_CORNERS = 36;
/** Pooled triangles share no vertices. Beyond this, that costs the GPU more than a draw of their own costs the CPU. */
const LARGEST_SLOT_CORNERS = 4608;
/** A geometry that has changed more often than this would fill the pool with its old shapes. */
const MOST_REVISIONS = 3;
const LEAST_CAPACITY = 2 ** 14;
/** A pool that grows keeps this much more than one pass needs. */
const HEADROOM = 1.5;

/** The corners of the slot that holds a geometry's triangles; 0 if it is not one for the pool. */
export function slotCornersOf({ corners, volatile, revision }: GeometrySource): number {
  if (corners > LARGEST_SLOT_CORNERS || volatile || revision > MOST_REVISIONS) return 0;
  let slot = SMALLEST_SLOT_CORNERS;
  while (slot < corners) slot *= 2;
  return slot;
}

const total = (sources: Iterable<GeometrySource>): number =>
  [...sources].reduce((sum, source) => sum + slotCornersOf(source), 0);

/** The triangles of small geometries in one store, so that one draw can show casters of different shapes. */
export class CornerPool {
  readonly store = new VectorStore();
  private slots = new WeakMap<GeometrySource, { first: number; revision: number }>();
  private used = 0;
  /** The corners that found no room since the pool was last emptied. */
  private refused = 0;

  /** Takes in as many of one pass's geometries as there is room for. Returns whether the store was replaced. */
  hold(renderer: Renderer, sources: GeometrySource[]): boolean {
    const { store } = this;
    let absent = new Set(sources.filter((source) => this.firstCornerOf(source) === undefined));
    if (absent.size === 0) return false;
    let grows = false;
    if (this.used + total(absent) > store.capacity) {
      const all = new Set(sources);
      grows = store.reserve(Math.max(HEADROOM * total(all), LEAST_CAPACITY));
      // Starting afresh frees the slots of geometries that are gone. At full size that waits until doing without
      // them has cost as much, so that a world which does not fit is not uploaded over and over.
      const repays = store.capacity < MOST_VECTORS || (this.refused > MOST_VECTORS && total(all) <= MOST_VECTORS);
      if (grows || repays) [this.slots, this.used, this.refused, absent] = [new WeakMap(), 0, 0, all];
    }
    const first = this.used;
    const floats = new Float32Array(4 * Math.min(total(absent), store.capacity - first));
    for (const source of absent) {
      const corners = slotCornersOf(source);
      if (this.used + corners > store.capacity) this.refused += corners;
      else {
        writeCorners(floats.subarray(4 * (this.used - first)), source);
        this.slots.set(source, { first: this.used, revision: source.revision });
        this.used += corners;
      }
    }
    store.write(renderer, first, floats.subarray(0, 4 * (this.used - first)));
    return grows;
  }

  /** Undefined unless the pool holds the geometry as it is now. */
  firstCornerOf(source: GeometrySource): number | undefined {
    const slot = this.slots.get(source);
    return slot?.revision === source.revision ? slot.first : undefined;
  }
}

/** The rest of the slot stays 0, which makes triangles of no area. */
function writeCorners(floats: Float32Array, { geometry, corners }: GeometrySource): void {
  const { index, attributes, drawRange } = geometry;
  const { position } = attributes;
  for (let corner = 0; corner < corners; corner++) {
    const vertex = index ? index.getX(drawRange.start + corner) : drawRange.start + corner;
    floats[4 * corner] = position.getX(vertex);
    floats[4 * corner + 1] = position.getY(vertex);
    floats[4 * corner + 2] = position.itemSize > 2 ? position.getZ(vertex) : 0;
  }
}
