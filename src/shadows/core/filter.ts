import { float, If, mix, select, uniform, vec2, vec3, vec4 } from 'three/tsl';
import { BackSide, FrontSide, type Node } from 'three/webgpu';
import type { DepthReader } from './depth-reader.ts';
import { compareBlocks, compareFour, forEachBlock, isPartial, ROUNDING, tapsOf } from './kernel.ts';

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
/** On a face that is in the map, a blocker farther off than this stands on something else. */
const NEARBY_TEXELS = 8;
/** A plane through a point has at least this share of a kernel of radius 1 behind the point. */
const LEAST_SHARE_BEHIND = 0.24;
/** A point with more of it behind is near the rim of its own caster, and at no contact. */
const MOST_SHARE_AT_CONTACT = 0.55;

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

/** No texel that is as deep as this shades the point. */
const ceilingOf = ({ position, texelDepth, leastBias }: MapPoint): Float =>
  position.z
    .sub(leastBias)
    .add(texelDepth.mul(drawsLitFaces.oneMinus().mul(UNBIASED_TEXELS)))
    .min(1)
    .toVar();

/**
 * Percentage-closer filtering with a box kernel. Most points are wholly lit or wholly dark, which four comparisons with
 * their own depth show. The others are compared with the receiver's plane, so that no slope or radius calls for more bias.
 */
export function filterShadow(
  map: DepthReader,
  point: MapPoint,
  atEdge: () => EdgeInputs,
  features: FilterFeatures,
): Float {
  const ceiling = ceilingOf(point);
  const behind = compareFour(map, tapsOf(point.position.xy, float(0.5)), () => ceiling).toVar();
  const visibility = behind.toVar();
  const wide = features.wide ? atEdge() : undefined;
  If(wide ? isPartial(behind).or(wide.radius.greaterThan(1)) : isPartial(behind), () => {
    const edge = edgeOf(point, wide ?? atEdge(), ceiling, behind);
    const either = (broad: () => void, narrow: () => void): void =>
      wide ? void If(edge.radius.greaterThan(1), broad).Else(narrow) : narrow();
    const { spread } = features;
    if (spread) {
      If(spread.greaterThan(0), () => {
        const gapPerTexel = point.texelDepth.div(spread).toVar();
        either(
          () => void edge.radius.assign(widePenumbra(map, edge, gapPerTexel)),
          () => void edge.radius.assign(narrowPenumbra(map, edge, gapPerTexel)),
        );
      });
    }
    either(
      () => void visibility.assign(filterWide(map, edge)),
      () => void visibility.assign(filterNarrow(map, edge)),
    );
  });
  return visibility;
}

/** A point near a shadow's edge, and its plane. */
interface Edge extends EdgeInputs {
  centre: Node<'vec2'>;
  z: Float;
  texelDepth: Float;
  ceiling: Float;
  /** The share of a box of radius 1 that lies behind the ceiling. */
  behind: Float;
  /** Depth for each texel along x and y, and the sum of their sizes. */
  slope: Node<'vec2'>;
  steepness: Float;
  /** The point's depth, less the bias and the rasteriser's error. */
  clearance: Float;
  /** The depth that a texel must reach to count as lit, given how far the plane rises up to it. */
  onPlane(rise: Float): Float;
}

function edgeOf({ position, texelDepth }: MapPoint, inputs: EdgeInputs, ceiling: Float, behind: Float): Edge {
  const { normal, bias } = inputs;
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
  const onPlane = (rise: Float): Float => biased.add(rise).min(ceiling);
  const plane = { slope, steepness, clearance, onPlane };
  return { ...inputs, ...plane, radius: inputs.radius.toVar(), centre: position.xy, z, texelDepth, ceiling, behind };
}

/** The radius that the blockers call for: their mean distance, over the distance at which a penumbra is a texel wide. */
function widePenumbra(map: DepthReader, { centre, radius, slope, clearance, bias }: Edge, gapPerTexel: Float): Float {
  const blockers = vec2(0).toVar();
  forEachBlock(centre, radius, radius.div(2).ceil().min(4).toVar(), (texel, share) => {
    const depth = clearance.add(slope.dot(texel.sub(centre)).min(0)).toVar();
    const gap = map.gapAt(texel, depth, radius.mul(gapPerTexel)).toVar();
    If(gap.greaterThan(0), () => void blockers.addAssign(vec2(gap.add(bias), 1).mul(share)));
  });
  return blockers.x.div(blockers.y.max(1e-6)).div(gapPerTexel).clamp(0.5, radius);
}

