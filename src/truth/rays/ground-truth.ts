import type { Triple } from '../../model/config/plan.ts';
import { type LightPose, rayToLight } from '../../model/geometry/light-facts.ts';
import type { Surface } from '../../model/geometry/surface.ts';
import { moved } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import { RAY_WORDS } from './batch.ts';
import type { Hit, Ray } from './hit.ts';
import { type Met, NOTHING, note, nothingMet, type RayOutcome, type Tracer } from './tracer.ts';

const LIFT_PIXELS = threshold('truth.rayLift');
const [FEWEST_RAYS, MOST_RAYS] = [1 << 14, 1 << 16];
/** So many batches are under way, so that other threads cast rays while this one makes the next. */
const BATCHES_AT_ONCE = 16;
const UNTRACED = 255;

/** Threads read a batch where it lies, and the next is written over it: fresh memory costs more than the rays. */
const idleBatches: Float64Array[] = [];

/** What rays met at each pixel of one view under one light, for each set of assumptions about its casters. */
export type Traced = Map<string, Met>;

/**
 * What rays say of one light at each pixel of a view. It is given no shadow setting and no rendered shadow, so what it
 * has `traced` serves every rendering of the same view.
 */
export class GroundTruth {
  readonly surface: Surface;
  readonly tracer: Tracer;
  private readonly light: LightPose;
  private readonly traced: Traced;
  private readonly ignored: Set<number>;
  private readonly met: Met;

  constructor(
    surface: Surface,
    tracer: Tracer,
    light: LightPose,
    traced: Traced,
    ignored: number[] = [],
    opaque: number[] = [],
  ) {
    this.surface = surface;
    this.tracer = tracer.withOpaque(opaque);
    this.light = light;
    this.traced = traced;
    this.ignored = new Set(ignored);
    const known = traced.get(`${ignored} ${opaque}`);
    this.met = known ?? nothingMet(surface.pixels);
    if (!known) this.met.sorts.fill(UNTRACED);
    traced.set(`${ignored} ${opaque}`, this.met);
  }

  /** The same view as if some objects cast nothing, and others stopped all light. */
  assuming(ignored: number[], opaque: number[] = []): GroundTruth {
    return new GroundTruth(this.surface, this.tracer, this.light, this.traced, ignored, opaque);
  }

  /** Casts the rays of those pixels that it does not know yet. */
  async cover(pixels: ArrayLike<number>): Promise<void> {
    let unknown = this.untraced(pixels);
    const size = Math.min(MOST_RAYS, Math.max(FEWEST_RAYS, Math.ceil(unknown.length / BATCHES_AT_ONCE)));
    const work = async (): Promise<void> => {
      while (unknown.length > 0) {
        const batch = unknown.subarray(0, size);
        unknown = unknown.subarray(size);
        const rayAt = this.ignored.size > 0 ? (index: number): Ray => this.rayAt(batch[index]) : undefined;
        const rays = idleBatches.pop() ?? new Float64Array(new SharedArrayBuffer(MOST_RAYS * RAY_WORDS * 8));
        this.keep(batch, await this.tracer.trace(this.pack(batch, rays), rayAt));
        idleBatches.push(rays);
      }
    };
    await Promise.all(Array.from({ length: BATCHES_AT_ONCE }, work));
  }

  /** These five are of a pixel that has been covered. */
  sortAt(pixel: number): number {
    return this.met.sorts[pixel];
  }

  drawIndexAt(pixel: number): number {
    return this.met.sorts[pixel] === NOTHING ? -1 : this.tracer.drawIndexOf(this.met.triangles[pixel]);
  }

  /** Equal for pixels whose rays met the same instance of the same draw. */
  instanceAt(pixel: number): number {
    return this.tracer.firstVertexOf(this.met.triangles[pixel]);
  }

  distanceAt(pixel: number): number {
    return this.met.distances[pixel];
  }

  outcomeAt(pixel: number): RayOutcome {
    return this.tracer.outcomeOf(this.met, pixel, this.rayAt(pixel));
  }

  rayAt(pixel: number): Ray {
    const { surface } = this;
    const lift = LIFT_PIXELS * surface.pixelWidthAt(pixel);
    return this.rayFrom(moved(surface.positionAt(pixel), surface.faceNormalAt(pixel), lift));
  }

  rayFrom(origin: Triple, skips?: (hit: Hit) => boolean): Ray {
    const { ignored } = this;
    const { direction, distance } = rayToLight(this.light, origin);
    if (ignored.size === 0) return { origin, direction, distance, skips };
    return { origin, direction, distance, skips: (hit) => ignored.has(hit.draw.object) || skips?.(hit) === true };
  }

  private untraced(pixels: ArrayLike<number>): Int32Array {
    const unknown = new Int32Array(pixels.length);
    let count = 0;
    for (let at = 0; at < pixels.length; at++)
      if (this.met.sorts[pixels[at]] === UNTRACED) unknown[count++] = pixels[at];
    return unknown.subarray(0, count);
  }

  private keep(pixels: Int32Array, { sorts, triangles, distances }: Met): void {
    for (let at = 0; at < pixels.length; at++) note(this.met, pixels[at], sorts[at], triangles[at], distances[at]);
  }

  /** The rays of `rayAt`, with no object made for any. */
  private pack(pixels: Int32Array, batch: Float64Array): Float64Array {
    const { surface, light } = this;
    const start = this.tracer.casters.geometry.origin;
    const point = surface.positionAt(pixels[0]);
    for (let index = 0, at = 0; index < pixels.length; index++, at += RAY_WORDS) {
      const normal = surface.faceNormalAt(pixels[index]);
      const lift = LIFT_PIXELS * surface.pixelWidthAt(pixels[index]);
      surface.positionAt(pixels[index], point);
      for (let axis = 0; axis < 3; axis++) point[axis] += normal[axis] * lift;
      const { direction, distance } = rayToLight(light, point);
      for (let axis = 0; axis < 3; axis++) {
        batch[at + axis] = point[axis] - start[axis];
        batch[at + 3 + axis] = direction[axis];
      }
      batch[at + 6] = distance;
    }
    return batch.subarray(0, pixels.length * RAY_WORDS);
  }
}
