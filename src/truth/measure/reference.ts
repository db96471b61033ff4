import { quantile } from 'simple-statistics';
import { groupBy, indicesWhere, someOf } from '../../model/collections.ts';
import type { CasterDraw, TruthSample } from '../../model/evidence/truth-sample.ts';
import { clipOf, facesLight, isInAMap, isWithinSides } from '../../model/geometry/light-facts.ts';
import type { Surface } from '../../model/geometry/surface.ts';
import { unit } from '../../model/geometry/vector.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import type { GroundTruth } from '../rays/ground-truth.ts';
import type { Hit, Ray } from '../rays/hit.ts';
import { BLOCKER, GLASS, type Met, NOTHING, UNSURE } from '../rays/tracer.ts';
import { BLOCKED, Comparison, EITHER, LIT, UNCHECKED } from './comparison.ts';
import { differingBy } from './contrast.ts';

const showsShadow = differingBy(2 * TRUTH.faintLevels);
const [HOUSING_PROBES, STRENGTH_PROBES] = [48, 1000];
/** Visibility is read in steps of 1/254. */
const SAME_VISIBILITY = 0.01;

/**
 * The pixels that face a light. A shadow would visibly change the `judged`, and the `unread` read none, for a reason that
 * is known. Where none is judged, so many are `unlit`: they read a shadow that could not show, as the light adds nothing.
 * It `isFaint` if its map reaches some of those.
 */
type Receivers = { judged: Uint32Array; unread: number[]; unknown: number[]; unlit: number; isFaint: boolean };

export type Compared = { comparison: Comparison } & Pick<Receivers, 'unread' | 'unlit' | 'isFaint'>;

function receiversOf(sample: TruthSample, surface: Surface, lightIndex: number, distanceMetres: number): Receivers {
  const light = sample.lights[lightIndex];
  const colours = sample.colours.lights.at(lightIndex);
  const found = { unread: [] as number[], unknown: [] as number[], unlit: 0, isFaint: false };
  let hasJudged = false;
  const judged = indicesWhere(surface.pixels, (pixel) => {
    const draw = surface.drawAt(pixel);
    if (draw < 0 || surface.depthAt(pixel) > distanceMetres) return false;
    const { isLitBy, declines } = sample.receivers[draw];
    if (colours ? !isLitBy[lightIndex] : declines === 'material' || declines === 'flag') return false;
    const isRead = colours !== undefined && !Number.isNaN(surface.visibilityAt(pixel, lightIndex));
    const isUnlit = isRead && !showsShadow(colours.lit, colours.dark, pixel * 3);
    if ((isUnlit && hasJudged) || !facesLight(light, surface, pixel)) return false;
    if (isUnlit) {
      found.unlit++;
      found.isFaint ||= isInAMap(light, surface.positionAt(pixel));
    } else if (isRead) hasJudged = true;
    else (declines || !colours ? found.unread : found.unknown).push(pixel);
    return isRead && !isUnlit;
  });
  if (hasJudged) return { ...found, judged, unlit: 0, isFaint: false };
  // A light that is too faint for the surfaces that read its shadow would show none on the others either.
  return { ...found, judged, unread: found.isFaint ? [] : found.unread };
}

/** Whether the object shuts a lamp in on every side. */
function encloses({ rays, light: { position: origin, type } }: Comparison, object: number): boolean {
  const around = Array.from({ length: 32 }, (_, at) =>
    unit([Math.cos(2.4 * at), Math.tan(Math.asin(at / 16 - 0.97)), Math.sin(2.4 * at)]),
  );
  const isWall = ({ draw }: Hit): boolean => draw.object === object && draw.opacity === 'solid';
  return (
    type !== 'directional' &&
    around.every((direction) => rays.tracer.crossings({ origin, direction, distance: Infinity }).some(isWall))
  );
}

/**
 * A bulb around a lamp, or a sky dome around the world, often casts only because a whole model was told to. It would
 * put out the light. Its author cannot have meant that if it lies where the map cannot see it, or seals the lamp in.
 */
function housingsOf(comparison: Comparison, pixels: ArrayLike<number>): number[] {
  const { rays, light } = comparison;
  const isUnseen = ({ point, draw }: Hit): boolean =>
    (light.type !== 'directional' || draw.visibleSide === 'back') &&
    !light.maps.some((map) => isWithinSides(map, point) && clipOf(map, point)[2] >= 0);
  const probes = light.maps.length > 0 ? someOf(pixels, HOUSING_PROBES).map((pixel) => rays.rayAt(pixel)) : [];
  const crossed = probes.flatMap((ray) => rays.tracer.crossings(ray).map((hit) => ({ ray, hit })));
  return [...groupBy(crossed, ({ hit }) => hit.draw.object)].flatMap(([object, own]) => {
    const shutsOut = (test: (hit: Hit, ray: Ray) => boolean): boolean =>
      new Set(own.flatMap(({ hit, ray }) => (test(hit, ray) ? ray : []))).size >= TRUTH.nearlyAll * probes.length;
    if (shutsOut(isUnseen)) return object;
    if (!shutsOut((hit, ray) => hit.distance > TRUTH.lampFitting * ray.distance) || !encloses(comparison, object))
      return [];
    comparison.enclosure = object;
    return object;
  });
}

