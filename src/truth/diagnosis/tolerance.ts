import type { Triple } from '../../model/config/plan.ts';
import { clipOf } from '../../model/geometry/light-facts.ts';
import { cross, dot, length, minus, moved, rowAt, unit } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import type { Hit, Ray } from '../rays/hit.ts';
import type { RayOutcome } from '../rays/tracer.ts';
import { hasNoBlockerInMap } from './absence.ts';
import { type Comparison, LIT } from './comparison.ts';
import { hasLargeBias, type Suspect, WHOLLY } from './suspect.ts';

const RING_RAYS = threshold('truth.ringRays');
const MAX_TEXEL_RAYS = threshold('truth.texelRays');
const GROUNDED_SHARE = threshold('truth.groundedLift');
const SAME_FACING = threshold('truth.sameFacing');
const OWN_SURFACE_SHARE = threshold('truth.ownSurface');
const HOLE_SHARE = threshold('truth.filledHole');
const LEAK_WIDTH = { indoors: threshold('truth.indoorLeak'), outdoors: threshold('truth.outdoorLeak') };
const INDOOR_LIGHT = threshold('truth.indoorLight');
const PLAIN_SUPPORT = threshold('truth.plainSupport');
const PLAIN_BIAS = threshold('truth.plainBias');

/** From the pixel to the plane of its nearest blocker. */
export function blockerClearance({ outcome: { hit }, ray }: Suspect): number {
  return hit ? hit.distance * Math.abs(dot(hit.normal, ray.direction)) : Number.POSITIVE_INFINITY;
}

export const isAtContact = (suspect: Suspect): boolean => blockerClearance(suspect) <= suspect.contactMetres;

/** One screen pixel of tolerance: truth itself changes within a pixel of here, on the same surface. */
export function isBesideEdge(comparison: Comparison, pixel: number): boolean {
  const { surface, truth } = comparison;
  return [-1, 1, -surface.width, surface.width].some((step) => {
    const other = pixel + step;
    return comparison.isChecked(other) && truth[other] !== truth[pixel] && surface.areJoined(pixel, other);
  });
}

/** A ray through `point`, within `reachMetres` of the pixel, slid along the light to start on the receiver's plane. */
function rayOnReceiver(comparison: Comparison, suspect: Suspect, point: Triple, reachMetres: number): Ray {
  const { ray, normal, cosine, pixel } = suspect;
  const origin = moved(point, ray.direction, -dot(minus(point, ray.origin), normal) / cosine);
  const receiver = comparison.receiverAt(pixel).object;
  // Where the receiver is hollow its plane runs beneath it, and the receiver must not excuse its own acne.
  const isOwnSurface = (hit: Hit): boolean =>
    hit.draw.object === receiver &&
    Math.abs(dot(hit.normal, normal)) > SAME_FACING &&
    hit.distance * cosine < OWN_SURFACE_SHARE * reachMetres;
  return comparison.rays.rayFrom(origin, isOwnSurface);
}

