import { float, If, Loop, mix, select, uniform, vec2, vec3, vec4 } from 'three/tsl';
import { BackSide, FrontSide, type Node } from 'three/webgpu';
import type { DepthReader } from './depth-reader.ts';

type Float = Node<'float'>;

/** The farthest that the filter reads from its centre, in texels. */
export const filterSupportTexels = (radiusTexels: number): number => Math.max(radiusTexels, 0.5) * (4 / 3) + 0.5;

/** Covers a curved receiver's departure from its plane, and the rounding of float32 depth. */
export const depthBiasMetres = (texelMetres: number, spanMetres: number): number =>
  0.5 * texelMetres + spanMetres * 2 ** -21;

/** 1 if the faces of this receiver that the light reaches are in the map. By default three draws the far faces. */
export const drawsLitFaces = uniform(0).onObjectUpdate(({ object, material }) => {
  const farFacesOnly =
    material?.shadowSide === BackSide || (material?.shadowSide === null && material.side === FrontSide);
  return object?.castShadow && !farFacesOnly ? 1 : 0;
});

/** No texel shades a point unless it is this much nearer to the light: on a face that is in the map, and on any other. */
const LEAST_GAP_TEXELS = { self: 0.5, other: 0.0625 };
/** Under grazing light, what stands less than this high on a face that is in the map is taken for the face. */
const RELIEF_TEXELS = 0.75;
/** The same for a face that is turned away from the light, where no contact can be lifted. */
const FAR_FACE_TEXELS = 4;
/** On a face that is in the map, a blocker farther off than this stands on something else. */
const NEARBY_TEXELS = 8;
/** A share of the kernel that is smaller than this is the sampler's rounding. */
const ROUNDING = 1 / 1024;

/** A receiver as one map sees it. */
export interface MapPoint {
  /** x and y in texels of the texture; z from 0 (nearest to the light) to 1. */
  position: Node<'vec3'>;
  /** The kernel's, in texels; at least 0.5. */
  radius: Float;
  /** A texel's width in the units of z. */
  texelDepth: Float;
  /** No less than `bias`, in the same units. */
  largestBias: Float;
  /**
   * Builds what only a point near a shadow's edge needs, in the branch that such a point takes. The normal is that of
   * the receiver's plane, in a space where a texel is as deep as it is wide.
   */
  atEdge(): { normal: Node<'vec3'>; bias: Float };
}

/** What a shader is built for. Code for a feature slows it down even where that code does not run. */
export interface FilterFeatures {
  /** The radius may exceed 1. */
  wide: boolean;
  /** The tangent by which the radius narrows as the blockers come near, or 0. Absent: it never does. */
  spread?: Float;
}

/** The depth that a texel must reach to count as lit, given how far the receiver's plane rises up to it. */
type Threshold = (rise: Float) => Float;

/** Gives the share of a kernel that is lit. */
type Kernel = (threshold: Threshold) => Float;

/** Visits one texel of each block of `stride` under a box kernel, with the share of the kernel that the block has. */
function forEachBlock(
  centre: Node<'vec2'>,
  radius: Float,
  stride: Float,
  visit: (texel: Node<'vec2'>, share: Float) => void,
): void {
  const [low, high] = [centre.sub(radius).toVar(), centre.add(radius).toVar()];
  const first = low.div(stride).floor().mul(stride).toVar();
  const counts = high.sub(first).div(stride).ceil().toVar();
  const range = (name: string, count: Float): never => ({ name, start: 0, end: count.toInt() }) as never;
  Loop(range('row', counts.y), range('column', counts.x), (({ row, column }: Record<string, Float>) => {
    const start = vec2(column, row).mul(stride).add(first).toVar();
    const covered = start.add(stride).min(high).sub(start.max(low)).div(radius.mul(2)).toVar();
    visit(start.add(stride.mul(0.5).floor()).add(0.5).toVar(), covered.x.mul(covered.y));
  }) as never);
}

/** A box of radius 1 at most is four bilinear comparisons. Their x, y, x, y. */
const tapsOf = (centre: Node<'vec2'>, radius: Float): Node<'vec4'> =>
  vec4(centre.sub(radius.sub(0.5)), centre.add(radius.sub(0.5))).toVar();

