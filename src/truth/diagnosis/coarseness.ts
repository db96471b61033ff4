import { extent, mean, median, sum } from 'simple-statistics';
import { type Cause, kindOf } from '../../model/evidence/truth.ts';
import { clipOf } from '../../model/geometry/light-facts.ts';
import { threshold } from '../../model/thresholds.ts';
import { BLOCKED, type Comparison, someOf } from './comparison.ts';
import { isWrong, type ShadowError } from './errors.ts';
import { type Suspect, suspectAt } from './suspect.ts';
import { ringRays } from './tolerance.ts';

const LEAST_SIZE = threshold('truth.coarseSize');
const [BLOB_TEXEL, MUSH_TEXEL, BLOCK_TEXEL] = [
  threshold('truth.blobTexel'),
  threshold('truth.mushTexel'),
  threshold('truth.blockTexel'),
];
const BLOB_TEXELS = threshold('truth.blobSpan');
const MUSH_SHARE = threshold('truth.mushShare');
const [EDGE_TEXELS, LEAST_EROSION] = [threshold('truth.coarseEdge'), threshold('truth.coarseErosion')];
const LEAST_MISMATCH = threshold('truth.coarseMismatch');
const PROBES = 16;

/** Each is what a map too coarse for its view does by itself, and what a finer one cures. */
const SYMPTOMS: Cause[] = [
  'acne/bias',
  'missing/joint',
  'missing/thin-joint',
  'missing/unexplained',
  'parity/unseen',
  'parity/deformation',
];

const texelShare = ({ texelMetres, viewMetres }: Suspect): number => texelMetres / viewMetres;

/** The pixels of each true shadow, as far as it is unbroken on one object. */
function findPatches({ truth, surface }: Comparison): number[][] {
  const { width } = surface;
  const isTaken = new Uint8Array(truth.length);
  const patches: number[][] = [];
  for (let first = 0; first < truth.length; first++) {
    if (truth[first] !== BLOCKED || isTaken[first]) continue;
    const patch = [first];
    isTaken[first] = 1;
    const draw = surface.drawAt(first);
    const take = (other: number): void => {
      if (truth[other] !== BLOCKED || isTaken[other] || surface.drawAt(other) !== draw) return;
      isTaken[other] = 1;
      patch.push(other);
    };
    for (let at = 0; at < patch.length; at++) {
      const pixel = patch[at];
      if (pixel % width > 0) take(pixel - 1);
      if (pixel % width < width - 1) take(pixel + 1);
      if (pixel >= width) take(pixel - width);
      if (pixel + width < truth.length) take(pixel + width);
    }
    patches.push(patch);
  }
  return patches;
}

/** The share of the points so many texels from the probes that are truly lit. */
async function litAround(comparison: Comparison, probes: Suspect[], texels: number): Promise<number> {
  const rays = probes.flatMap((probe) => ringRays(comparison, probe, texels * probe.texelMetres));
  return mean((await comparison.rays.tracer.cast(rays)).map(({ state }) => Number(state === 'lit')));
}

function spanTexels(probes: Suspect[]): number {
  const [{ map }] = probes;
  if (!map) return Number.POSITIVE_INFINITY;
  const spans = [map.width, map.height].map((size, axis) => {
    const [least, most] = extent(probes.map(({ ray }) => clipOf(map, ray.origin)[axis]));
    return ((most - least) * size) / 2;
  });
  return Math.hypot(...spans);
}

/**
 * How a shadow that is large in the picture has lost its shape: it is a `blob` of a few texels, it is `mush` that is
 * nearly all edge, or its outline is `blocks`. Texels decide, so a blur that was chosen on a fine map is none of these.
 */
async function lossOf(comparison: Comparison, patch: number[]): Promise<'blob' | 'mush' | 'blocks' | undefined> {
  const { surface } = comparison;
  const wrong = patch.filter((pixel) => isWrong(comparison, pixel));
  if (wrong.length === 0) return undefined;
  const atEdges = someOf(wrong, PROBES).map((pixel) => suspectAt(comparison, pixel));
  const texel = median(atEdges.map(texelShare));
  const pixelShare = median(atEdges.map(({ pixelMetres, viewMetres }) => pixelMetres / viewMetres));
  const isLarge = (pixels: number): boolean => Math.sqrt(pixels) * pixelShare >= LEAST_SIZE;
  if (texel < BLOB_TEXEL || !isLarge(patch.length) || atEdges.some(({ isCovered }) => !isCovered)) return undefined;
  if (texel >= BLOCK_TEXEL && isLarge(sum(wrong.map((pixel) => comparison.weightAt(pixel))))) return 'blocks';

  const mismatch = mean(patch.map((pixel) => comparison.errorAt(pixel) * comparison.weightAt(pixel)));
  const probes = someOf(
    patch.toSorted((a, b) => (a % surface.width) - (b % surface.width)),
    PROBES,
  ).map((pixel) => suspectAt(comparison, pixel));
  if (mismatch < LEAST_MISMATCH || (await litAround(comparison, probes, EDGE_TEXELS)) < LEAST_EROSION) return undefined;
  // What looks like a small shadow may be the part of a dappled one that shows between other things.
  if (spanTexels(probes) < BLOB_TEXELS && (await litAround(comparison, probes, BLOB_TEXELS / 2)) > 0.5) return 'blob';
  return texel >= MUSH_TEXEL ? 'mush' : undefined;
}

/** The errors, with the shadows that are too coarse to read as their casters'. That is the better name for its symptoms. */
export async function withCoarseness(comparison: Comparison, errors: ShadowError[]): Promise<ShadowError[]> {
  const explained = new Set(
    errors.filter(({ cause }) => !SYMPTOMS.includes(cause) && kindOf(cause) !== 'seam').flatMap(({ pixels }) => pixels),
  );
  const patches = findPatches(comparison);
  const lost: Record<string, number[][]> = { blob: [], mush: [], blocks: [] };
  for (const patch of patches) {
    if (patch.length < (LEAST_SIZE * comparison.surface.height) ** 2) continue;
    const hasOtherCause = patch.filter((pixel) => explained.has(pixel)).length > LEAST_MISMATCH * patch.length;
    const loss = hasOtherCause ? undefined : await lossOf(comparison, patch);
    if (loss) lost[loss].push(patch);
  }
  const area = (some: number[][]): number => sum(some.map(({ length }) => length));
  const { blob, mush, blocks } = lost;
  const isMushy = area([...blob, ...mush, ...blocks]) >= MUSH_SHARE * area(patches);
  const coarse = [...blob, ...blocks, ...(isMushy ? mush : [])].map((pixels): ShadowError => {
    const suspect = suspectAt(comparison, pixels[pixels.length >> 1]);
    return { suspect, pixels, weight: pixels.length, cause: 'coarse/texels', caster: suspect.outcome.hit?.draw.object };
  });
  const leastTexel = coarse.length > 0 ? BLOB_TEXEL : MUSH_TEXEL;
  const renamed = errors.map(
    (error): ShadowError =>
      SYMPTOMS.includes(error.cause) && texelShare(error.suspect) >= leastTexel
        ? { ...error, cause: 'coarse/texels' }
        : error,
  );
  return [...coarse, ...renamed];
}
