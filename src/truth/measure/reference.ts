import { quantile } from 'simple-statistics';
import { groupBy, someOf } from '../../model/collections.ts';
import type { CasterDraw, TruthLight, TruthSample } from '../../model/evidence/truth-sample.ts';
import { clipOf, facesLight, isInAMap, isWithinSides } from '../../model/geometry/light-facts.ts';
import type { Surface } from '../../model/geometry/surface.ts';
import { threshold } from '../../model/thresholds.ts';
import type { GroundTruth } from '../rays/ground-truth.ts';
import type { Hit } from '../rays/hit.ts';
import { BLOCKER, NOTHING, UNSURE } from '../rays/tracer.ts';
import { BLOCKED, Comparison, EITHER, LEAST_DIFFERENCE, LIT, UNCHECKED } from './comparison.ts';
import { differingBy } from './contrast.ts';

const [NEARLY_ALL, CUT_OFF] = [threshold('truth.nearlyAll'), threshold('truth.cutOffShadow')];
const showsShadow = differingBy(2 * threshold('truth.faintLevels'));
const [HOUSING_PROBES, STRENGTH_PROBES] = [48, 1000];
/** Visibility is read in steps of 1/254. */
const SAME_VISIBILITY = 0.01;

/** The pixels that face a light, by what their shaders do with its shadow. */
interface Receivers {
  /** A shadow would visibly change them. */
  judged: number[];
  /** They read none, for a reason that is known. */
  unread: number[];
  unknown: number[];
  /** Where none is judged: how many read a shadow that could not show, since the light adds nothing there. */
  unlit: number;
}

function receiversOf(sample: TruthSample, surface: Surface, lightIndex: number, distanceMetres: number): Receivers {
  const light = sample.lights[lightIndex];
  const colours = sample.colours.lights.at(lightIndex);
  const found: Receivers = { judged: [], unread: [], unknown: [], unlit: 0 };
  for (let pixel = 0; pixel < surface.pixels; pixel++) {
    if (surface.drawAt(pixel) < 0 || surface.depthAt(pixel) > distanceMetres) continue;
    const { isLitBy, declines } = sample.receivers[surface.drawAt(pixel)];
    if (colours ? !isLitBy[lightIndex] : declines === 'material' || declines === 'flag') continue;
    const isRead = colours !== undefined && !Number.isNaN(surface.visibilityAt(pixel, lightIndex));
    if (isRead && !showsShadow(colours.lit, colours.dark, pixel * 3))
      found.unlit += Number(found.judged.length === 0 && facesLight(light, surface, pixel));
    else if (facesLight(light, surface, pixel))
      found[isRead ? 'judged' : declines || !colours ? 'unread' : 'unknown'].push(pixel);
  }
  return found.judged.length > 0 ? { ...found, unlit: 0 } : found;
}

/**
 * A bulb around a lamp, or a sky dome around the world, often casts only because a whole model was told to. It would
 * put out the light, and it lies where the map cannot see it, so the author cannot have meant it.
 */
function housingsOf(rays: GroundTruth, light: TruthLight, pixels: number[]): number[] {
  const isUnseen = ({ point, draw }: Hit): boolean =>
    (light.type !== 'directional' || draw.visibleSide === 'back') &&
    !light.maps.some((map) => isWithinSides(map, point) && clipOf(map, point)[2] >= 0);
  const probes = light.maps.length > 0 ? someOf(pixels, HOUSING_PROBES) : [];
  const crossed = probes.flatMap((pixel) => {
    const hits = rays.tracer.crossings(rays.rayAt(pixel)).filter(isUnseen);
    return [...new Set(hits.map(({ draw }) => draw.object))];
  });
  const counts = [...groupBy(crossed, (object) => object)];
  return counts.filter(([, { length }]) => length >= NEARLY_ALL * probes.length).map(([object]) => object);
}

/**
 * Of the casters whose authors choose how much light they stop, those that are held to a full shadow: a stand-in that
 * mostly casts one, a `castShadowNode` that darkens nothing, and either where the map cuts much of its shadow off.
 */
