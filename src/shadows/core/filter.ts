import { bool, float, If, mat3, mix, select, uniform, vec2, vec3, wgslFn } from 'three/tsl';
import { BackSide, FrontSide, type Node } from 'three/webgpu';
import { blockCode, edgeCode, type FilterKind, LEAST_GAP_TEXELS, OWN_PLANE_CODE } from './filter-code.ts';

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

/** With these margins no block settles a point, as none can for a kernel that is wider than it. */
const UNSETTLED: [number, number] = [-1e3, 1e3];

/**
 * What lets a point's 3 x 3 block settle it: the unit of `LEAST_GAP_TEXELS`, for one that is lit; and how much nearer
 * all nine texels must be for one that is dark. No plane through the point has them all on one side.
 */
export const blockMargins = (radiusTexels: number, texelDepth: number, largestBias: number): [number, number] =>
  radiusTexels > 1 ? UNSETTLED : [texelDepth, texelDepth + largestBias];

/** The same in a shader. */
export const blockMarginsNode = (radius: Node<'float'>, texelDepth: Node<'float'>, bias: Node<'float'>): Node<'vec2'> =>
  select(radius.greaterThan(1), vec2(...UNSETTLED), vec2(texelDepth, texelDepth.add(bias)));

export type MapKind = Omit<FilterKind, 'overlay'>;

export interface EdgeInputs {
  /** The receiver's normal along the light's axes. */
  normal: Node<'vec3'>;
  /**
   * Radius in texels; a texel's width as a share of the depth range; bias as such a share; and the tangent by which a
   * radius of up to 1 narrows as the blockers come near, or 0 if it does not.
   */
  kernel: Node<'vec4'>;
}

export interface FilterInputs {
  map: Node;
  /** Ignored unless the maps are arrays. */
  layer: Node<'int'>;
  /** x and y in texels of `map`, which wraps around once; z from 0 (nearest to the light) to 1. */
  position: Node<'vec3'>;
  /** 1 over the texture's width. */
  perSize: Node<'float'>;
  /** From `blockMargins`. */
  margins: Node<'vec2'>;
  /** Moving casters, on the same texel grid and depth range. `corner` gives the position of the overlay's origin. */
  overlay?: { map: Node; isRead: Node<'bool'>; corner(): Node<'vec2'> };
  /** Builds what only a point near a shadow's edge needs, in the branch that such a point takes. */
  atEdge(): EdgeInputs;
}

/** Two lights in one shader must share a function, or it is declared twice. */
const functions = new Map<string, ReturnType<typeof wgslFn>>();

function call<Result>(code: string, inputs: Record<string, Node>): Result {
  const known = functions.get(code) ?? wgslFn(code);
  functions.set(code, known);
  return known(inputs) as Result;
}

const extremeCode = (pick: 'min' | 'max'): string => `
fn shadowBlock_${pick}(block: mat3x3f) -> f32 {
  let row = ${pick}(block[0], ${pick}(block[1], block[2]));
  return ${pick}(row.x, ${pick}(row.y, row.z));
}`;

const NEARER_CODE = `
fn shadowNearer(a: mat3x3f, b: mat3x3f) -> mat3x3f {
  return mat3x3f(min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2]));
}`;

/**
 * Percentage-closer filtering with a box kernel, weighted by the area of each texel under it. Each texel is
 * compared with the receiver's own plane there, so neither slope nor radius calls for more bias; and with the
 * nearer of map and overlay, which is the exact product of their visibilities.
 *
 * Most points are wholly lit or wholly dark, which the extremes of their block show at a fraction of the cost. A GPU
 * runs both sides of a short branch, so all that is rare lies behind the one long one.
 */
export function filterShadow(inputs: FilterInputs, maps: MapKind): Node<'float'> {
  const { map, layer, perSize, margins, overlay } = inputs;
  const kind = { ...maps, overlay: Boolean(overlay) };
  const read = (texture: Node, texel: Node<'vec2'>): Node<'mat3'> =>
    call(blockCode(kind), { map: texture, mapSampler: texture, layer, uv: texel.mul(perSize) });
  const position = vec3(inputs.position.xy, inputs.position.z.saturate()).toVar();
  const cell = position.xy.floor().toVar();
  const block = mat3(read(map, cell)).toVar();
  const extreme = (pick: 'min' | 'max'): Node<'float'> => float(call<Node<'float'>>(extremeCode(pick), { block }));
  const litFrom = position.z
    .sub(margins.x.mul(mix(LEAST_GAP_TEXELS.other, LEAST_GAP_TEXELS.self, drawsLitFaces)))
    .toVar();
  const hasBlocker = extreme('min').lessThan(litFrom).toVar();

  const visibility = float(1).toVar();
  const filterEdge = (movers?: Record<string, Node>): void => {
    const isOwnPlane = bool(call<Node<'bool'>>(OWN_PLANE_CODE, { block, position, texelDepth: margins.x }));
    If(drawsLitFaces.greaterThan(0).and(isOwnPlane).not(), () => {
      const edge = { map, ...movers, layer, block, position, ...inputs.atEdge(), selfInMap: drawsLitFaces };
      visibility.assign(call<Node<'float'>>(edgeCode(kind), edge));
    });
  };
  If(overlay ? hasBlocker.or(overlay.isRead) : hasBlocker, () => {
    const isDark = extreme('max').lessThan(position.z.sub(margins.y));
    If(isDark, () => void visibility.assign(0)).Else(() => {
      if (!overlay) return filterEdge();
      const overlayCorner = vec2(0).toVar();
      If(overlay.isRead, () => {
        overlayCorner.assign(overlay.corner());
        block.assign(call<Node<'mat3'>>(NEARER_CODE, { a: block, b: read(overlay.map, cell.sub(overlayCorner)) }));
        hasBlocker.assign(extreme('min').lessThan(litFrom));
      });
      If(hasBlocker, () => filterEdge({ overlay: overlay.map, overlayCorner, readsOverlay: overlay.isRead }));
    });
  });
  return visibility;
}
