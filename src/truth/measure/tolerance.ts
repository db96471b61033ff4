import type { Triple } from '../../model/config/plan.ts';
import { clipOf, isInAMap } from '../../model/geometry/light-facts.ts';
import { dot, minus, moved, rowAt } from '../../model/geometry/vector.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { type Hit, litSideOf, type Ray } from '../rays/hit.ts';
import { BLOCKED, type Comparison, LIT, NEIGHBOURS } from './comparison.ts';
import {
  clearanceOf,
  differingShares,
  isOver,
  type PixelFacts,
  rayBeside,
  ringRays,
  SAME_FACING,
} from './pixel-facts.ts';

const TEXEL_RAYS = 25;

/** Whether truth itself changes within a pixel of here, on the same surface. */
export function isBesideEdge(comparison: Comparison, pixel: number): boolean {
  const { surface, truth } = comparison;
  return [-1, 1, -surface.width, surface.width].some((step) => {
    const other = pixel + step;
    return comparison.isCompared(other) && truth[other] !== truth[pixel] && surface.areJoined(pixel, other);
  });
}

/** How far the rendered shadow at one pixel is from the true value of another. */
const mismatchAt = (comparison: Comparison, at: number, pixel: number): number =>
  comparison.isCompared(at) ? Math.abs(comparison.seen[at] - comparison.truth[pixel]) : 1;

/** Whether the rendered shadow has this pixel's true value at the pixel or beside it. */
export function isMatchedBeside(comparison: Comparison, pixel: number): boolean {
  const [{ truth }, { width }] = [comparison, comparison.surface];
  const isMatch = (at: number): boolean =>
    truth[at] === truth[pixel] && mismatchAt(comparison, at, pixel) <= TRUTH.lostDarkness;
  return [pixel, pixel - 1, pixel + 1, pixel - width, pixel + width].some(isMatch);
}

/**
 * Every map lets a thin line of light in where a blocker meets a surface, and its filter a faint band beyond that. In a
 * dark room both show far more.
 */
export function isThinLine(facts: PixelFacts, isIndoors: boolean): boolean {
  const { seen, pixelMetres, viewMetres, supportMetres, chosenBlurMetres, toleranceMetres, outcome } = facts;
  if (!outcome.hit) return false;
  const line = Math.max(pixelMetres, TRUTH.thinLine * viewMetres * (isIndoors ? 0.5 : 1));
  const isFaint = seen < 0.5 && !isIndoors;
  const band = isFaint ? Math.min(supportMetres, toleranceMetres) : seen < 1 ? chosenBlurMetres : 0;
  return clearanceOf(facts) <= line + band;
}

/** Whether the pixel lies among small faces, and not on a surface that is broad enough to read a shadow on. */
export function isInClutter(comparison: Comparison, pixel: number): boolean {
  const [{ surface }, normal] = [comparison, comparison.surface.faceNormalAt(pixel)];
  const around = comparison.around(pixel, Math.sqrt(comparison.areaOf(2 * TRUTH.largeShadow)));
  const alike = around.filter((at) => comparison.receiverAt(at).declines === comparison.receiverAt(pixel).declines);
  return alike.filter((at) => dot(surface.faceNormalAt(at), normal) > SAME_FACING).length < NEIGHBOURS / 3;
}

/** Among sunlit leaves, nobody knows which should be dark, or misses the shadow of one on the next. */
function isDappled({ comparison, pixel, receiver, viewMetres, pixelMetres, outcome: { hit } }: PixelFacts): boolean {
  const radiusMetres = 2 * TRUTH.largeShadow * viewMetres;
  if (!receiver.isScattered || (hit ? hit.distance > radiusMetres : !receiver.casts)) return false;
  const isLit = (at: number): boolean => comparison.truth[at] === LIT && comparison.seen[at] > 0.5;
  return isInClutter(comparison, pixel) && comparison.around(pixel, radiusMetres / pixelMetres).some(isLit);
}

/** Whether the whole shadow here is no longer than a shadow may shift, as that of a moulding or a rug is. */
function isLowRelief({ comparison, pixel, toleranceMetres, pixelMetres, outcome: { hit } }: PixelFacts): boolean {
  const { rays, truth } = comparison;
  if (!hit || hit.distance > toleranceMetres) return false;
  return comparison
    .around(pixel, toleranceMetres / pixelMetres)
    .every(
      (at) => truth[at] !== BLOCKED || rays.casterAt(at) !== hit.draw || rays.met.distances[at] <= toleranceMetres,
    );
}

