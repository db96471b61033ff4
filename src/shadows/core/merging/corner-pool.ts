import type { Renderer } from 'three/webgpu';
import type { GeometrySource } from '../caster-sources.ts';
import { VectorStore } from './vector-store.ts';

/** A box's worth. Each further size of slot is twice the one before. */
const SMALLEST_SLOT_CORNERS = 36;
/** Pooled triangles share no vertices. Beyond this, that costs the GPU more than a draw of their own costs the CPU. */
const LARGEST_SLOT_CORNERS = 1152;
/** A geometry that has changed more often than this would fill the pool with its old shapes. */
const MOST_REVISIONS = 3;
const LEAST_CAPACITY = 2 ** 14;

/** The corners of the slot that holds a geometry's triangles; 0 if it is not one for the pool. */
export function slotCornersOf({ corners, volatile, revision }: GeometrySource): number {
  if (corners > LARGEST_SLOT_CORNERS || volatile || revision > MOST_REVISIONS) return 0;
  let slot = SMALLEST_SLOT_CORNERS;
  while (slot < corners) slot *= 2;
  return slot;
}

/** The triangles of small geometries in one store, so that one draw can show casters of different shapes. */
export class CornerPool {
  readonly store = new VectorStore();
  private slots = new WeakMap<GeometrySource, { first: number; revision: number }>();
  private used = 0;

  /** Makes sure that all of these are in the pool. Returns whether the store was replaced. */
  hold(renderer: Renderer, sources: GeometrySource[]): boolean {
    const total = (some: GeometrySource[]): number => some.reduce((sum, source) => sum + slotCornersOf(source), 0);
    let absent = sources.filter((source) => this.slots.get(source)?.revision !== source.revision);
    if (absent.length === 0) return false;
    // Starting afresh is also how the slots of geometries that are gone come free.
    const overflows = this.used + total(absent) > this.store.capacity;
    const grows = overflows && 2 * total(sources) > this.store.capacity;
    if (grows) this.store.resize(Math.max(2 * total(sources), LEAST_CAPACITY));
    if (overflows) [this.slots, this.used, absent] = [new WeakMap(), 0, sources];
    const first = this.used;
    for (const source of absent) this.append(source);
    this.store.upload(renderer, first, this.used);
    return grows;
  }

  firstCornerOf(source: GeometrySource): number {
    return this.slots.get(source)?.first ?? 0;
  }

  /** The rest of the slot is triangles of no area. */
  private append(source: GeometrySource): void {
    const { floats } = this.store;
    const { index, attributes, drawRange } = source.geometry;
    const { position } = attributes;
    const first = this.used;
    this.used += slotCornersOf(source);
    this.slots.set(source, { first, revision: source.revision });
    floats.fill(0, 4 * first, 4 * this.used);
    for (let corner = 0; corner < source.corners; corner++) {
      const vertex = index ? index.getX(drawRange.start + corner) : drawRange.start + corner;
      const at = 4 * (first + corner);
      floats[at] = position.getX(vertex);
      floats[at + 1] = position.getY(vertex);
      floats[at + 2] = position.itemSize > 2 ? position.getZ(vertex) : 0;
    }
  }
}
