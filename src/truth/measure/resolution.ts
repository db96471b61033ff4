import { extent, mean, median } from 'simple-statistics';
import { groupBy, someOf } from '../../model/collections.ts';
import { clipOf, isWithinSides, type MapFacts, texelWidthAt } from '../../model/geometry/light-facts.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { BESIDE_CRISP, BLOCKED, type Comparison, SHAPELESS } from './comparison.ts';
import { differingShares, factsAt, ringRays } from './pixel-facts.ts';
import { patchesOf } from './shadows.ts';

const PROBES = 16;

/**
 * Whether a large shadow is only a few texels thick, where those texels are coarse or the whole shadow is a small blob
 * of them. A blur that was chosen on a finer map is neither.
 */
async function isShapeless(comparison: Comparison, patch: number[]): Promise<boolean> {
  const { width } = comparison.surface;
  const columns = [...groupBy(patch, (pixel) => pixel % width)].sort(([a], [b]) => a - b);
  const inOrder = ([] as number[]).concat(...columns.map(([, pixels]) => pixels));
  const probes = someOf(inOrder, PROBES).map((pixel) => factsAt(comparison, pixel));
  const [{ map }] = probes;
  const texel = median(probes.map(({ texelMetres, viewMetres }) => texelMetres / viewMetres));
  const scale = median(probes.map(({ pixel, viewMetres }) => comparison.surface.pictureHeightAt(pixel) / viewMetres));
  if (!map || texel < TRUTH.fineTexel || patch.length * scale ** 2 < comparison.areaOf(TRUTH.largeShadow)) return false;
  if (probes.some(({ isCovered }) => !isCovered)) return false;
  // Texels that are larger than the picture have all of the shadow within one.
  const litAround = async (texels: number): Promise<number> =>
    mean(await differingShares(probes, (own) => ringRays(own, Math.min(own.viewMetres, texels * own.texelMetres))));
  if ((await litAround(TRUTH.plainTexels)) < 0.5) return false;
  if (texel >= TRUTH.coarseTexel) return true;
  const isChosen = map.supportTexels > TRUTH.plainTexels && comparison.light.filter !== 'custom';
  const spans = [map.width, map.height].map((size, axis) => {
    const [least, most] = extent(probes.map(({ ray }) => clipOf(map, ray.origin)[axis]));
    return ((most - least) * size) / 2;
  });
  // What looks like a small shadow may be the part of a dappled one that shows between other things.
  return !isChosen && Math.hypot(...spans) < TRUTH.blobSpan && (await litAround(TRUTH.blobSpan / 2)) > 0.5;
}

/** Whether the pixel lies near the border between a map and the next. */
function isNearBorder({ surface }: Comparison, pixel: number, { viewDepthMetres, ...inner }: MapFacts): boolean {
  const isWithin = (scale: number): boolean =>
    viewDepthMetres
      ? surface.depthAt(pixel) < scale * viewDepthMetres[1]
      : isWithinSides(inner, surface.positionAt(pixel), (inner.width * (1 - scale)) / 2);
  return isWithin(TRUTH.seamBand) && !isWithin(1 / TRUTH.seamBand);
}

/** The eye compares softness across a border that shadows lie on both sides of. A fade hides a step twice as large. */
function besideCrisperMaps(comparison: Comparison, wrong: number[]): number[] {
  const { surface, light } = comparison;
  return light.maps.slice(1).flatMap((map, index) => {
    const finer = light.maps[index];
    const blurOf = (own: MapFacts, pixel: number): number =>
      own.supportTexels * texelWidthAt(own, surface.positionAt(pixel));
    const most = TRUTH.seamSoftness * (finer.fade ? TRUTH.seamBand : 1);
    if (light.type !== 'directional' || blurOf(map, wrong[0]) <= most * blurOf(finer, wrong[0])) return [];
    const isBeside = (side: number) => (pixel: number) =>
      comparison.mapIndexAt(pixel) === index + side && isNearBorder(comparison, pixel, finer);
    if (!comparison.pixelsThatAre(BLOCKED).some(isBeside(0))) return [];
    return wrong.filter((at) => isBeside(1)(at) && blurOf(map, at) > TRUTH.slightShift * comparison.viewMetresAt(at));
  });
}

/** Marks the pixels at which a map's resolution is itself what shows. */
export async function markUnresolved(comparison: Comparison, wrong: number[]): Promise<void> {
  const { unresolved } = comparison;
  const mark = async (patch: number[]): Promise<void> => {
    if (patch.length >= comparison.areaOf(TRUTH.largeShadow) && (await isShapeless(comparison, patch)))
      for (const pixel of patch) unresolved[pixel] = SHAPELESS;
  };
  await Promise.all(patchesOf(comparison, (pixel) => comparison.isCast(pixel)).map(mark));
  for (const pixel of besideCrisperMaps(comparison, wrong)) unresolved[pixel] = BESIDE_CRISP;
}
