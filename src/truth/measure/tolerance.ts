import type { Triple } from '../../model/config/plan.ts';
import { clipOf } from '../../model/geometry/light-facts.ts';
import { dot, minus, moved, rowAt } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import { type Hit, litSideOf, type Ray } from '../rays/hit.ts';
import { BLOCKED, type Comparison } from './comparison.ts';
import {
  clearanceOf,
  differingShares,
  isOver,
  type PixelFacts,
  rayBeside,
  ringRays,
  SAME_FACING,
} from './pixel-facts.ts';

export const THIN_LINE = threshold('truth.thinLine');
const LOST_DARKNESS = threshold('truth.lostDarkness');
const TEXEL_RAYS = 25;

/** Points that fill a unit disc evenly. */
const DISC = Array.from({ length: 32 }, (_, index) =>
  [Math.cos, Math.sin].map((wave) => Math.sqrt((index + 1) / 32) * wave(2.4 * index)),
);

/** The compared pixels around this one in the picture. */
function neighboursOf(comparison: Comparison, pixel: number, radiusPixels: number): number[] {
  const { width } = comparison.surface;
  const neighbours = [pixel];
  for (const [u, v] of DISC) {
    const x = (pixel % width) + Math.round(u * radiusPixels);
    const other = pixel - (pixel % width) + Math.round(v * radiusPixels) * width + x;
    if (x >= 0 && x < width && comparison.isCompared(other)) neighbours.push(other);
  }
  return neighbours;
}

/** Whether truth itself changes within a pixel of here, on the same surface. */
export function isBesideEdge(comparison: Comparison, pixel: number): boolean {
  const { surface, truth } = comparison;
  return [-1, 1, -surface.width, surface.width].some((step) => {
    const other = pixel + step;
    return comparison.isCompared(other) && truth[other] !== truth[pixel] && surface.areJoined(pixel, other);
  });
}

/** Whether the rendered shadow has this pixel's true value at the pixel or beside it. */
export function isMatchedBeside({ surface: { width }, truth, seen }: Comparison, pixel: number): boolean {
  const isMatch = (step: number): boolean =>
    truth[pixel + step] === truth[pixel] && Math.abs(seen[pixel + step] - truth[pixel]) <= LOST_DARKNESS;
  return [0, -1, 1, -width, width].some(isMatch);
}

/**
 * Every map lets a thin line of light in where a blocker meets a surface, and its filter a faint band beyond that. In a
 * dark room both show far more. Among leaves, nothing shows where one meets the next.
 */
export function isThinLine(facts: PixelFacts, isIndoors: boolean): boolean {
  const { seen, pixelMetres, viewMetres, supportMetres, chosenBlurMetres, toleranceMetres, outcome } = facts;
  if (!outcome.hit) return false;
  const line = Math.max(pixelMetres, THIN_LINE * viewMetres * (isIndoors ? 0.5 : 1));
  const isFaint = seen < 0.5 && !isIndoors;
  const band = isFaint ? Math.min(supportMetres, toleranceMetres) : seen < 1 ? chosenBlurMetres : 0;
  const isAmongLeaves = outcome.hit.draw.opacity !== 'solid' && facts.receiver.isScattered;
  return clearanceOf(facts) <= line + (isAmongLeaves ? toleranceMetres : band);
}

/** Whether the whole shadow here is no longer than a shadow may shift, as that of a moulding or a rug is. */
function isLowRelief({ comparison, pixel, toleranceMetres, pixelMetres, outcome: { hit } }: PixelFacts): boolean {
  const { rays, truth } = comparison;
  if (!hit || hit.distance > toleranceMetres) return false;
  return neighboursOf(comparison, pixel, toleranceMetres / pixelMetres).every(
    (near) =>
      truth[near] !== BLOCKED || rays.casterAt(near) !== hit.draw || rays.met.distances[near] <= toleranceMetres,
  );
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
    const neighbours = neighboursOf(comparison, pixel, Math.max(1, radiusMetres / pixelMetres));
    return Math.min(...neighbours.map((other) => Math.abs(comparison.seen[other] - comparison.truth[pixel])));
  };
  const unmatched = pixels.filter((facts) => leastOf(facts) > LOST_DARKNESS);
  const softened = await differingShares(unmatched, (facts) => {
    const filterMetres = facts.isCovered ? Math.min(facts.supportMetres, facts.toleranceMetres) : 0;
    const blurMetres = Math.max(filterMetres, THIN_LINE * facts.viewMetres);
    return [0.4, 0.8].flatMap((share) => ringRays(asLookedUp(facts), share * blurMetres));
  });
  return unmatched.filter((facts, index) => leastOf(facts) - softened[index] > LOST_DARKNESS);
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
  const doubtful = pixels.filter((facts) => !isLowRelief(facts) && !isUnderLines(facts));
  const far = new Set(await farFromTrueEdges(doubtful));
  const near = doubtful.filter((facts) => !far.has(facts));
  const errors = [...far, ...(await farFromRenderedMatches(near))];
  const throughOneWall = await differingShares(errors, oneWallRays);
  return errors.filter((_, index) => throughOneWall[index] === 0);
}
