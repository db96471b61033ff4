import { mean } from 'simple-statistics';
import { groupBy, someOf } from '../../model/collections.ts';
import { dot } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import type { Hit } from '../rays/hit.ts';
import type { Tracer } from '../rays/tracer.ts';
import { BLOCKED, type Comparison, LIT, UNCAST, UNDERGROUND } from './comparison.ts';
import type { Unflagged } from './lost-shadows.ts';

const MUCH_OF_THE_PICTURE = threshold('truth.muchOfThePicture');
const BAKED_SHADE = threshold('truth.bakedShade');
const PROBES = 1500;
/** Of the way to a lamp. What lies nearer to it is its own fitting, or the floor that it is sunk in. */
const BEFORE_THE_LAMP = 0.8;

type Blocked = { pixel: number; hit: Hit };

async function blockedOf({ rays }: Comparison, tracer: Tracer, pixels: number[]): Promise<Blocked[]> {
  const own = pixels.map((pixel) => rays.rayAt(pixel));
  const outcomes = await tracer.cast(own.map((ray) => ({ ...ray, distance: BEFORE_THE_LAMP * ray.distance })));
  return outcomes.flatMap(({ hit }, index) => (hit ? { pixel: pixels[index], hit } : []));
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
  return (pixel) => brightnessAt(pixel) < BAKED_SHADE * (usual.get(surface.drawAt(pixel)) ?? 0);
}

/**
 * Traces the surfaces that cast nothing. The shadow of a ground that the light comes through joins the right picture, and
 * so do all where the light has no caster at all. Returns the others, if together they would darken much of the
 * picture. Less than that is thrift.
 */
export async function addNonCasters(comparison: Comparison, tracer: () => Tracer): Promise<Unflagged[]> {
  const { sample, implied, truth } = comparison;
  if (sample.nonCasters.draws.length === 0) return [];
  const lit = comparison.pixelsThatAre(LIT).filter((pixel) => !implied[pixel]);
  const probes = someOf(lit, PROBES);
  const probed = await blockedOf(comparison, tracer(), probes);
  if (probed.length === 0) return [];

  const shaded = new Set(probed.map(({ pixel }) => pixel));
  const open = probes.filter((pixel) => !shaded.has(pixel));
  const [isUnderground, isBaked] = [undergroundTest(comparison), bakedTest(comparison, open)];
  const byReason = (blocked: Blocked[]): Map<number, Blocked[]> =>
    groupBy(blocked, (own) => (isUnderground(own) ? UNDERGROUND : isBaked(own.pixel) ? 0 : UNCAST));
  const some = byReason(probed);
  const isMuch = ((some.get(UNCAST)?.length ?? 0) / probes.length) * lit.length >= MUCH_OF_THE_PICTURE * truth.length;
  const isUndrawn = sample.objects.every(({ drawnAgo }) => drawnAgo[comparison.lightIndex] === null);
  const castsNothing = isUndrawn && sample.geometry.draws.length === 0;
  const implying = castsNothing ? [UNDERGROUND, UNCAST] : [UNDERGROUND];
  if (!isMuch && !implying.some((reason) => some.has(reason))) return [];

  const all = byReason(await blockedOf(comparison, tracer(), lit));
  for (const reason of implying) {
    for (const { pixel, hit } of all.get(reason) ?? []) {
      [truth[pixel], implied[pixel]] = [BLOCKED, reason];
      comparison.nonCasters.set(pixel, hit.draw.object);
    }
  }
  const objects = [...groupBy((isMuch && !castsNothing && all.get(UNCAST)) || [], ({ hit }) => hit.draw.object)];
  return objects.map(([object, own]) => ({ object, flag: 'castShadow', pixels: own.map(({ pixel }) => pixel) }));
}
