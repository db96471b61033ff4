import { median } from 'simple-statistics';
import { indicesWhere, someOf } from '../../model/collections.ts';
import type { Triple } from '../../model/config/plan.ts';
import type { TruthLight, TruthSample } from '../../model/evidence/truth-sample.ts';
import { mapIndexAt } from '../../model/geometry/light-facts.ts';
import type { Surface } from '../../model/geometry/surface.ts';
import { dot, length, minus, transformed } from '../../model/geometry/vector.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import type { GroundTruth } from '../rays/ground-truth.ts';
import { levelsBetween, plainnessOf } from './contrast.ts';

/**
 * What the right picture has at a pixel. `EITHER` lies behind a caster whose author chooses how much light it stops.
 * `UNCHECKED` is unknown, and `UNJUDGED` wants or shows no shadow.
 */
export const [BLOCKED, LIT, EITHER, UNCHECKED, UNJUDGED] = [0, 1, 2, 3, 4];

/** Why the softness at a pixel is no excuse: it leaves the shadow no shape, or it lies beside a far crisper map. */
export const [SHAPELESS, BESIDE_CRISP] = [1, 2];

/** Why the right picture has a shadow that no map was asked for. */
export const [UNREAD, UNDERGROUND, UNCAST, PIERCED] = [1, 2, 3, 4];

const VIEW_PROBES = 255;
export const NEIGHBOURS = 32;

/** Points that fill a unit disc evenly. */
const [DISC_X, DISC_Y] = [Math.cos, Math.sin].map((wave) =>
  new Float64Array(NEIGHBOURS).map((_, index) => Math.sqrt((index + 1) / NEIGHBOURS) * wave(2.4 * index)),
);

/** One light's true and rendered visibility, side by side at each pixel of a sample. */
export class Comparison {
  readonly sample: TruthSample;
  readonly surface: Surface;
  readonly light: TruthLight;
  readonly lightIndex: number;
  readonly truth: Uint8Array;
  /** As rendered, with the shadow's authored strength taken out. */
  readonly seen: Float32Array;
  readonly implied: Uint8Array;
  readonly unresolved: Uint8Array;
  /** By pixel: the object whose shadow is implied there, if it is no caster. */
  readonly nonCasters = new Map<number, number>();
  /** The object that casts all around the light, if the map sees it. */
  enclosure?: number;
  rays: GroundTruth;
  private readonly usualViewMetres: number;

  /** `judged` has the pixels on which the eye may rest. */
  constructor(sample: TruthSample, lightIndex: number, rays: GroundTruth, judged: ArrayLike<number>) {
    const { surface } = rays;
    [this.sample, this.surface, this.rays] = [sample, surface, rays];
    [this.lightIndex, this.light] = [lightIndex, sample.lights[lightIndex]];
    this.truth = new Uint8Array(surface.pixels).fill(UNJUDGED);
    [this.implied, this.unresolved] = [new Uint8Array(surface.pixels), new Uint8Array(surface.pixels)];
    this.seen = new Float32Array(surface.pixels);
    const heights = someOf(judged, VIEW_PROBES).map((pixel) => surface.pictureHeightAt(pixel));
    this.usualViewMetres = heights.length > 0 ? median(heights) : 0;
  }

  /** Whether the pixel has one right value. */
  isCompared(pixel: number): boolean {
    return this.truth[pixel] <= LIT;
  }

  /** Without those whose shadow is only implied. */
  pixelsThatAre(state: number): Uint32Array {
    const { truth, implied } = this;
    return indicesWhere(truth.length, (pixel) => truth[pixel] === state && !implied[pixel]);
  }

  /** Whether the pixel lies in the shadow of something that casts one. */
  isCast(pixel: number): boolean {
    return this.truth[pixel] === BLOCKED && !this.implied[pixel];
  }

  /** Whether the pixel shows ground, or the top of something. */
  isLevel(pixel: number): boolean {
    return dot(this.surface.faceNormalAt(pixel), this.sample.up) > Math.SQRT1_2;
  }

  /** The pixel, and some of those near it that show a surface. By default, those that the eye takes in with it. */
  around(pixel: number, radiusPixels = Math.sqrt(this.areaOf(TRUTH.slightShift))): number[] {
    const [{ width }, neighbours] = [this.surface, [pixel]];
    for (let at = 0; at < NEIGHBOURS; at++) {
      const right = Math.round(DISC_X[at] * radiusPixels);
      const [x, other] = [(pixel % width) + right, pixel + Math.round(DISC_Y[at] * radiusPixels) * width + right];
      if (x >= 0 && x < width && this.surface.drawAt(other) >= 0) neighbours.push(other);
    }
    return neighbours;
  }

  differenceAt(pixel: number): number {
    return Math.abs(this.seen[pixel] - this.truth[pixel]);
  }

  /** How plainly a shadow shows at the pixel, or would. */
  contrastAt(pixel: number): number {
    const { lit, dark } = this.sample.colours.lights[this.lightIndex] ?? {};
    // A shader that reads no shadow cannot say how dark one would be.
    return this.implied[pixel] === UNREAD ? 1 : plainnessOf(levelsBetween(lit, dark, pixel * 3));
  }

  /**
   * How plainly the pixel differs from its right colour. A surface that is dimmed evenly is taken for a darker one, so
   * of a false shadow, the part that all lit pixels nearby share (`evenShade`, from 0 to 1) counts only once it is deep.
   */
  errorAt(pixel: number, evenShade = 0): number {
    if (this.implied[pixel] === UNREAD) return 1;
    const { shaded, lights } = this.sample.colours;
    const levels = levelsBetween(
      shaded,
      lights[this.lightIndex][this.truth[pixel] === LIT ? 'lit' : 'dark'],
      pixel * 3,
    );
    return plainnessOf(levels - Math.min(TRUTH.evenLevels, levels, (levels * evenShade) / this.differenceAt(pixel)));
  }

  /** The picture's height in the world, against which the eye sizes things. What lies at its feet is not its subject. */
  viewMetresAt(pixel: number): number {
    return Math.max(this.usualViewMetres, this.surface.pictureHeightAt(pixel));
  }

  /** The pixels in a square whose side is this share of the picture's height. */
  areaOf(share: number): number {
    return (share * Math.max(TRUTH.leastHeight, this.surface.height)) ** 2;
  }

  distanceFromCamera(point: Triple): number {
    return length(minus(point, transformed(this.sample.surface.viewToWorld, [0, 0, 0])));
  }

  receiverAt(pixel: number): TruthSample['receivers'][number] {
    return this.sample.receivers[this.surface.drawAt(pixel)];
  }

  mapIndexAt(pixel: number): number {
    return mapIndexAt(this.light, this.surface.positionAt(pixel), this.surface.depthAt(pixel));
  }
}
