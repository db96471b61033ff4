import { mean } from 'simple-statistics';
import { groupBy, largestGroups, someOf } from '../../model/collections.ts';
import { dot } from '../../model/geometry/vector.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import type { Hit, Ray } from '../rays/hit.ts';
import type { Tracer } from '../rays/tracer.ts';
import { BLOCKED, type Comparison, LIT, PIERCED, UNCAST, UNDERGROUND } from './comparison.ts';
import type { Unflagged } from './lost-shadows.ts';
import { isOwnSurface } from './pixel-facts.ts';
import { patchesOf } from './shadows.ts';

const [PROBES, SHADOW_PROBES] = [1500, 32];

type Blocked = { pixel: number; hit: Hit };

async function blockedOf(comparison: Comparison, tracer: Tracer, pixels: number[]): Promise<Blocked[]> {
  const { rays, surface } = comparison;
  const rayAt = (pixel: number): Ray => {
    const [ray, receiver, normal] = [rays.rayAt(pixel), comparison.receiverAt(pixel), surface.faceNormalAt(pixel)];
    const skips = (hit: Hit): boolean => isOwnSurface(receiver, normal, hit, ray, 4 * surface.pixelWidthAt(pixel));
    return { ...ray, distance: TRUTH.lampFitting * ray.distance, skips };
  };
  const met = await tracer.trace(pixels.length, (index) => rayAt(pixels[index]));
  return pixels.flatMap((pixel, at) =>
    met.sorts[at] ? { pixel, hit: tracer.outcomeOf(met, at, rayAt(pixel)).met as Hit } : [],
  );
}

/** A light that comes up through a ground is a fault if it has sunk there, or if it is no mere fill for one above. */
function undergroundTest({ sample, light, rays }: Comparison): (blocked: Blocked) => boolean {
  const { up, lights, receivers } = sample;
  const isAbove = (other: typeof light): boolean => other !== light && other.isOn && dot(other.towardsLight, up) > 0;
  if (light.movedAgo === undefined && lights.some(isAbove)) return () => false;
  const grounds = new Set(receivers.filter(({ declines }) => !declines).map(({ object }) => object));
  return ({ pixel, hit: { draw, normal } }) =>
    grounds.has(draw.object) && dot(normal, up) > Math.SQRT1_2 && dot(rays.rayAt(pixel).direction, up) < 0;
}

/** Whether a pixel is darker than the open parts of its surface although the light reaches it, as by a baked shadow. */
function bakedTest({ sample, surface, lightIndex }: Comparison, open: number[]): (pixel: number) => boolean {
  const { lit } = sample.colours.lights[lightIndex];
  const brightnessAt = (pixel: number): number => lit[pixel * 3] + lit[pixel * 3 + 1] + lit[pixel * 3 + 2];
  const surfaces = [...groupBy(open, (pixel) => surface.drawAt(pixel))];
  const usual = new Map(surfaces.map(([draw, pixels]) => [draw, mean(pixels.map(brightnessAt))]));
  return (pixel) => brightnessAt(pixel) < TRUTH.bakedShade * (usual.get(surface.drawAt(pixel)) ?? 0);
}

/**
 * The surfaces that a whole shadow shows through, as that of a vase does on the floor under its table. A shell around a
 * caster is none: its own `missed` shadow, with so many pixels for each probe, is smaller than that.
 */
async function piercedOf(comparison: Comparison, tracer: Tracer, missed: Blocked[], scale: number): Promise<number[]> {
  const { seen, rays } = comparison;
  const isThrough = ({ pixel, hit }: Blocked): boolean =>
    hit.distance < rays.met.distances[pixel] &&
    rays.casterAt(pixel)?.opacity !== 'proxy' &&
    hit.draw.object !== comparison.receiverAt(pixel).object;
  const pierced: number[] = [];
  for (const patch of patchesOf(comparison, (at) => comparison.isCast(at) && seen[at] < 0.5)) {
    const probes = patch.length >= comparison.areaOf(TRUTH.largeShadow) ? someOf(patch, SHADOW_PROBES) : [];
    const through = (await blockedOf(comparison, tracer, probes)).filter(isThrough);
    const [[object, own] = [0, []]] = largestGroups(through, ({ hit }) => hit.draw.object);
    if (own.length <= 0.75 * SHADOW_PROBES) continue;
    if (scale * missed.filter(({ hit }) => hit.draw.object === object).length > patch.length) pierced.push(object);
  }
  return pierced;
}

/**
 * Traces the surfaces that cast nothing. Their shadows join the right picture where a light comes up through a ground,
 * where it has no caster at all, and where another's shadow shows through them. Returns the others, if together they
 * would darken much of the picture. Less than that is thrift.
 */
export async function addNonCasters(comparison: Comparison, tracer: Tracer): Promise<Unflagged[]> {
  const { sample, implied, truth } = comparison;
  if (sample.nonCasters.draws.length === 0) return [];
  const lit = comparison.pixelsThatAre(LIT);
  const probes = someOf(lit, PROBES);
  const probed = await blockedOf(comparison, tracer, probes);
  if (probed.length === 0) return [];

  const shaded = new Set(probed.map(({ pixel }) => pixel));
  const open = probes.filter((pixel) => !shaded.has(pixel));
  const [isUnderground, isBaked] = [undergroundTest(comparison), bakedTest(comparison, open)];
  const isMissed = (blocked: Blocked): boolean => !isUnderground(blocked) && !isBaked(blocked.pixel);
  const [missed, scale] = [probed.filter(isMissed), lit.length / probes.length];
  const isMuch = scale * missed.length >= TRUTH.muchOfThePicture * truth.length;
  const isUndrawn = sample.objects.every(({ drawnAgo }) => drawnAgo[comparison.lightIndex] === null);
  const castsNothing = isUndrawn && sample.geometry.draws.length === 0;
  const pierced = await piercedOf(comparison, tracer, missed, scale);
  const reasonOf = (blocked: Blocked): number => {
    if (!isMissed(blocked)) return isUnderground(blocked) ? UNDERGROUND : 0;
    return castsNothing ? UNCAST : pierced.includes(blocked.hit.draw.object) ? PIERCED : 0;
  };
  if (!isMuch && !probed.some(reasonOf)) return [];

  const all = await blockedOf(comparison, tracer, [...lit]);
  for (const blocked of all.filter(reasonOf)) {
    [truth[blocked.pixel], implied[blocked.pixel]] = [BLOCKED, reasonOf(blocked)];
    comparison.nonCasters.set(blocked.pixel, blocked.hit.draw.object);
  }
  const chosen = all.filter((blocked) => isMuch && !implied[blocked.pixel] && isMissed(blocked));
  const objects = [...groupBy(chosen, ({ hit }) => hit.draw.object)];
  return objects.map(([object, own]) => ({ object, flag: 'castShadow', pixels: own.map(({ pixel }) => pixel) }));
}
