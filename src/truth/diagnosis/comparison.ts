import type { TruthLight, TruthSample } from '../../model/evidence/truth-sample.ts';
import { clipOf, isWithinSides, mapIndexAt, shareOfLight } from '../../model/geometry/light-facts.ts';
import type { Surface } from '../../model/geometry/surface.ts';
import { threshold } from '../../model/thresholds.ts';
import type { GroundTruth } from '../ground-truth.ts';
import type { Hit } from '../rays/triangle-tree.ts';

export const [BLOCKED, LIT, UNCHECKED, UNJUDGED] = [0, 1, 2, 3];
const STATES = { blocked: BLOCKED, lit: LIT, unknown: UNCHECKED };

const HOUSING_PROBES = 48;
const HOUSING_SHARE = threshold('truth.housingShare');
const LEAST_DIFFERENCE = threshold('truth.leastDifference');

function fogTransmittance({ fog }: TruthSample, depth: number): number {
  if (!fog) return 1;
  if ('density' in fog) return Math.exp(-((fog.density * depth) ** 2));
  const share = Math.min(1, Math.max(0, (depth - fog.near) / (fog.far - fog.near)));
  return 1 - share * share * (3 - 2 * share);
}

/**
 * A bulb around a lamp, or a sky dome around the world, often casts only because a whole model was told to. It would
 * put out the light, and it lies where the map cannot see it, so the author cannot have meant it.
 */
function findHousings(rays: GroundTruth, light: TruthLight, pixels: number[]): number[] {
  const isUnseen = ({ point, draw }: Hit): boolean =>
    (light.type !== 'directional' || draw.visibleSide === 'back') &&
    !light.maps.some((map) => isWithinSides(map, point) && clipOf(map, point)[2] >= 0);
  const counts = new Map<number, number>();
  for (let probe = 0; probe < HOUSING_PROBES && light.maps.length > 0 && pixels.length > 0; probe++) {
    const crossed = rays.tracer.crossings(
      rays.rayAt(pixels[Math.floor(((probe + 0.5) * pixels.length) / HOUSING_PROBES)]),
    );
    for (const object of new Set(crossed.filter(isUnseen).map(({ draw }) => draw.object)))
      counts.set(object, (counts.get(object) ?? 0) + 1);
  }
  return [...counts].filter(([, count]) => count >= HOUSING_SHARE * HOUSING_PROBES).map(([object]) => object);
}

/** One light's true and rendered visibility, side by side at each pixel of a sample. */
export class Comparison {
  readonly sample: TruthSample;
  readonly surface: Surface;
  readonly light: TruthLight;
  readonly lightIndex: number;
  /** `BLOCKED` or `LIT`; `UNCHECKED` where truth cannot be established; `UNJUDGED` where no shadow is wanted or shows. */
  readonly truth: Uint8Array;
  /** As rendered, with the authored shadow intensity taken out. */
  readonly seen: Float32Array;
  rays: GroundTruth;

  constructor(sample: TruthSample, lightIndex: number, rays: GroundTruth) {
    this.sample = sample;
    this.surface = rays.surface;
    this.rays = rays;
    this.lightIndex = lightIndex;
    this.light = sample.lights[lightIndex];
    this.truth = new Uint8Array(this.surface.pixels).fill(UNJUDGED);
    this.seen = new Float32Array(this.surface.pixels);
  }

  async establish(distanceMetres = this.light.distanceMetres ?? Number.POSITIVE_INFINITY): Promise<void> {
    const pixels = this.pixelsToJudge(distanceMetres);
    this.rays = this.rays.without(findHousings(this.rays, this.light, pixels));
    await this.rays.cover(pixels);
    for (const pixel of pixels) this.truth[pixel] = STATES[this.rays.outcomeAt(pixel).state];
  }

  isChecked(pixel: number): boolean {
    return this.truth[pixel] <= LIT;
  }

  errorAt(pixel: number): number {
    return Math.abs(this.seen[pixel] - this.truth[pixel]);
  }

  differsAt(pixel: number): boolean {
    return this.isChecked(pixel) && this.errorAt(pixel) > LEAST_DIFFERENCE;
  }

  receiverAt(pixel: number): TruthSample['receivers'][number] {
    return this.sample.receivers[this.surface.drawAt(pixel)];
  }

  mapIndexAt(pixel: number): number {
    return mapIndexAt(this.light, this.surface.positionAt(pixel), this.surface.depthAt(pixel));
  }

  private pixelsToJudge(distanceMetres: number): number[] {
    const { surface, sample, light, lightIndex } = this;
    const pixels: number[] = [];
    for (let pixel = 0; pixel < surface.pixels; pixel++) {
      const depth = surface.depthAt(pixel);
      if (!this.receiverAt(pixel)?.expectsShadow[lightIndex] || depth > distanceMetres) continue;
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
}