export function ringRays(comparison: Comparison, suspect: Suspect, radius: number): Ray[] {
  const { ray, reachMetres, pixel } = suspect;
  const across = unit(cross(ray.direction, Math.abs(ray.direction[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0]));
  const up = cross(ray.direction, across);
  return Array.from({ length: RING_RAYS }, (_, index) => {
    const angle = (2 * Math.PI * (index + (pixel + radius / reachMetres) * 0.618)) / RING_RAYS;
    return rayOnReceiver(
      comparison,
      suspect,
      moved(moved(ray.origin, across, radius * Math.cos(angle)), up, radius * Math.sin(angle)),
      reachMetres,
    );
  });
}

/** A wire, or a gap, that is thinner than a texel fills a whole one if it crosses its centre. Rings would miss it. */
function texelRays(comparison: Comparison, suspect: Suspect): Ray[] {
  const { map, lookup, ray, contactMetres } = suspect;
  if (!map || !suspect.isCovered) return [];
  const centre = length(minus(lookup, ray.origin)) <= contactMetres ? lookup : ray.origin;
  const m = map.worldToClip;
  const clip = clipOf(map, centre);
  const axes = [map.width, map.height].map((size, row) => {
    const axis: Triple = [m[row], m[row + 4], m[row + 8]];
    const texels = ((clip[row] + 1) * size) / 2;
    return {
      axis,
      perTexel: (2 * rowAt(m, 3, centre)) / size / dot(axis, axis),
      toCentre: Math.floor(texels) + 0.5 - texels,
    };
  });
  const stride = Math.ceil((2 * map.supportTexels) / Math.sqrt(MAX_TEXEL_RAYS));
  const most = Math.ceil(map.supportTexels / stride) * stride;
  const rays: Ray[] = [];
  for (let x = -most; x <= most; x += stride) {
    for (let y = -most; y <= most; y += stride) {
      const [u, v] = [x + axes[0].toCentre, y + axes[1].toCentre];
      if (Math.hypot(u, v) > map.supportTexels) continue;
      const point = moved(moved(centre, axes[0].axis, u * axes[0].perTexel), axes[1].axis, v * axes[1].perTexel);
      rays.push(rayOnReceiver(comparison, suspect, point, suspect.supportMetres));
    }
  }
  return rays;
}

/**
 * Rays start a share of a pixel above their surface. Where a pixel is wider than a ledge, that clears the ledge's true
 * shadow, so a pixel that seems falsely dark is also tested from the surface itself.
 */
function groundedRays(comparison: Comparison, suspect: Suspect): Ray[] {
  if (suspect.isFalselyLit) return [];
  const { normal, cosine, ray, pixel } = suspect;
  const liftMetres = length(minus(ray.origin, comparison.surface.positionAt(pixel)));
  const isUnderfoot = (hit: Hit): boolean =>
    Math.abs(dot(hit.normal, normal)) > SAME_FACING && hit.distance * cosine < liftMetres;
  return [ray, ...texelRays(comparison, suspect)].map(({ origin, skips }) =>
    comparison.rays.rayFrom(
      moved(origin, normal, -GROUNDED_SHARE * liftMetres),
      (hit) => isUnderfoot(hit) || skips?.(hit) === true,
    ),
  );
}

/** The suspects for which at most `allowed` of their rays, as a share, find otherwise than their own. */
async function keepWhereRaysAgree(
  comparison: Comparison,
  suspects: Suspect[],
  raysOf: (suspect: Suspect) => Ray[],
  allowed = 0,
): Promise<Suspect[]> {
  const rays = suspects.map(raysOf);
  const outcomes = await comparison.rays.tracer.cast(rays.flat());
  let next = 0;
  return suspects.filter((suspect, index) => {
    const own = outcomes.slice(next, next + rays[index].length);
    next += own.length;
    // One tap of a filter may land so close beneath a blocker that bias rightly lets it through.
    const isBiasedPast = ({ hit }: RayOutcome): boolean =>
      hit !== undefined && comparison.seen[suspect.pixel] < WHOLLY && hit.distance < suspect.texelMetres;
    const differing = own.filter((outcome) => outcome.state !== suspect.outcome.state || isBiasedPast(outcome));
    return differing.length <= allowed * own.length;
  });
}

/**
 * Every map lets a little light in where a blocker meets a surface. That shows as a fault once the strip is wide in the
 * picture, or is a bright line in a dark room, with no true light near it on its own side of the blocker.
 */
async function plainLeaks(comparison: Comparison, atContacts: Suspect[]): Promise<Suspect[]> {
  if (atContacts.length === 0) return [];
  let [lit, checked] = [0, 0];
  const { truth } = comparison;
  for (let pixel = 0; pixel < truth.length; pixel++) {
    if (truth[pixel] === LIT) lit++;
    if (truth[pixel] <= LIT) checked++;
  }
  const width = LEAK_WIDTH[lit < INDOOR_LIGHT * checked ? 'indoors' : 'outdoors'];
  const wide = atContacts.filter((suspect) => {
    const { map, outcome, supportMetres, texelMetres, viewMetres } = suspect;
    const chosenBlur =
      comparison.light.filter === 'custom' ? 0 : Math.max(0, supportMetres - PLAIN_SUPPORT * texelMetres);
    return map && outcome.hit?.draw.opacity === 'solid' && blockerClearance(suspect) > width * viewMetres + chosenBlur;
  });
  const rays = wide.map((suspect) => {
    const { point, normal } = suspect.outcome.hit as Hit;
    const sideOf = ({ origin }: Ray): number => Math.sign(dot(minus(origin, point), normal));
    const ring = [1, 0.5].flatMap((share) => ringRays(comparison, suspect, share * suspect.reachMetres));
    return ring.filter((ray) => sideOf(ray) === sideOf(suspect.ray));
  });
  const outcomes = await comparison.rays.tracer.cast(rays.flat());
  let next = 0;
  return wide.filter((_, index) => {
    next += rays[index].length;
    return outcomes.slice(next - rays[index].length, next).every(({ state }) => state === 'blocked');
  });
}

/** A bias that is large, both in texels and in the picture, wipes out shadows that lie wholly within any tolerance. */
const isErased = ({ seen }: Comparison, suspect: Suspect): boolean =>
  suspect.map !== undefined &&
  seen[suspect.pixel] > WHOLLY &&
  hasLargeBias(suspect, suspect.map) &&
  suspect.depthBiasMetres >
    Math.max(PLAIN_BIAS * suspect.viewMetres, suspect.outcome.hit?.distance ?? Number.POSITIVE_INFINITY);

/** The suspects that no filter, texel or permitted bias can explain. */
export async function beyondTolerance(comparison: Comparison, suspects: Suspect[]): Promise<Set<Suspect>> {
  const { seen } = comparison;
  const apart = suspects.filter((suspect) => !isAtContact(suspect));
  // Thin shadows and fine holes lie wholly within reach of their edges, and would escape the general test below.
  const absent = apart.filter((suspect) => seen[suspect.pixel] > WHOLLY && hasNoBlockerInMap(comparison, suspect));
  const isSolidOverHole = ({ pixel, outcome }: Suspect): boolean =>
    seen[pixel] < 1 - WHOLLY && (outcome.isGlass || (outcome.hole?.draw.cutOut ?? 'alpha') !== 'alpha');
  const filled = await keepWhereRaysAgree(
    comparison,
    [...apart.filter(isSolidOverHole), ...suspects.filter((suspect) => isErased(comparison, suspect))],
    (suspect) => texelRays(comparison, suspect),
    HOLE_SHARE,
  );
  const leaks = await plainLeaks(comparison, suspects.filter(isAtContact));

  // In general, truth must be the same everywhere within the suspect's reach.
  const certain = new Set([...absent, ...filled, ...leaks]);
  let left = apart.filter((suspect) => !certain.has(suspect));
  left = await keepWhereRaysAgree(comparison, left, (suspect) => ringRays(comparison, suspect, suspect.reachMetres));
  left = await keepWhereRaysAgree(comparison, left, (suspect) =>
    ringRays(comparison, suspect, suspect.reachMetres / 2),
  );
  left = await keepWhereRaysAgree(comparison, left, (suspect) => texelRays(comparison, suspect));
  left = await keepWhereRaysAgree(comparison, left, (suspect) => groundedRays(comparison, suspect));
  return new Set([...certain, ...left]);
}