function fullCastersOf(comparison: Comparison, pixels: number[]): number[] {
  const { light, rays, seen } = comparison;
  const behind = pixels.filter(
    (pixel) => rays.met.sorts[pixel] === UNSURE && rays.casterAt(pixel)?.object !== comparison.receiverAt(pixel).object,
  );
  return [...groupBy(behind, (pixel) => rays.casterAt(pixel) as CasterDraw)].flatMap(([draw, own]) => {
    const { opacity, cutOut = 'blend', object } = draw;
    const shareOf = (test: (pixel: number) => boolean): number => own.filter(test).length / own.length;
    const isLit = (pixel: number): boolean => seen[pixel] > 1 - SAME_VISIBILITY;
    const isMapped = (pixel: number): boolean =>
      isInAMap(light, rays.rayAt(pixel).origin) && isInAMap(light, (rays.outcomeAt(pixel).met as Hit).point);
    // Under VSM, every receiver is a stand-in, though nobody asked for its shadow.
    const isStandIn = opacity === 'proxy' && cutOut === 'blend';
    const isAsked = opacity === 'authored' || (isStandIn && light.filter !== 'vsm');
    const isFull =
      (opacity === 'authored' && shareOf(isLit) > NEARLY_ALL) ||
      (isStandIn && shareOf((pixel) => seen[pixel] < LEAST_DIFFERENCE) > 0.5) ||
      (isAsked && shareOf((pixel) => isLit(pixel) && !isMapped(pixel)) > CUT_OFF);
    return isFull ? object : [];
  });
}

/** Shadows that all stop at one level of grey were made paler on purpose, as by a patched shader. */
function restoreStrength(comparison: Comparison): void {
  const { seen } = comparison;
  const levels = someOf(comparison.pixelsThatAre(BLOCKED), STRENGTH_PROBES).map((pixel) => seen[pixel]);
  if (levels.length === 0) return;
  const [darkest, usual] = quantile(levels, [0, 0.5]);
  if (darkest < SAME_VISIBILITY || usual - darkest > SAME_VISIBILITY || usual > 1 - LEAST_DIFFERENCE) return;
  for (let pixel = 0; pixel < seen.length; pixel++) seen[pixel] = Math.max(0, (seen[pixel] - darkest) / (1 - darkest));
}

/** Traces the casters' shadows at every pixel where one would show, and sets the rendered shadow beside them. */
export async function compare(
  sample: TruthSample,
  lightIndex: number,
  allRays: GroundTruth,
  distanceMetres = sample.lights[lightIndex].distanceMetres ?? Number.POSITIVE_INFINITY,
): Promise<{ comparison: Comparison } & Pick<Receivers, 'unread' | 'unlit'>> {
  const light = sample.lights[lightIndex];
  const { surface } = allRays;
  const { judged, unread, unknown, unlit } = receiversOf(sample, surface, lightIndex, distanceMetres);
  const inView = judged.length > 0 ? judged : unread;
  const comparison = new Comparison(
    sample,
    lightIndex,
    allRays.assuming(housingsOf(allRays, light, inView), NOTHING),
    inView,
  );
  const { truth, seen } = comparison;
  const strength = Math.min(1, light.shadowIntensity);
  for (const pixel of judged) seen[pixel] = Math.max(0, 1 - (1 - surface.visibilityAt(pixel, lightIndex)) / strength);
  await comparison.rays.cover(judged);
  const rays = comparison.rays.assuming(fullCastersOf(comparison, judged), BLOCKER);
  comparison.rays = rays;
  await rays.cover(judged);

  for (const pixel of unknown) truth[pixel] = UNCHECKED;
  for (const pixel of judged) {
    const opacity = rays.met.sorts[pixel] === UNSURE && rays.casterAt(pixel)?.opacity;
    if (opacity) truth[pixel] = opacity === 'authored' || opacity === 'proxy' ? EITHER : UNCHECKED;
    else truth[pixel] = rays.met.sorts[pixel] === BLOCKER ? BLOCKED : LIT;
  }
  restoreStrength(comparison);
  return { comparison, unread, unlit };
}
