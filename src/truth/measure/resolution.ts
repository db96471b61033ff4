import { extent, mean, median } from 'simple-statistics';
import { someOf } from '../../model/collections.ts';
import { clipOf, isWithinSides, type MapFacts, texelWidthAt } from '../../model/geometry/light-facts.ts';
import { threshold } from '../../model/thresholds.ts';
import { BESIDE_CRISP, BLOCKED, type Comparison, SHAPELESS } from './comparison.ts';
import { COARSE_TEXEL, differingShares, factsAt, type PixelFacts, PLAIN_TEXELS, ringRays } from './pixel-facts.ts';
import { patchesOf } from './shadows.ts';

const FINE_TEXEL = threshold('truth.fineTexel');
const LARGE = threshold('truth.largeShadow');
const BLOB_TEXELS = threshold('truth.blobSpan');
const SEAM_SOFTNESS = threshold('truth.seamSoftness');
const SEAM_BAND = threshold('truth.seamBand');
const [SLIGHT_SHIFT, PROBES] = [threshold('truth.slightShift'), 16];

function spanTexels(probes: PixelFacts[], map: MapFacts): number {
  const spans = [map.width, map.height].map((size, axis) => {
    const [least, most] = extent(probes.map(({ ray }) => clipOf(map, ray.origin)[axis]));
    return ((most - least) * size) / 2;
  });
  return Math.hypot(...spans);
}

/**
 * Whether a large shadow is only a few texels thick, where those texels are coarse or the whole shadow is a small blob
 * of them. A blur that was chosen on a finer map is neither.
 */
async function isShapeless(comparison: Comparison, patch: number[]): Promise<boolean> {
  const { width } = comparison.surface;
  const inOrder = patch.toSorted((a, b) => (a % width) - (b % width));
  const probes = someOf(inOrder, PROBES).map((pixel) => factsAt(comparison, pixel));
  const [{ map }] = probes;
  const texel = median(probes.map(({ texelMetres, viewMetres }) => texelMetres / viewMetres));
  const scale = median(probes.map(({ pixel, viewMetres }) => comparison.surface.pictureHeightAt(pixel) / viewMetres));
  if (!map || texel < FINE_TEXEL || patch.length * scale ** 2 < comparison.areaOf(LARGE)) return false;
  if (probes.some(({ isCovered }) => !isCovered)) return false;
  // Texels that are larger than the picture have all of the shadow within one.
  const litAround = async (texels: number): Promise<number> =>
    mean(await differingShares(probes, (own) => ringRays(own, Math.min(own.viewMetres, texels * own.texelMetres))));
  if ((await litAround(PLAIN_TEXELS)) < 0.5) return false;
  if (texel >= COARSE_TEXEL) return true;
  const isChosen = map.supportTexels > PLAIN_TEXELS && comparison.light.filter !== 'custom';
  // What looks like a small shadow may be the part of a dappled one that shows between other things.
  return !isChosen && spanTexels(probes, map) < BLOB_TEXELS && (await litAround(BLOB_TEXELS / 2)) > 0.5;
}

/** Whether the pixel lies near the border between a map and the next. */
function isNearBorder({ surface }: Comparison, pixel: number, { viewDepthMetres, ...inner }: MapFacts): boolean {
  if (viewDepthMetres) return Math.abs(Math.log(surface.depthAt(pixel) / viewDepthMetres[1])) < Math.log(SEAM_BAND);
  const isWithin = (scale: number): boolean =>
    isWithinSides(inner, surface.positionAt(pixel), (inner.width * (1 - scale)) / 2);
  return isWithin(SEAM_BAND) && !isWithin(1 / SEAM_BAND);
}

/** The eye compares softness across a border that shadows lie on both sides of. A fade hides a step twice as large. */
function besideCrisperMaps(comparison: Comparison, wrong: number[]): number[] {
  const { surface, light } = comparison;
  return light.maps.slice(1).flatMap((map, index) => {
    const finer = light.maps[index];
    const blurOf = (own: MapFacts, pixel: number): number =>
      own.supportTexels * texelWidthAt(own, surface.positionAt(pixel));
    const most = SEAM_SOFTNESS * (finer.fade ? SEAM_BAND : 1);
    if (light.type !== 'directional' || blurOf(map, wrong[0]) <= most * blurOf(finer, wrong[0])) return [];
    const isBeside = (side: number) => (pixel: number) =>
      comparison.mapIndexAt(pixel) === index + side && isNearBorder(comparison, pixel, finer);
    if (!comparison.pixelsThatAre(BLOCKED).some(isBeside(0))) return [];
    return wrong
      .filter(isBeside(1))
      .filter((pixel) => blurOf(map, pixel) > SLIGHT_SHIFT * comparison.viewMetresAt(pixel));
  });
}

/** Marks the pixels at which a map's resolution is itself what shows. */
export async function markUnresolved(comparison: Comparison, wrong: number[]): Promise<void> {
  const { unresolved, truth, implied } = comparison;
  for (const patch of patchesOf(comparison, (pixel) => truth[pixel] === BLOCKED && !implied[pixel]))
    if (patch.length >= comparison.areaOf(LARGE) && (await isShapeless(comparison, patch)))
      for (const pixel of patch) unresolved[pixel] = SHAPELESS;
  for (const pixel of besideCrisperMaps(comparison, wrong)) unresolved[pixel] = BESIDE_CRISP;
}
