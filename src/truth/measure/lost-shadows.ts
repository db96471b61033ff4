import { median } from 'simple-statistics';
import { groupBy, someOf } from '../../model/collections.ts';
import { isInAMap, rayToLight } from '../../model/geometry/light-facts.ts';
import { dot } from '../../model/geometry/vector.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { BLOCKER } from '../rays/tracer.ts';
import { BLOCKED, type Comparison, LIT, UNCHECKED, UNREAD } from './comparison.ts';
import { isInClutter } from './tolerance.ts';

/** An object without a flag, and the pixels that would be in shadow if it had it. */
export type Unflagged = { object: number; flag: 'castShadow' | 'receiveShadow'; pixels: number[] };

/** With no shader's word on how far the light reaches, its map says, or else its range and cone. */
function isReached({ light, surface }: Comparison, pixel: number): boolean {
  const point = surface.positionAt(pixel);
  if (light.maps.length > 0) return isInAMap(light, point);
  const { direction, distance } = rayToLight(light, point);
  return !(light.range > 0 && distance > light.range) && dot(direction, light.towardsLight) >= (light.coneCosine ?? -1);
}

/** Whether a plain shadow runs up to a catcher's edge, where the picture shows no rim of a platform that could end it. */
function isCutByEdge(comparison: Comparison, unread: number[]): boolean {
  const { surface, sample, truth, seen } = comparison;
  const beyond = unread.filter((pixel) => comparison.receiverAt(pixel).declines === 'edge');
  const steps = [-1, 1, -surface.width, surface.width];
  const isCatcher = (pixel: number): boolean => comparison.isCompared(pixel) && comparison.receiverAt(pixel).isCatcher;
  const borders = beyond.flatMap((pixel) => steps.map((step) => [pixel + step, step]).filter(([at]) => isCatcher(at)));
  const data = sample.picture?.width === surface.width ? sample.picture.data : undefined;
  const rises = borders.flatMap(([at, step]) =>
    truth[at] === LIT && data ? Math.abs(data[4 * (at + step) + 1] - data[4 * (at - 2 * step) + 1]) || 0 : [],
  );
  const isShadow = ([pixel]: number[]): boolean => seen[pixel] < 0.5 && comparison.contrastAt(pixel) > 0.5;
  return borders.some(isShadow) && (rises.length === 0 || median(rises) <= TRUTH.faintLevels);
}

/**
 * Whether nearly all of the light's shadows land on broad surfaces that show none, and no ground shows any. Where some
 * shadow does show, only a ground is missed, since nothing seems to float for want of one on a wall.
 */
function isNearlyAllLost(comparison: Comparison, lost: number[]): boolean {
  const noticeable = comparison.areaOf(TRUTH.noticeableShadow);
  const received = lost.length > 0 ? comparison.pixelsThatAre(BLOCKED) : [];
  const onGround = received.filter((pixel) => !comparison.receiverAt(pixel).casts);
  const missed = received.length < noticeable ? lost : lost.filter((pixel) => comparison.isLevel(pixel));
  return missed.length > TRUTH.lostShadows * (missed.length + received.length) && onGround.length < noticeable;
}

/**
 * Looks at the pixels that read no shadow. Where their author plainly meant them to show one, it joins the right picture.
 * Returns the objects that lose a large one, perhaps on purpose.
 */
export async function addLostShadows(comparison: Comparison, unread: number[]): Promise<Unflagged[]> {
  const { sample, rays, light, truth } = comparison;
  const isGrouped = (at: number) => !!sample.objects[comparison.receiverAt(at).object].flaggedGroups.receiveShadow;
  // A light that can have no map is missed only if the others cast hardly any shadow in its place.
  if (!light.isOn || (light.unmappedShare ?? 1) < TRUTH.lostShadows) return [];
  const isCut = isCutByEdge(comparison, unread);
  const wanting = unread.filter((pixel) => {
    const { declines, isScattered, isInstanced } = comparison.receiverAt(pixel);
    const isThrift = isScattered && !isInstanced && declines !== 'shader' && !isGrouped(pixel);
    return declines === 'edge' ? isCut : !isThrift && isReached(comparison, pixel);
  });
  await rays.cover(wanting);

  // A thing that casts and does not receive is the usual way to be rid of its own acne.
  const isLost = (pixel: number): boolean => {
    const caster = rays.casterAt(pixel);
    const isCast = rays.met.sorts[pixel] === BLOCKER || caster?.opacity === 'authored';
    return isCast && (isGrouped(pixel) || caster?.object !== comparison.receiverAt(pixel).object);
  };
  const receivers = [...groupBy(wanting, (pixel) => comparison.receiverAt(pixel))].map(([receiver, pixels]) => ({
    ...receiver,
    pixels,
    lost: pixels.filter(isLost),
    isOpen: someOf(pixels, 8).some((pixel) => !isInClutter(comparison, pixel)),
    isMeant: receiver.declines === 'edge' || isGrouped(pixels[0]),
  }));
  const broad = receivers.filter((own) => !own.isMeant && own.isOpen);
  const isAllLost = isNearlyAllLost(
    comparison,
    broad.flatMap(({ lost }) => lost),
  );
  return receivers.flatMap(({ object, declines, pixels, lost, isMeant, isOpen }): Unflagged | [] => {
    if (isMeant || isAllLost) {
      for (const pixel of pixels) [truth[pixel], comparison.seen[pixel], comparison.implied[pixel]] = [LIT, 1, UNREAD];
      for (const pixel of lost) truth[pixel] = BLOCKED;
      return [];
    }
    if (declines === 'shader') for (const pixel of lost) truth[pixel] = UNCHECKED;
    const isLarge = declines === 'flag' && isOpen && lost.length >= comparison.areaOf(2 * TRUTH.largeShadow);
    return isLarge ? { object, flag: 'receiveShadow', pixels: lost } : [];
  });
}
