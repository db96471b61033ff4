import { float, If, Loop, mix, select, uniform, vec2, vec3, vec4 } from 'three/tsl';
import { BackSide, FrontSide, type Node } from 'three/webgpu';
import type { DepthReader } from './depth-reader.ts';

type Float = Node<'float'>;

/** The farthest that the filter reads from its centre, in texels. */
export const filterSupportTexels = (radiusTexels: number): number => Math.max(radiusTexels * (4 / 3) + 0.5, 1.5);

/** Covers a curved receiver's departure from its plane, and the rounding of float32 depth. */
export const depthBiasMetres = (texelMetres: number, spanMetres: number): number =>
  0.5 * texelMetres + spanMetres * 2 ** -21;

/** 1 if the faces of this receiver that the light reaches are in the map. By default three draws the far faces. */
export const drawsLitFaces = uniform(0).onObjectUpdate(({ object, material }) => {
  const farFacesOnly =
    material?.shadowSide === BackSide || (material?.shadowSide === null && material.side === FrontSide);
  return object?.castShadow && !farFacesOnly ? 1 : 0;
});

/** A face that is not in the map cannot shade itself, so what rises out of it counts from this much nearer than the bias. */
const UNBIASED_TEXELS = 7 / 16;
/** Under grazing light, what stands less than this high on a face that is in the map is taken for the face. */
const RELIEF_TEXELS = 0.75;
/** The same for a face that is turned away from the light, where no contact can be lifted. */
const FAR_FACE_TEXELS = 4;
/** A plane through a point has at least this share of a kernel of radius 1 behind the point. */
const LEAST_SHARE_BEHIND = 0.24;
/** A share of the kernel that is smaller than this is the sampler's rounding. */
const ROUNDING = 1 / 1024;

/** A receiver as one map sees it. */
export interface MapPoint {
  /** x and y in texels of the texture; z from 0 (nearest to the light) to 1. */
  position: Node<'vec3'>;
  /** A texel's width in the units of z. */
  texelDepth: Float;
  /** That of a surface which faces the light, in the same units. */
  leastBias: Float;
}

/** What only a point near a shadow's edge needs. */
export interface EdgeInputs {
  /** The kernel's, in texels; at least 0.5. */
  radius: Float;
  /** That of the receiver's plane, of any length, in a space where a texel is as deep as it is wide. */
  normal: Node<'vec3'>;
  bias: Float;
}

/** What a shader is built for. Code for a feature slows it down even where that code does not run. */
export interface FilterFeatures {
  /** The radius may exceed 1. */
  wide: boolean;
  /** The tangent by which the radius narrows as the blockers come near, or 0. Absent: it never does. */
  spread?: Float;
}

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

/** A box whose radius is from 0.5 to 1 is four bilinear comparisons, this far from its centre. Their x, y, x, y. */
const tapsOf = (centre: Node<'vec2'>, offset: Float): Node<'vec4'> =>
  vec4(centre.sub(offset), centre.add(offset)).toVar();

function compareFour(map: DepthReader, taps: Node<'vec4'>, depthOf: (x: 'x' | 'z', y: 'y' | 'w') => Float): Float {
  const four = (['xy', 'zy', 'xw', 'zw'] as const).map((tap) =>
    map.compare(taps[tap], depthOf(tap[0] as 'x', tap[1] as 'y')),
  );
  return four.reduce((sum, tap) => sum.add(tap)).mul(0.25);
}

/** No texel that is as deep as this shades the point. */
const ceilingOf = ({ position, texelDepth, leastBias }: MapPoint): Float =>
  position.z
    .sub(leastBias)
    .add(texelDepth.mul(drawsLitFaces.oneMinus().mul(UNBIASED_TEXELS)))
    .min(1)
    .toVar();

/** The share of a box of radius 1 that is no nearer than the point itself. For most points it is 0 or 1, and final. */
export function compareLevel(map: DepthReader, point: MapPoint): Float {
  const ceiling = ceilingOf(point);
  return compareFour(map, tapsOf(point.position.xy, float(0.5)), () => ceiling);
}

/**
 * Percentage-closer filtering with a box kernel. `level` is from `compareLevel`. Where that leaves the answer open,
 * the map is compared with the receiver's own plane, so that neither slope nor radius calls for more bias.
 */
export function filterShadow(
  map: DepthReader,
  point: MapPoint,
  level: Float,
  atEdge: () => EdgeInputs,
  features: FilterFeatures,
): Float {
  const visibility = level.toVar();
  const isOpen = visibility
    .sub(0.5)
    .abs()
    .lessThan(0.5 - ROUNDING);
  const wide = features.wide ? atEdge() : undefined;
  If(wide ? isOpen.or(wide.radius.greaterThan(1)) : isOpen, () =>
    filterEdge(map, point, wide ?? atEdge(), features, visibility),
  );
  return visibility;
}