/** Beneath a lamp, nobody misses the shadow of its own post or base, which the near plane leaves out. */
function isUnderFitting({ comparison: { light, rays, sample }, ray, isBlocked }: PixelFacts): boolean {
  const isBeneath = isBlocked && light.type !== 'directional' && dot(ray.direction, sample.up) > Math.SQRT1_2;
  const hits = isBeneath ? rays.tracer.crossings(ray) : [];
  const isFitting = hits.some(({ distance }) => distance > TRUTH.lampFitting * ray.distance);
  return isFitting && !hits.some(({ point }) => isInAMap(light, point));
}

/** A closed mesh full of holes casts the pattern of one wall where rays meet two, and nobody can tell the two apart. */
function oneWallRays(facts: PixelFacts): Ray[] {
  const { comparison, outcome, ray, toleranceMetres } = facts;
  const shell = outcome.hit?.draw;
  if (shell?.cutOut !== 'alpha' || shell.shadowSide === 'both') return [];
  const isCulled = (hit: Hit): boolean => hit.draw === shell && litSideOf(hit, ray.direction) !== shell.shadowSide;
  const walls = comparison.rays.tracer.crossings(ray).filter(({ draw }) => draw === shell);
  if (walls.every(isCulled) || !walls.some(isCulled)) return [];
  return [ray, ...ringRays(facts, toleranceMetres / 2)].map((own) => ({ ...own, skips: isCulled }));
}

/** A wire, or a gap, that is thinner than a texel fills a whole one if it crosses its centre. Rings would miss it. */
function texelRays(facts: PixelFacts): Ray[] {
  const { map, ray, texelMetres, toleranceMetres } = facts;
  if (!map || !facts.isCovered) return [];
  const centre = Math.abs(map.normalBiasMetres) <= toleranceMetres ? facts.lookup : ray.origin;
  const m = map.worldToClip;
  const clip = clipOf(map, centre);
  const axes = [map.width, map.height].map((size, row) => {
    const axis: Triple = [m[row], m[row + 4], m[row + 8]];
    const texels = ((clip[row] + 1) * size) / 2;
    const perTexel = (2 * rowAt(m, 3, centre)) / size / dot(axis, axis);
    return { axis, perTexel, toCentre: Math.floor(texels) + 0.5 - texels };
  });
  const reach = Math.min(map.supportTexels, toleranceMetres / texelMetres);
  const stride = Math.ceil((2 * reach) / Math.sqrt(TEXEL_RAYS));
  const most = Math.ceil(reach / stride) * stride;
  const rays: Ray[] = [];
  for (let x = -most; x <= most; x += stride) {
    for (let y = -most; y <= most; y += stride) {
      const [u, v] = [x + axes[0].toCentre, y + axes[1].toCentre];
      const point = moved(moved(centre, axes[0].axis, u * axes[0].perTexel), axes[1].axis, v * axes[1].perTexel);
      if (Math.hypot(u, v) <= reach) rays.push(rayBeside(facts, point));
    }
  }
  return rays;
}

/**
 * Rays start a share of a pixel above their surface. Where a pixel is wider than a ledge, that clears the ledge's true
 * shadow, so a pixel that seems falsely dark is tested from the surface itself.
 */
function grounded({ comparison, normal, cosine, ray, pixel }: PixelFacts, rays: Ray[]): Ray[] {
  const liftMetres = dot(minus(ray.origin, comparison.surface.positionAt(pixel)), normal);
  const isUnderfoot = (hit: Hit): boolean =>
    Math.abs(dot(hit.normal, normal)) > SAME_FACING && hit.distance * cosine < liftMetres;
  return [ray, ...rays].map(({ origin, skips }) =>
    comparison.rays.rayFrom(moved(origin, normal, -0.9 * liftMetres), (hit) => isUnderfoot(hit) || !!skips?.(hit)),
  );
}

/** Light on the far side of a near wall is no reason for light on this side. */
function onThisSide({ outcome: { hit }, ray, toleranceMetres }: PixelFacts, rays: Ray[]): Ray[] {
  if (!hit || hit.distance > 4 * toleranceMetres) return rays;
  const sideOf = ({ origin }: Ray): number => Math.sign(dot(minus(origin, hit.point), hit.normal));
  return rays.filter((other) => sideOf(other) === sideOf(ray));
}