function compareFour(map: DepthReader, taps: Node<'vec4'>, depthOf: (x: 'x' | 'z', y: 'y' | 'w') => Float): Float {
  const four = (['xy', 'zy', 'xw', 'zw'] as const).map((tap) =>
    map.compare(taps[tap], depthOf(tap[0] as 'x', tap[1] as 'y')),
  );
  return four.reduce((sum, tap) => sum.add(tap)).mul(0.25);
}

/** The same box with a comparison for each of its nine texels. */
function compareNine(map: DepthReader, centre: Node<'vec2'>, radius: Float, slope: Node<'vec2'>): Kernel {
  const within = centre.fract().toVar();
  const before = radius.sub(within).max(0).div(radius.mul(2)).toVar();
  const after = radius.sub(1).add(within).max(0).div(radius.mul(2)).toVar();
  const shares = [before, before.add(after).oneMinus().toVar(), after];
  const offsets = [-0.5, 0.5, 1.5].map((offset) => within.negate().add(offset).toVar());
  const weighed = (axis: 'x' | 'y', at: (offset: Float) => Float): Float =>
    shares.map((share, index) => at(offsets[index][axis]).mul(share[axis])).reduce((sum, part) => sum.add(part));
  return (threshold) =>
    weighed('y', (y) => weighed('x', (x) => map.compare(centre.add(vec2(x, y)), threshold(slope.dot(vec2(x, y))))));
}

/**
 * Percentage-closer filtering with a box kernel. Most points are wholly lit or wholly dark, which four hardware
 * comparisons with the point's own depth show. Only the others need the receiver's plane.
 */
export function filterShadow(map: DepthReader, point: MapPoint, features: FilterFeatures): Float {
  const { texelDepth, radius } = point;
  const position = vec3(point.position.xy, point.position.z.saturate()).toVar();
  const leastGap = texelDepth.mul(mix(LEAST_GAP_TEXELS.other, LEAST_GAP_TEXELS.self, drawsLitFaces));
  const ceiling = position.z.sub(leastGap).toVar();
  const level = compareFour(map, tapsOf(position.xy, radius), () => ceiling);
  const visibility = (features.wide ? select(radius.greaterThan(1), float(0.5), level) : level).toVar();
  If(visibility.lessThan(1 - ROUNDING), () => {
    // No plane through the point has all of the kernel in front of it, but a bias can.
    const withBias = map.compare(position.xy, position.z.sub(texelDepth).sub(point.largestBias));
    If(visibility.add(withBias).greaterThan(0), () => filterEdge(map, { ...point, position }, features, visibility));
  });
  return visibility;
}

/**
 * Compares with the receiver's own plane, so that neither slope nor radius calls for more bias. `visibility` comes in
 * as the comparison with the point's own depth.
 */