function filterEdge(map: DepthReader, point: MapPoint, edge: EdgeInputs, features: FilterFeatures, level: Float): void {
  const { texelDepth, position } = point;
  const { normal, bias } = edge;
  const centre = position.xy;
  const z = position.z.min(1).toVar();
  const leastZ = normal.xy.length().mul(0.03).add(1e-30);
  const facing = select(normal.z.lessThan(0), texelDepth, texelDepth.negate());
  const slope = normal.xy.mul(facing.div(normal.z.abs().max(leastZ))).toVar();
  const steepness = slope.x.abs().add(slope.y.abs()).toVar();
  // The rasteriser snaps vertices to a fraction of a texel, which shifts a steep plane's depth.
  const clearance = z.sub(bias).sub(steepness.div(16)).toVar();
  const texelSpan = vec3(slope, texelDepth).length().toVar();
  // A ledge that is thinner than a texel can fill one, and would streak the face below it.
  const relief = texelSpan.sub(texelDepth).mul(RELIEF_TEXELS);
  // Where only far faces are drawn, one of them meets its steeper neighbours. A toon material would show that.
  const farFace = texelSpan.mul(FAR_FACE_TEXELS).mul(float(normal.z.greaterThan(0)));
  const biased = clearance.sub(mix(farFace, relief, drawsLitFaces)).toVar();
  const ceiling = ceilingOf(point);
  const onPlane = (rise: Float): Float => biased.add(rise).min(ceiling);

  const radius = edge.radius.toVar();
  const { spread, wide } = features;
  const either = (broad: () => void, narrow: () => void): void =>
    wide ? void If(radius.greaterThan(1), broad).Else(narrow) : narrow();
  if (spread) {
    If(spread.greaterThan(0), () => {
      const gapPerTexel = texelDepth.div(spread).toVar();
      const search = (): void => {
        const blockers = vec2(0).toVar();
        forEachBlock(centre, radius, radius.div(2).ceil().min(4).toVar(), (texel, share) => {
          const depth = clearance.add(slope.dot(texel.sub(centre)).min(0)).toVar();
          const gap = map.gapAt(texel, depth, radius.mul(gapPerTexel)).toVar();
          If(gap.greaterThan(0), () => void blockers.addAssign(vec2(gap.add(bias), 1).mul(share)));
        });
        radius.assign(blockers.x.div(blockers.y.max(1e-6)).div(gapPerTexel).clamp(0.5, radius));
      };
      either(search, () => {
        // The share of the blockers that is far enough off for the whole radius. Each tap asks at another depth.
        const steps = { xy: 1, zw: 3, zy: 5, xw: 7 };
        const depthOf = (x: string, y: string): Float =>
          z.sub(mix(0.5, radius, steps[(x + y) as 'xy'] / 8).mul(gapPerTexel));
        const far = compareFour(map, tapsOf(centre, float(0.5)), depthOf).oneMinus();
        radius.assign(mix(0.5, radius, far.div(level.oneMinus().max(ROUNDING)).saturate()));
      });
    });
  }

  // At the foot of a caster the map holds its underside, in the receiver's plane, and its far face, just above that.
  // The plane takes both for the receiver, which would open a gap of light. Too little of the kernel lies behind it.
  const closeContact = (lit: Float, behind: Float): void => void level.assign(lit.min(behind.div(LEAST_SHARE_BEHIND)));
  const compareBlocks = (depthAt: (texel: Node<'vec2'>) => Float): Float => {
    const lit = float(0).toVar();
    forEachBlock(centre, radius, radius.div(3).ceil().toVar(), (texel, share) => {
      lit.addAssign(share.mul(map.compare(texel, depthAt(texel))));
    });
    return lit;
  };
  either(
    () => {
      level.assign(compareBlocks((texel) => onPlane(slope.dot(texel.sub(centre)))));
      If(
        level
          .sub(0.5)
          .abs()
          .lessThan(0.5 - ROUNDING),
        () =>
          closeContact(
            level,
            compareBlocks(() => ceiling),
          ),
      );
    },
    () => {
      const taps = tapsOf(centre, radius.sub(0.5));
      // A tap compares its four texels with one depth: the plane's at the nearest of them.
      const corners = taps.add(0.5).floor().sub(vec4(centre, centre));
      const rises = corners.mul(vec4(slope, slope)).sub(steepness.mul(0.25)).toVar();
      closeContact(
        compareFour(map, taps, (x, y) => onPlane(rises[x].add(rises[y]))),
        level,
      );
    },
  );
}
