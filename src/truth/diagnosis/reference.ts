import type { Triple } from '../../model/config/plan.ts';
import type { TruthLight, TruthSample } from '../../model/evidence/truth-sample.ts';
import { clipOf, isWithinSides, mapIndexAt, rayToLight, shareOfLight } from '../../model/geometry/light-facts.ts';
import type { Surface } from '../../model/geometry/surface.ts';
import { moved } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import type { Trace, Tracer } from '../rays/tracer.ts';
import type { Hit, Ray } from '../rays/triangle-tree.ts';

export const [BLOCKED, LIT, UNCHECKED, UNJUDGED] = [0, 1, 2, 3];

const LIFT_PIXELS = threshold('truth.rayLift');
const RAYS_AT_ONCE = 1 << 16;
const HOUSING_PROBES = 48;

function fogTransmittance({ fog }: TruthSample, depth: number): number {
  if (!fog) return 1;
  if ('density' in fog) return Math.exp(-((fog.density * depth) ** 2));
  const share = Math.min(1, Math.max(0, (depth - fog.near) / (fog.far - fog.near)));
  return 1 - share * share * (3 - 2 * share);
}

/** One light's true and rendered visibility at each pixel of a sample. */
export class Reference {
  readonly sample: TruthSample;
  readonly surface: Surface;
  readonly tracer: Tracer;
  readonly light: TruthLight;
  readonly lightIndex: number;
  /** `BLOCKED` or `LIT`; `UNCHECKED` where truth cannot be established; `UNJUDGED` where no shadow is wanted or shows. */
  readonly truth: Uint8Array;
  /** As rendered, with the authored shadow intensity taken out. */
  readonly seen: Float32Array;
  /** Kept only where the two disagree. */
  readonly traces = new Map<number, Trace>();
  private housings = new Set<number>();

  constructor(sample: TruthSample, surface: Surface, tracer: Tracer, lightIndex: number) {
    this.sample = sample;
    this.surface = surface;
    this.tracer = tracer;
    this.lightIndex = lightIndex;
    this.light = sample.lights[lightIndex];
    this.truth = new Uint8Array(surface.pixels).fill(UNJUDGED);
    this.seen = new Float32Array(surface.pixels);
  }

  async establish(distanceMetres = this.light.distanceMetres ?? Number.POSITIVE_INFINITY): Promise<void> {
    const pixels = this.pixelsToTrace(distanceMetres);
    this.housings = this.findHousings(pixels);
    for (let first = 0; first < pixels.length; first += RAYS_AT_ONCE) {
      const batch = pixels.slice(first, first + RAYS_AT_ONCE);
      const traces = await this.tracer.trace(batch.map((pixel) => this.rayFrom(this.originAt(pixel))));
      for (const [index, pixel] of batch.entries()) {
        const trace = traces[index];
        this.truth[pixel] = trace.state === 'unknown' ? UNCHECKED : trace.state === 'lit' ? LIT : BLOCKED;
        if (trace.state !== 'unknown' && this.errorAt(pixel) > 0.1) this.traces.set(pixel, trace);
      }
    }
  }

  isChecked(pixel: number): boolean {
    return this.truth[pixel] <= LIT;
  }

  errorAt(pixel: number): number {
    return Math.abs(this.seen[pixel] - this.truth[pixel]);
  }

  objectAt(pixel: number): number {
    return this.sample.receivers[this.surface.drawAt(pixel)].object;
  }

  originAt(pixel: number): Triple {
    const { surface } = this;
    return moved(surface.positionAt(pixel), surface.faceNormalAt(pixel), LIFT_PIXELS * surface.pixelWidthAt(pixel));
  }

  mapIndexAt(pixel: number): number {
    return mapIndexAt(this.light, this.surface.positionAt(pixel), this.surface.depthAt(pixel));
  }

  rayFrom(origin: Triple, skips?: (hit: Hit) => boolean): Ray {
    const { housings } = this;
    const { direction, distance } = rayToLight(this.light, origin);
    if (housings.size === 0) return { origin, direction, distance, skips };
    return { origin, direction, distance, skips: (hit) => housings.has(hit.draw.object) || skips?.(hit) === true };
  }

  private pixelsToTrace(distanceMetres: number): number[] {
    const { surface, sample, light, lightIndex } = this;
    const pixels: number[] = [];
    for (let pixel = 0; pixel < surface.pixels; pixel++) {
      const receiver = sample.receivers[surface.drawAt(pixel)];
      const depth = surface.depthAt(pixel);
      if (!receiver?.expectsShadow[lightIndex] || depth > distanceMetres) continue;
      const darkening = shareOfLight(light, surface, pixel) * light.shadowIntensity * fogTransmittance(sample, depth);
      if (!(darkening >= sample.faintestLight)) continue;
      const visibility = surface.visibilityAt(pixel, lightIndex);
      this.truth[pixel] = UNCHECKED;
      if (Number.isNaN(visibility)) continue;
      this.seen[pixel] = Math.max(0, 1 - (1 - visibility) / Math.min(1, light.shadowIntensity));
      pixels.push(pixel);
    }
    return pixels;
  }

  /**
   * A bulb around a lamp, or a sky dome around the world, often casts only because a whole model was told to. It would
   * put out the light, and it lies where the map cannot see it, so the author cannot have meant it.
   */
  private findHousings(pixels: number[]): Set<number> {
    const { light } = this;
    const isUnseen = ({ point, draw }: Hit): boolean =>
      (light.type !== 'directional' || draw.visibleSide === 'back') &&
      !light.maps.some((map) => isWithinSides(map, point) && clipOf(map, point)[2] >= 0);
    const counts = new Map<number, number>();
    for (let probe = 0; probe < HOUSING_PROBES && light.maps.length > 0 && pixels.length > 0; probe++) {
      const ray = this.rayFrom(this.originAt(pixels[Math.floor(((probe + 0.5) * pixels.length) / HOUSING_PROBES)]));
      const objects = new Set(
        this.tracer
          .crossings(ray)
          .filter(isUnseen)
          .map(({ draw }) => draw.object),
      );
      for (const object of objects) counts.set(object, (counts.get(object) ?? 0) + 1);
    }
    return new Set([...counts].filter(([, count]) => count >= 0.95 * HOUSING_PROBES).map(([object]) => object));
  }
}