function filterEdge(map: DepthReader, point: MapPoint, { wide, spread }: FilterFeatures, visibility: Float): void {
  const { position, texelDepth } = point;
  const { xy: centre, z } = position;
  const { normal, bias } = point.atEdge();
  const facing = select(normal.z.lessThan(0), texelDepth, texelDepth.negate());
  const slope = normal.xy.mul(facing.div(normal.z.abs().max(0.03))).toVar();
  // The rasteriser snaps vertices to a fraction of a texel, which shifts a steep plane's depth.
  const snapError = slope.x.abs().add(slope.y.abs()).div(16).toVar();
  const isSelf = drawsLitFaces.greaterThan(0).toVar();
  // Where only far faces are drawn, one of them meets its steeper neighbours. A toon material would show that.
  const isFarFace = isSelf.not().and(normal.z.greaterThan(0)).toVar();
  const texelSpan = vec3(slope, texelDepth).length().toVar();
  const biased = z
    .sub(bias)
    .sub(snapError)
    .sub(texelSpan.mul(FAR_FACE_TEXELS).mul(float(isFarFace)))
    .toVar();
  // A face that is not in the map cannot shade itself, so what rises out of its plane counts from very near.
  const ceiling = select(isSelf.or(isFarFace), biased, z.sub(texelDepth.mul(LEAST_GAP_TEXELS.other))).toVar();
  const onPlane: Threshold = (rise) => biased.add(rise).min(ceiling);
  const nearbyGap = texelDepth.mul(NEARBY_TEXELS);

  const radius = point.radius.toVar();
  if (spread) {
    If(spread.greaterThan(0), () => {
      const gapPerTexel = texelDepth.div(spread).toVar();
      const narrow = (): void => {
        // The share of the blockers that is far enough off for the whole radius. Each tap asks at another depth.
        const steps = { xy: 1, zw: 3, zy: 5, xw: 7 };
        const depthOf = (x: string, y: string): Float =>
          z.sub(mix(0.5, radius, steps[(x + y) as 'xy'] / 8).mul(gapPerTexel));
        const far = compareFour(map, tapsOf(centre, radius), depthOf).oneMinus();
        radius.assign(mix(0.5, radius, far.div(visibility.oneMinus()).saturate()));
      };
      const search = (): void => {
        const blockers = vec2(0).toVar();
        const clearance = z.sub(bias).sub(snapError).toVar();
        forEachBlock(centre, radius, radius.div(2).ceil().min(4).toVar(), (texel, share) => {
          const depth = clearance.add(slope.dot(texel.sub(centre)).min(0)).toVar();
          const gap = map.gapAt(texel, depth, radius.mul(gapPerTexel)).toVar();
          If(gap.greaterThan(0), () => void blockers.addAssign(vec2(gap.add(bias), 1).mul(share)));
        });
        radius.assign(blockers.x.div(blockers.y.max(1e-6)).div(gapPerTexel).clamp(0.5, radius));
      };
      if (wide) If(radius.greaterThan(1), search).Else(narrow);
      else narrow();
    });
  }

  /**
   * Depth in the receiver's plane is either the receiver, or the underside of something that stands on it. Beside a
   * blocker it is taken for the latter; otherwise a gap of light would open at every contact.
   */
  const closeContact = (exact: Kernel, lenient: Kernel, litFromAfar: () => Float): void => {
    // A ledge that is thinner than a texel can fill one, and would streak the face below it.
    const relief = drawsLitFaces.mul(RELIEF_TEXELS).mul(texelSpan.sub(texelDepth)).toVar();
    for (const depth of [biased, ceiling]) depth.subAssign(relief);
    visibility.assign(exact(onPlane));
    If(
      visibility
        .sub(0.5)
        .abs()
        .lessThan(0.5 - ROUNDING)
        .and(isFarFace.not()),
      () => {
        const tilts = drawsLitFaces.oneMinus().toVar();
        const behind = z.add(tilts.mul(snapError.add(texelDepth.div(32)))).toVar();
        const clear = lenient((rise) => behind.add(rise.mul(tilts)).min(1)).toVar();
        const blockedNearby = visibility.oneMinus().toVar();
        If(isSelf, () => void blockedNearby.assign(litFromAfar().sub(visibility)));
        visibility.assign(mix(visibility, clear.min(visibility), blockedNearby.mul(32).saturate()));
      },
    );
  };

  const narrow = (): void => {
    const taps = tapsOf(centre, radius);
    const slopes = vec4(slope, slope).toVar();
    // The plane at the corner between each tap's texels, and how far it rises from there to one of them.
    const rises = taps.add(0.5).floor().sub(vec4(centre, centre)).mul(slopes).toVar();
    const reach = snapError.mul(8).toVar();
    const four =
      (side: -1 | 1): Kernel =>
      (threshold) =>
        compareFour(map, taps, (x, y) => threshold(rises[x].add(rises[y]).add(reach.mul(side))));
    const lit = four(-1)(onPlane).toVar();
    const isOpen = isFarFace.or(isSelf.and(lit.greaterThan(1 - ROUNDING)));
    // If the answer stays the same at another depth, nothing lies close to the plane, and the taps are exact.
    const other = visibility.toVar();
    visibility.assign(lit);
    If(isOpen.not(), () => {
      const compareAgain = (): void =>
        void other.assign(four(-1)((rise) => mix(ceiling, onPlane(rise).sub(nearbyGap), drawsLitFaces)));
      if (spread) compareAgain();
      else If(isSelf, compareAgain);
      If(other.sub(lit).abs().greaterThan(ROUNDING), () =>
        closeContact(compareNine(map, centre, radius, slope), four(1), () => other.sub(lit).add(visibility)),
      );
    });
  };
  const broad: Kernel = (threshold) => {
    const lit = float(0).toVar();
    forEachBlock(centre, radius, radius.div(3).ceil().toVar(), (texel, share) => {
      lit.addAssign(share.mul(map.compare(texel, threshold(slope.dot(texel.sub(centre))))));
    });
    return lit;
  };
  if (!wide) narrow();
  else {
    const litFromAfar = (): Float => broad((rise) => onPlane(rise).sub(nearbyGap));
    If(radius.greaterThan(1), () => closeContact(broad, broad, litFromAfar)).Else(narrow);
  }
}
