import { float, If, mix, select, uniform, vec2, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { DepthReader } from './depth-reader.ts';
import { compareBlocks, compareFour, forEachBlock, isPartial, ROUNDING, tapsOf } from './kernel.ts';
import { drawsFarFacesOnly } from './receiver.ts';

type Float = Node<'float'>;

/** The farthest that the filter reads from its centre, in texels. */
export const filterSupportTexels = (radiusTexels: number): number => Math.max(radiusTexels * (4 / 3) + 0.5, 2);

/** Covers a curved receiver's departure from its plane, and the rounding of float32 depth. */
export const depthBiasMetres = (texelMetres: number, spanMetres: number): number =>
  0.5 * texelMetres + spanMetres * 2 ** -21;

/** 1 if the faces of this receiver that the light reaches are in the map. By default three draws the far faces. */
export const drawsLitFaces = uniform(0).onObjectUpdate(({ object, material }) =>
  object?.castShadow && !drawsFarFacesOnly(material) ? 1 : 0,
);

/** A face that is not in the map cannot shade itself, so what rises out of it counts from this much nearer than the bias. */
const UNBIASED_TEXELS = 7 / 16;
/** A ledge that is thinner than a texel can fill one, and would streak a face that is in the map: so many texels of its slope are ignored. */
const RELIEF_TEXELS = 0.5;
/** The same for a face that is turned away from the light, where no contact can be lifted. */
const FAR_FACE_TEXELS = 4;
/** A tap compares its four texels with one depth, that of the plane this far uphill. The bias covers the rest of the way. */
const TAP_REACH_TEXELS = 0.75;
/** A plane through a point has at least this share of a kernel of radius 1 behind the point. */
const LEAST_SHARE_BEHIND = 0.24;
/** Once this share of a kernel is blocked, what lies in the receiver's plane is taken for the blocker's underside. */
const CONTACT_SHARE = 1 / 4;
/** What is so taken counts this many times, since half of the kernel lies on the lit side of a thin wall. */
const CONTACT_GAIN = 1.3;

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
  /** No point whose shading is turned away from the light is filtered. */
  litSideOnly?: boolean;
  /** The tangent by which the radius narrows as the blockers come near, or 0. Absent: it never does. */
  spread?: Float;
}

/** No texel that is as deep as this shades the point. */
const ceilingOf = ({ position, texelDepth, leastBias }: MapPoint): Float =>
  position.z
    .sub(leastBias)
    .add(texelDepth.mul(drawsLitFaces.oneMinus().mul(UNBIASED_TEXELS)))
    .saturate()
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
    const inputs = wide ?? atEdge();
    const edge = { ...inputs, ...planeOf(point, inputs, features), radius: inputs.radius.toVar(), ceiling, behind };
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
  ceiling: Float;
  /** The share of a box of radius 1 that lies behind the ceiling. */
  behind: Float;
  /** Depth for each texel along x and y, and the sum of their sizes. */
  slope: Node<'vec2'>;
  steepness: Float;
  /** The depth that a texel at the point must reach to count as lit. */
  clearance: Float;
}

function planeOf({ position, texelDepth }: MapPoint, { normal, bias }: EdgeInputs, { litSideOnly }: FilterFeatures) {
  const z = position.z.saturate().toVar();
  const leastZ = normal.x.abs().add(normal.y.abs()).mul(0.03).add(1e-30);
  const facing = select(normal.z.lessThan(0), texelDepth, texelDepth.negate());
  const slope = normal.xy.mul(facing.div(normal.z.abs().max(leastZ))).toVar();
  const steepness = slope.x.abs().add(slope.y.abs()).toVar();
  // The rasteriser snaps vertices to a fraction of a texel, which shifts a steep plane's depth.
  const clearance = z
    .sub(bias)
    .sub(steepness.mul(drawsLitFaces.mul(RELIEF_TEXELS).add(1 / 16)))
    .toVar();
  // Where only far faces are drawn, one of them meets its steeper neighbours. A toon material would show that.
  const isFarFace = float(normal.z.greaterThan(0)).mul(drawsLitFaces.oneMinus());
  if (!litSideOnly) clearance.subAssign(steepness.add(texelDepth).mul(FAR_FACE_TEXELS).mul(isFarFace));
  return { centre: position.xy, z, slope, steepness, clearance };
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

function filterWide(map: DepthReader, { centre, radius, slope, ceiling, clearance }: Edge): Float {
  const lit = compareBlocks(map, centre, radius, (texel) => clearance.add(slope.dot(texel.sub(centre))).min(ceiling));
  If(isPartial(lit), () => {
    const behind = compareBlocks(map, centre, radius, () => ceiling);
    lit.assign(closeContact(lit, behind));
  });
  return lit;
}

function filterNarrow(map: DepthReader, { centre, radius, slope, steepness, ceiling, clearance, behind }: Edge): Float {
  const offset = radius.sub(0.5).toVar();
  const rise = slope.mul(offset).toVar();
  const uphill = clearance.sub(steepness.mul(TAP_REACH_TEXELS)).toVar();
  const rises = vec4(uphill.sub(rise.x), rise.y.negate(), uphill.add(rise.x), rise.y).toVar();
  const lit = compareFour(map, tapsOf(centre, offset), (x, y) => rises[x].add(rises[y]).min(ceiling)).toVar();
  // Those taps miss the lowest part of a wall. Downhill, nothing in or under the plane is nearer than the point.
  const downhill = centre.add(slope.div(slope.x.abs().max(slope.y.abs()).max(1e-30)));
  const blocked = lit.min(map.compare(downhill, ceiling)).oneMinus();
  // A face that is in the map fills its own plane, and would take itself for an underside.
  const atContact = blocked.mul(drawsLitFaces.oneMinus().div(CONTACT_SHARE));
  const behindInRadius = behind.sub(0.5).div(radius).add(0.5).saturate();
  const darkest = mix(lit, behindInRadius, CONTACT_GAIN).saturate();
  return closeContact(lit.min(darkest.max(atContact.oneMinus())), behind);
}
