import type { Triple } from '../../model/config/plan.ts';
import { clipOf } from '../../model/geometry/light-facts.ts';
import { cross, dot, length, minus, moved, rowAt, unit } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import type { RayOutcome } from '../rays/tracer.ts';
import type { Hit, Ray } from '../rays/triangle-tree.ts';
import { hasNoBlockerInMap } from './absence.ts';
import type { Comparison } from './comparison.ts';
import { type Suspect, WHOLLY } from './suspect.ts';

const RING_RAYS = threshold('truth.ringRays');
const MAX_TEXEL_RAYS = threshold('truth.texelRays');
const GROUNDED_SHARE = threshold('truth.groundedLift');
const SAME_FACING = threshold('truth.sameFacing');
const OWN_SURFACE_SHARE = threshold('truth.ownSurface');
const HOLE_SHARE = threshold('truth.filledHole');

/** From the pixel to the plane of its nearest blocker. */
export function blockerClearance({ outcome: { hit }, ray }: Suspect): number {
  return hit ? hit.distance * Math.abs(dot(hit.normal, ray.direction)) : Number.POSITIVE_INFINITY;
}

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

function ringRays(comparison: Comparison, suspect: Suspect, shareOfReach: number): Ray[] {
  const { ray, reachMetres, pixel } = suspect;
  const across = unit(cross(ray.direction, Math.abs(ray.direction[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0]));
  const up = cross(ray.direction, across);
  return Array.from({ length: RING_RAYS }, (_, index) => {
    const angle = (2 * Math.PI * (index + (pixel + shareOfReach) * 0.618)) / RING_RAYS;
    const radius = reachMetres * shareOfReach;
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

/** The suspects that no filter, texel or permitted bias can explain. */
export async function beyondTolerance(comparison: Comparison, suspects: Suspect[]): Promise<Set<Suspect>> {
  const { seen } = comparison;
  const apart = suspects.filter((suspect) => blockerClearance(suspect) > suspect.contactMetres);
  // Thin shadows and fine holes lie wholly within reach of their edges, and would escape the general test below.
  const absent = apart.filter((suspect) => seen[suspect.pixel] > WHOLLY && hasNoBlockerInMap(comparison, suspect));
  const isSolidOverHole = ({ pixel, outcome }: Suspect): boolean =>
    seen[pixel] < 1 - WHOLLY && (outcome.hole?.draw.cutOut ?? 'alpha') !== 'alpha';
  const filled = await keepWhereRaysAgree(
    comparison,
    apart.filter(isSolidOverHole),
    (suspect) => texelRays(comparison, suspect),
    HOLE_SHARE,
  );

  // In general, truth must be the same everywhere within the suspect's reach.
  const certain = new Set([...absent, ...filled]);
  let left = apart.filter((suspect) => !certain.has(suspect));
  left = await keepWhereRaysAgree(comparison, left, (suspect) => ringRays(comparison, suspect, 1));
  left = await keepWhereRaysAgree(comparison, left, (suspect) => ringRays(comparison, suspect, 0.5));
  left = await keepWhereRaysAgree(comparison, left, (suspect) => texelRays(comparison, suspect));
  left = await keepWhereRaysAgree(comparison, left, (suspect) => groundedRays(comparison, suspect));
  return new Set([...certain, ...left]);
}