/** Whether the map leaves out much of the shadow that should lie on these pixels. */
function isCutOff({ light, rays, seen }: Comparison, pixels: number[]): boolean {
  const isMapped = (pixel: number): boolean =>
    isInAMap(light, rays.rayAt(pixel).origin) && isInAMap(light, (rays.outcomeAt(pixel).met as Hit).point);
  const lost = pixels.filter((pixel) => seen[pixel] > 1 - SAME_VISIBILITY && !isMapped(pixel));
  return lost.length > TRUTH.cutOffShadow * pixels.length;
}

/**
 * Things of glass whose shadow has an outline of its own, and so reads as theirs. A pane's lies among other shadows,
 * where the eye looks for a patch of light.
 */
function glasswareOf(comparison: Comparison): number[] {
  const [{ rays, surface, truth }, { sorts }] = [comparison, comparison.rays.met];
  const behind = indicesWhere(surface.pixels, (pixel) => sorts[pixel] === GLASS && truth[pixel] === LIT);
  return [...groupBy(behind, (pixel) => (rays.casterAt(pixel) as CasterDraw).object)].flatMap(([object, own]) => {
    const beside = (sort: number): number =>
      own.filter((pixel) => [-1, 1, -surface.width, surface.width].some((step) => sorts[pixel + step] === sort)).length;
    return beside(NOTHING) > beside(BLOCKER) && !isCutOff(comparison, own) ? object : [];
  });
}

/**
 * Of the casters whose authors choose how much light they stop, those that are held to a full shadow: a stand-in that
 * mostly casts one, a half-transparent caster unless its shadow is pale, a `castShadowNode` that darkens nothing, and
 * any of them where the map cuts much of its shadow off.
 */
function fullCastersOf(comparison: Comparison): number[] {
  const { light, rays, seen } = comparison;
  const behind = comparison
    .pixelsThatAre(EITHER)
    .filter((pixel) => rays.casterAt(pixel)?.object !== comparison.receiverAt(pixel).object);
  return [...groupBy(behind, (pixel) => rays.casterAt(pixel) as CasterDraw)].flatMap(([draw, own]) => {
    const { opacity, cutOut = 'blend', object } = draw;
    // What is unsure of a cut-out is its fringe.
    if (cutOut !== 'blend' && opacity !== 'authored') return [];
    const shareOf = (test: (pixel: number) => boolean): number => own.filter(test).length / own.length;
    const isLit = (pixel: number): boolean => seen[pixel] > 1 - SAME_VISIBILITY;
    const isDark = (pixel: number): boolean => seen[pixel] < TRUTH.leastDifference;
    // Under VSM, every receiver is a stand-in, though nobody asked for its shadow.
    const isAsked = opacity !== 'proxy' || light.filter !== 'vsm';
    const isFull =
      opacity === 'authored'
        ? shareOf(isLit) > TRUTH.nearlyAll
        : shareOf((pixel) => isDark(pixel) || (opacity !== 'proxy' && isLit(pixel))) > 0.5;
    return isFull || (isAsked && isCutOff(comparison, own)) ? object : [];
  });
}

/** Shadows that all stop at one level of grey were made paler on purpose, as by a patched shader. */
function restoreStrength(comparison: Comparison): void {
  const { seen } = comparison;
  const levels = someOf(comparison.pixelsThatAre(BLOCKED), STRENGTH_PROBES).map((pixel) => seen[pixel]);
  if (levels.length === 0) return;
  const [darkest, usual] = quantile(levels, [0, 0.5]);
  if (darkest < SAME_VISIBILITY || usual - darkest > SAME_VISIBILITY || usual > 1 - TRUTH.leastDifference) return;
  for (let pixel = 0; pixel < seen.length; pixel++) seen[pixel] = Math.max(0, (seen[pixel] - darkest) / (1 - darkest));
}

/** Traces the casters' shadows at every pixel where one would show, and sets the rendered shadow beside them. */
export async function compare(
  sample: TruthSample,
  index: number,
  all: GroundTruth,
  metres?: number,
): Promise<Compared> {
  const [light, { surface }] = [sample.lights[index], all];
  const { judged, unknown, ...rest } = receiversOf(sample, surface, index, metres ?? light.distanceMetres ?? Infinity);
  const inView = judged.length > 0 ? judged : rest.unread;
  const comparison = new Comparison(sample, index, all, inView);
  comparison.rays = all.assuming(housingsOf(comparison, inView), NOTHING);
  const { truth, seen } = comparison;
  const strength = Math.min(1, light.shadowIntensity);
  for (const pixel of unknown) truth[pixel] = UNCHECKED;
  const setSideBySide = ({ sorts }: Met): void => {
    for (let at = 0; at < judged.length; at++) {
      const pixel = judged[at];
      seen[pixel] = Math.max(0, 1 - (1 - surface.visibilityAt(pixel, index)) / strength);
      truth[pixel] = sorts[pixel] === BLOCKER ? BLOCKED : sorts[pixel] === UNSURE ? EITHER : LIT;
    }
  };
  const unhoused = comparison.rays;
  setSideBySide(await unhoused.cover(judged));
  comparison.rays = unhoused.assuming(glasswareOf(comparison), UNSURE).assuming(fullCastersOf(comparison), BLOCKER);
  if (comparison.rays.met !== unhoused.met) setSideBySide(await comparison.rays.cover(judged));
  restoreStrength(comparison);
  return { comparison, ...rest };
}
