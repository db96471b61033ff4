import { median } from 'simple-statistics';
import type { TruthLight, TruthSample } from '../../model/evidence/truth-sample.ts';
import { clipOf, facesLight, isWithinSides, mapIndexAt } from '../../model/geometry/light-facts.ts';
import type { Surface } from '../../model/geometry/surface.ts';
import { threshold } from '../../model/thresholds.ts';
import type { GroundTruth } from '../ground-truth.ts';
import type { Hit } from '../rays/hit.ts';
import { BLOCKER, UNSURE } from '../rays/tracer.ts';
import { differingBy, levelsBetween } from './contrast.ts';

export const [BLOCKED, LIT, UNCHECKED, UNJUDGED] = [0, 1, 2, 3];

const HOUSING_PROBES = 48;
const HOUSING_SHARE = threshold('truth.housingShare');
const [FAINT_LEVELS, PLAIN_LEVELS] = [threshold('truth.faintLevels'), threshold('truth.plainLevels')];
const showsShadow = differingBy(threshold('truth.leastContrast'));
const WHOLLY = threshold('truth.whollyLitOrDark');
const IDLE_SHARE = threshold('truth.idleCaster');
const VIEW_PROBES = 255;
const LEAST_DIFFERENCE = threshold('truth.leastDifference');

/** At most `count` of the items, evenly spread. */
export function someOf<Item>(items: ArrayLike<Item>, count: number): Item[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / length)]);
}

/**
 * A bulb around a lamp, or a sky dome around the world, often casts only because a whole model was told to. It would
 * put out the light, and it lies where the map cannot see it, so the author cannot have meant it.
 */
function findHousings(rays: GroundTruth, light: TruthLight, pixels: ArrayLike<number>): number[] {
  const isUnseen = ({ point, draw }: Hit): boolean =>
    (light.type !== 'directional' || draw.visibleSide === 'back') &&
    !light.maps.some((map) => isWithinSides(map, point) && clipOf(map, point)[2] >= 0);
  const counts = new Map<number, number>();
  const probes = light.maps.length > 0 ? someOf(pixels, HOUSING_PROBES) : [];
  for (const pixel of probes) {
    const crossed = rays.tracer.crossings(rays.rayAt(pixel));
    for (const object of new Set(crossed.filter(isUnseen).map(({ draw }) => draw.object)))
      counts.set(object, (counts.get(object) ?? 0) + 1);
  }
  return [...counts].filter(([, count]) => count >= HOUSING_SHARE * probes.length).map(([object]) => object);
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
  /** Pixels that the light shines on and that would show a shadow, if their objects received any. */
  readonly declining: number[] = [];
  rays: GroundTruth;
  private usualViewMetres = 0;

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
    if (pixels.length > 0)
      this.usualViewMetres = median(someOf(pixels, VIEW_PROBES).map((pixel) => this.surface.pictureHeightAt(pixel)));
    const housings = findHousings(this.rays, this.light, pixels.length > 0 ? pixels : this.declining);
    this.rays = this.rays.assuming(housings);
    await this.rays.cover(pixels);
    const idle = this.idleCasters(pixels);
    this.rays = this.rays.assuming(housings, idle);
    if (idle.length > 0) await this.rays.cover(pixels);
    this.noteTruth(pixels);
  }

  isChecked(pixel: number): boolean {
    return this.truth[pixel] <= LIT;
  }

  errorAt(pixel: number): number {
    return Math.abs(this.seen[pixel] - this.truth[pixel]);
  }

  /** By how many of a screen's 255 levels the pixel is off. */
  levelsAt(pixel: number): number {
    const { shaded, lights } = this.sample.colours;
    return levelsBetween(shaded, lights[this.lightIndex][this.truth[pixel] === LIT ? 'lit' : 'dark'], pixel * 3);
  }

  /** From 0, for an error that nobody can see, to 1. */
  weightAt(pixel: number): number {
    return Math.min(1, Math.max(0, (this.levelsAt(pixel) - FAINT_LEVELS) / (PLAIN_LEVELS - FAINT_LEVELS)));
  }

  /** The picture's height in the world, against which the eye sizes things. What lies at its feet is not its subject. */
  viewMetresAt(pixel: number): number {
    return Math.max(this.usualViewMetres, this.surface.pictureHeightAt(pixel));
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

  private noteTruth(pixels: Int32Array): void {
    for (let at = 0; at < pixels.length; at++) {
      const sort = this.rays.sortAt(pixels[at]);
      this.truth[pixels[at]] = sort === BLOCKER ? BLOCKED : sort === UNSURE ? UNCHECKED : LIT;
    }
  }

  /** What a `castShadowNode` lets through is up to its author, but it was not written to cast nothing at all. */
  private idleCasters(pixels: Int32Array): number[] {
    if (!this.sample.geometry.draws.some(({ opacity }) => opacity === 'authored')) return [];
    const darkened = new Map<number, number[]>();
    for (const pixel of pixels) {
      if (this.rays.sortAt(pixel) !== UNSURE) continue;
      const draw = this.sample.geometry.draws[this.rays.drawIndexAt(pixel)];
      if (draw.opacity !== 'authored' || draw.object === this.receiverAt(pixel).object) continue;
      const [dark, all] = darkened.get(draw.object) ?? [0, 0];
      darkened.set(draw.object, [dark + Number(this.seen[pixel] < WHOLLY), all + 1]);
    }
    return [...darkened].filter(([, [dark, all]]) => dark < IDLE_SHARE * all).map(([object]) => object);
  }

  /** Those that a shadow of this light would visibly change, as their own shaders say. */
  private pixelsToJudge(distanceMetres: number): Int32Array {
    const { surface, sample, light, lightIndex } = this;
    const { lit, dark } = sample.colours.lights[lightIndex];
    const pixels = new Int32Array(surface.pixels);
    let count = 0;
    for (let pixel = 0; pixel < surface.pixels; pixel++) {
      if (surface.drawAt(pixel) < 0) continue;
      const receiver = this.receiverAt(pixel);
      if (!receiver.isLitBy[lightIndex] || surface.depthAt(pixel) > distanceMetres) continue;
      const visibility = surface.visibilityAt(pixel, lightIndex);
      const isRead = !Number.isNaN(visibility);
      if (isRead && !showsShadow(lit, dark, pixel * 3)) continue;
      if (!facesLight(light, surface, pixel)) continue;
      if (isRead) {
        this.seen[pixel] = Math.max(0, 1 - (1 - visibility) / Math.min(1, light.shadowIntensity));
        pixels[count++] = pixel;
      } else if (receiver.declines) this.declining.push(pixel);
      else this.truth[pixel] = UNCHECKED;
    }
    return pixels.subarray(0, count);
  }
}
