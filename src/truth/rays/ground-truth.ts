import { indicesWhere } from '../../model/collections.ts';
import type { Triple } from '../../model/config/plan.ts';
import type { CasterDraw } from '../../model/evidence/truth-sample.ts';
import { type LightPose, rayToLight } from '../../model/geometry/light-facts.ts';
import type { Surface } from '../../model/geometry/surface.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { firstVertexOf, type TreeData } from './batch.ts';
import { drawIndexOf, type Ray } from './hit.ts';
import { BLOCKER, type Met, NOTHING, noteAll, nothingMet, type RayOutcome, Tracer } from './tracer.ts';

const [FEWEST_RAYS, MOST_RAYS] = [1 << 14, 1 << 16];
/** So many batches are under way, so that other threads cast rays while this one makes the next. */
const BATCHES_AT_ONCE = 16;
const UNTRACED = 255;

/** What rays met at each pixel of one view under one light, for each set of assumptions about its casters. */
export type Traced = Map<string, Met>;

/**
 * What rays say of one light at each pixel of a view. It is given no shadow setting and no rendered shadow, so what it
 * has `traced` serves every rendering of the same view.
 */
export class GroundTruth {
  readonly surface: Surface;
  readonly tracer: Tracer;
  /** By pixel, for those that have been covered. */
  readonly met: Met;
  private readonly light: LightPose;
  private readonly traced: Traced;

  constructor(surface: Surface, tracer: Tracer, light: LightPose, traced: Traced) {
    [this.surface, this.tracer, this.light, this.traced] = [surface, tracer, light, traced];
    const key = [...tracer.assumed].join();
    this.met = traced.get(key) ?? nothingMet(surface.pixels);
    if (!traced.has(key)) this.met.sorts.fill(UNTRACED);
    traced.set(key, this.met);
  }

  /** The same view as if some objects were of another sort. */
  assuming(objects: number[], sort: number): GroundTruth {
    const { casters, services, assumed } = this.tracer;
    const all = new Map([...assumed, ...objects.map((object) => [object, sort] as const)]);
    return new GroundTruth(this.surface, new Tracer(casters, services, all), this.light, this.traced);
  }

  /** Casts the rays of those pixels that it does not know yet. */
  async cover(pixels: ArrayLike<number>): Promise<Met> {
    const { sorts } = this.met;
    let unknown = indicesWhere(pixels.length, (at) => sorts[pixels[at]] === UNTRACED);
    for (let at = 0; at < unknown.length; at++) unknown[at] = pixels[unknown[at]];
    const size = Math.min(MOST_RAYS, Math.max(FEWEST_RAYS, Math.ceil(unknown.length / BATCHES_AT_ONCE)));
    const work = async (): Promise<void> => {
      while (unknown.length > 0) {
        const [batch, point] = [unknown.subarray(-size), [0.5, 0.5, 0.5] as Triple];
        unknown = unknown.subarray(0, -size);
        noteAll(this.met, batch, await this.tracer.trace(batch.length, (index) => this.rayAt(batch[index], point)));
      }
    };
    await Promise.all(Array.from({ length: BATCHES_AT_ONCE }, work));
    return this.met;
  }

  /** The draw that decided the pixel's ray, if any did. */
  casterAt(pixel: number): CasterDraw | undefined {
    const [{ geometry, tree }, sort] = [this.tracer.casters, this.met.sorts[pixel]];
    if (!tree || sort === NOTHING || sort > BLOCKER) return undefined;
    return geometry.draws[drawIndexOf(geometry, tree, this.met.triangles[pixel])];
  }

  /** Equal for pixels whose rays met the same instance of the same draw. */
  instanceAt(pixel: number): number {
    return firstVertexOf(this.tracer.casters.tree as TreeData, this.met.triangles[pixel]);
  }

  outcomeAt(pixel: number): RayOutcome {
    return this.tracer.outcomeOf(this.met, pixel, this.rayAt(pixel));
  }

  /** A loop over many pixels can give the `point` to fill. */
  rayAt(pixel: number, point?: Triple): Ray {
    const { surface } = this;
    const lift = TRUTH.rayLift * surface.pixelWidthAt(pixel);
    const [origin, normal] = [surface.positionAt(pixel, point), surface.faceNormalAt(pixel)];
    for (let axis = 0; axis < 3; axis++) origin[axis] += normal[axis] * lift;
    return this.rayFrom(origin);
  }

  rayFrom(origin: Triple, skips?: Ray['skips']): Ray {
    const { direction, distance } = rayToLight(this.light, origin);
    return { origin, direction, distance, skips };
  }
}