/** The same, from the share of the blockers that is far enough off for the whole radius. Each tap asks at another depth. */
function narrowPenumbra(map: DepthReader, { centre, radius, z, behind }: Edge, gapPerTexel: Float): Float {
  const eighths = { xy: 1, zw: 3, zy: 5, xw: 7 };
  const depthOf = (x: string, y: string): Float =>
    z.sub(mix(0.5, radius, eighths[(x + y) as 'xy'] / 8).mul(gapPerTexel));
  const far = compareFour(map, tapsOf(centre, float(0.5)), depthOf).oneMinus();
  return mix(0.5, radius, far.div(behind.oneMinus().max(ROUNDING)).saturate());
}

/**
 * At the foot of a caster the map holds its underside, in the receiver's plane, and its far face, just above that. The
 * plane takes both for the receiver, which would open a gap of light. But too little of the kernel lies behind the point.
 */
const closeContact = (lit: Float, behind: Float): Float => lit.min(behind.div(LEAST_SHARE_BEHIND));

function filterWide(map: DepthReader, { centre, radius, slope, ceiling, onPlane }: Edge): Float {
  const lit = compareBlocks(map, centre, radius, (texel) => onPlane(slope.dot(texel.sub(centre))));
  If(isPartial(lit), () => {
    const behind = compareBlocks(map, centre, radius, () => ceiling);
    lit.assign(closeContact(lit, behind));
  });
  return lit;
}

function filterNarrow(map: DepthReader, edge: Edge): Float {
  const { centre, radius, slope, steepness, texelDepth, behind, onPlane } = edge;
  const risesTo = (texels: Node<'vec4'>): Node<'vec4'> => texels.sub(vec4(centre, centre)).mul(vec4(slope, slope));
  const taps = tapsOf(centre, radius.sub(0.5));
  // A tap compares its four texels with one depth: the plane's at the nearest of them.
  const rises = risesTo(taps.add(0.5).floor()).sub(steepness.mul(0.25)).toVar();
  const compareTaps = (depthOf: (rise: Float) => Float): Float =>
    compareFour(map, taps, (x, y) => depthOf(rises[x].add(rises[y])));
  const lit = compareTaps(onPlane).toVar();
  const visibility = closeContact(lit, behind).toVar();

  // Beside a blocker, what lies in the plane is taken for an underside too.
  const isSelf = drawsLitFaces.greaterThan(0).toVar();
  const isOpen = lit.greaterThan(1 - ROUNDING).toVar();
  const mayTouch = edge.normal.z.lessThan(0).and(isOpen.not().or(behind.lessThan(MOST_SHARE_AT_CONTACT)));
  If(isSelf.or(mayTouch), () => {
    const blocked = lit.oneMinus().toVar();
    If(isOpen, () => {
      // The taps miss the lowest part of a wall. A wall that crosses the kernel covers one of its corner texels.
      const texels = tapsOf(centre, radius).floor().add(0.5).toVar();
      const exact = risesTo(texels).toVar();
      blocked.assign(compareFour(map, texels, (x, y) => onPlane(exact[x].add(exact[y]))).oneMinus());
    }).ElseIf(isSelf, () => {
      blocked.assign(compareTaps((rise) => onPlane(rise).sub(texelDepth.mul(NEARBY_TEXELS))).sub(lit));
    });
    // A face that is in the map fills its own plane, and keeps the part of it that lies behind the point.
    const clear = behind.toVar();
    If(isSelf.not().and(blocked.greaterThan(ROUNDING)), () => {
      const under = edge.z
        .add(steepness.mul(17 / 16))
        .add(texelDepth.div(32))
        .toVar();
      clear.assign(compareTaps((rise) => under.add(rise).min(1)));
    });
    visibility.assign(mix(visibility, clear.min(visibility), blocked.mul(32).saturate()));
  });
  return visibility;
}
