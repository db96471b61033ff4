import { sum } from 'simple-statistics';
import type { Cause, LightResult } from '../../model/evidence/truth.ts';
import { clipOf, isWithinSides } from '../../model/geometry/light-facts.ts';
import { threshold } from '../../model/thresholds.ts';
import { BLOCKER } from '../rays/tracer.ts';
import { BLOCKED, type Comparison } from './comparison.ts';
import type { ShadowError } from './errors.ts';
import { suspectAt } from './suspect.ts';

const LOST_SHARE = threshold('truth.lostShadows');
const LEAST_LOST = threshold('truth.largeLostShadow');
const LEAST_IDLE = threshold('truth.largeIdleSolid');

function isInAMap({ light, surface }: Comparison, pixel: number): boolean {
  const point = surface.positionAt(pixel);
  return light.maps.some((map) => isWithinSides(map, point) && Math.abs(clipOf(map, point)[2] - 0.5) <= 0.5);
}

function byObject(comparison: Comparison, pixels: number[]): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (const pixel of pixels) {
    const { object } = comparison.receiverAt(pixel);
    if (!groups.has(object)) groups.set(object, []);
    groups.get(object)?.push(pixel);
  }
  return groups;
}

/** Of each object that receives no shadows, the pixels on which one that is drawn would fall. */
async function findLostShadows(comparison: Comparison): Promise<Map<number, number[]>> {
  const { sample, rays } = comparison;
  const isFlagged = (pixel: number): unknown =>
    sample.objects[comparison.receiverAt(pixel).object].flaggedGroups.receiveShadow;
  const pixels = comparison.declining.filter(
    (pixel) => (isFlagged(pixel) || !comparison.receiverAt(pixel).isScattered) && isInAMap(comparison, pixel),
  );
  await rays.cover(pixels);
  // A thing that casts and does not receive is the usual way to be rid of its own acne.
  const isCastByOther = (pixel: number): boolean =>
    sample.geometry.draws[rays.drawIndexAt(pixel)].object !== comparison.receiverAt(pixel).object;
  return byObject(
    comparison,
    pixels.filter((pixel) => rays.sortAt(pixel) === BLOCKER && (isFlagged(pixel) || isCastByOther(pixel))),
  );
}

/** Whether nearly all that is drawn into the maps lands on nothing that receives it. */
function landsOnNothing(comparison: Comparison, lostPixels: number): boolean {
  if (lostPixels === 0) return false;
  let [received, onGround] = [0, 0];
  for (let pixel = 0; pixel < comparison.truth.length; pixel++) {
    if (comparison.truth[pixel] !== BLOCKED) continue;
    received++;
    if (!comparison.receiverAt(pixel).casts) onGround++;
  }
  return (
    lostPixels > LOST_SHARE * (lostPixels + received) &&
    onGround < (1 - LOST_SHARE) * LEAST_LOST * comparison.truth.length
  );
}

function largeIdleSolids(comparison: Comparison): [number, number[]][] {
  const { sample, lightIndex, surface } = comparison;
  const isIdle = sample.receivers.map(
    ({ isIdleSolid, isLitBy, object }) =>
      isIdleSolid && isLitBy[lightIndex] && !sample.objects[object].flaggedGroups.castShadow,
  );
  if (!isIdle.includes(true)) return [];
  const pixels: number[] = [];
  for (let pixel = 0; pixel < surface.pixels; pixel++)
    if (surface.drawAt(pixel) >= 0 && isIdle[surface.drawAt(pixel)] && isInAMap(comparison, pixel)) pixels.push(pixel);
  return [...byObject(comparison, pixels)].filter(([, { length }]) => length >= LEAST_IDLE * surface.pixels);
}

/**
 * Objects without `receiveShadow` or `castShadow`: as errors where their author plainly meant them to have it, and by
 * name where they are large and it may be thrift.
 */
export async function forgottenFlags(
  comparison: Comparison,
): Promise<{ errors: ShadowError[]; shadowless: NonNullable<LightResult['shadowless']> }> {
  const { objects } = comparison.sample;
  const lost = [...(await findLostShadows(comparison))];
  const unflagged = lost.filter(([object]) => !objects[object].flaggedGroups.receiveShadow);
  const isAllLost = landsOnNothing(comparison, sum(unflagged.map(([, { length }]) => length)));
  const [errors, large] = [[] as ShadowError[], [] as [number, number[]][]];
  for (const [object, pixels] of lost) {
    const { declines } = comparison.receiverAt(pixels[0]);
    const isGrouped = objects[object].flaggedGroups.receiveShadow !== undefined;
    const cause: Cause = isGrouped
      ? 'missing/group-receive-flag'
      : declines === 'flag'
        ? 'missing/receive-flag'
        : 'missing/unlit-receiver';
    if (isGrouped || isAllLost)
      errors.push({ suspect: suspectAt(comparison, pixels[0]), pixels, weight: pixels.length, cause });
    else if (declines === 'flag' && pixels.length >= LEAST_LOST * comparison.truth.length) large.push([object, pixels]);
  }
  const named = (flag: 'castShadow' | 'receiveShadow', some: [number, number[]][]) =>
    some.map(([object, { length }]) => ({
      name: objects[object].name,
      groups: objects[object].groups,
      flag,
      pixels: length,
    }));
  return {
    errors,
    shadowless: [...named('receiveShadow', large), ...named('castShadow', largeIdleSolids(comparison))],
  };
}
