import type { Triple } from '../model/config/plan.ts';
import { type LightPose, rayToLight } from '../model/geometry/light-facts.ts';
import type { Surface } from '../model/geometry/surface.ts';
import { moved } from '../model/geometry/vector.ts';
import { threshold } from '../model/thresholds.ts';
import type { RayOutcome, Tracer } from './rays/tracer.ts';
import type { Hit, Ray } from './rays/triangle-tree.ts';

const LIFT_PIXELS = threshold('truth.rayLift');
const RAYS_AT_ONCE = 1 << 16;

/**
 * What rays say of one light at each pixel of a view. It is given no shadow setting and no rendered shadow, so one
 * serves every rendering of the same view.
 */
export class GroundTruth {
  readonly surface: Surface;
  readonly tracer: Tracer;
  private readonly light: LightPose;
  private readonly ignored: Set<number>;
  private readonly outcomes: (RayOutcome | undefined)[];
  private readonly variants = new Map<string, GroundTruth>();

  constructor(surface: Surface, tracer: Tracer, { type, position, towardsLight }: LightPose, ignored: number[] = []) {
    this.surface = surface;
    this.tracer = tracer;
    this.light = { type, position, towardsLight };
    this.ignored = new Set(ignored);
    this.outcomes = new Array(surface.pixels).fill(undefined);
  }

  /** The same view as if these objects cast nothing. */
  without(objects: number[]): GroundTruth {
    if (objects.length === 0) return this;
    const variant = this.variants.get(`${objects}`) ?? new GroundTruth(this.surface, this.tracer, this.light, objects);
    this.variants.set(`${objects}`, variant);
    return variant;
  }

  /** Casts the rays of those pixels that it does not know yet. */
  async cover(pixels: number[]): Promise<void> {
    const unknown = pixels.filter((pixel) => !this.outcomes[pixel]);
    for (let first = 0; first < unknown.length; first += RAYS_AT_ONCE) {
      const batch = unknown.slice(first, first + RAYS_AT_ONCE);
      const outcomes = await this.tracer.cast(batch.map((pixel) => this.rayAt(pixel)));
      for (const [index, pixel] of batch.entries()) this.outcomes[pixel] = outcomes[index];
    }
  }

  /** Of a pixel that has been covered. */
  outcomeAt(pixel: number): RayOutcome {
    return this.outcomes[pixel] as RayOutcome;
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
}