/** The pixels whose rendered value the right picture has nowhere within their tolerance. */
async function farFromTrueEdges(pixels: PixelFacts[]): Promise<PixelFacts[]> {
  const searches: ((facts: PixelFacts) => Ray[])[] = [
    (facts) => ringRays(facts, facts.toleranceMetres),
    (facts) => ringRays(facts, facts.toleranceMetres / 2),
    (facts) => (facts.isBlocked ? texelRays(facts) : grounded(facts, texelRays(facts))),
  ];
  let left = pixels.filter(({ comparison, pixel }) => !isBesideEdge(comparison, pixel));
  for (const search of searches) {
    const shares = await differingShares(left, (facts) => onThisSide(facts, search(facts)));
    left = left.filter((_, index) => shares[index] === 0);
  }
  return left;
}

/** A slight normal bias rightly lifts a surface out of the shallow shadow of its own next rise, and no one misses that. */
function asLookedUp(facts: PixelFacts): PixelFacts {
  const { outcome, receiver, map, toleranceMetres, ray, lookup } = facts;
  const isOwn = outcome.hit?.draw.object === receiver.object;
  const isSlight = map !== undefined && map.normalBiasMetres > 0 && map.normalBiasMetres <= toleranceMetres;
  return isOwn && isSlight ? { ...facts, ray: { ...ray, origin: lookup } } : facts;
}

/**
 * The pixels whose true value, softened by the filter, the rendered picture has nowhere within their tolerance: a thin
 * shadow that is gone, or a hole that is filled. At its foot, a shadow may not shift at all.
 */
async function farFromRenderedMatches(pixels: PixelFacts[]): Promise<PixelFacts[]> {
  const leastOf = (facts: PixelFacts): number => {
    const { comparison, pixel, toleranceMetres, cosine, pixelMetres } = facts;
    const radiusMetres = Math.min(toleranceMetres / Math.max(cosine, 0.5), clearanceOf(facts) / 2);
    const near = comparison.around(pixel, Math.max(1, radiusMetres / pixelMetres));
    return Math.min(...near.map((other) => mismatchAt(comparison, other, pixel)));
  };
  const unmatched = pixels.filter((facts) => leastOf(facts) > TRUTH.lostDarkness);
  const softened = await differingShares(unmatched, (facts) => {
    const filterMetres = facts.isCovered ? Math.min(facts.supportMetres, facts.toleranceMetres) : 0;
    const blurMetres = Math.max(filterMetres, TRUTH.thinLine * facts.viewMetres);
    return [0.4, 0.8].flatMap((share) => ringRays(asLookedUp(facts), share * blurMetres));
  });
  return unmatched.filter((facts, index) => leastOf(facts) - softened[index] > TRUTH.lostDarkness);
}

/**
 * The wrong pixels that no softening and no slight shift of the right picture accounts for. It works both ways: each
 * picture must have the other's value nearby.
 */
export async function beyondTolerance(comparison: Comparison, pixels: PixelFacts[]): Promise<PixelFacts[]> {
  const { sample, lightIndex } = comparison;
  const lines = sample.objects.filter(({ isUntraceable, drawnAgo }) => isUntraceable && drawnAgo[lightIndex] !== null);
  // Rays cannot meet lines and points, which may rightly shade the pixel. Its own stripes are no such shade.
  const isUnderLines = (facts: PixelFacts): boolean =>
    !facts.isBlocked && !facts.receiver.castsLitFaces && lines.some((object) => isOver(facts, object));
  // A filter that searches for blockers, as PCSS does, scatters a little light far into a shadow.
  const isGrain = (own: PixelFacts): boolean => own.isUndescribed && own.isBlocked && own.seen <= TRUTH.lostDarkness;
  const excuses = [isGrain, isLowRelief, isDappled, isUnderLines, isUnderFitting];
  const doubtful = pixels.filter((facts) => !excuses.some((holds) => holds(facts)));
  const far = new Set(await farFromTrueEdges(doubtful));
  const near = doubtful.filter((facts) => !far.has(facts));
  const errors = [...far, ...(await farFromRenderedMatches(near))];
  const throughOneWall = await differingShares(errors, oneWallRays);
  return errors.filter((_, index) => throughOneWall[index] === 0);
}
