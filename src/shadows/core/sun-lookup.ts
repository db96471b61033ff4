import { Break, bool, float, If, int, Loop, vec2, vec3, vec4 } from 'three/tsl';
import { type Camera, Matrix4, type Node } from 'three/webgpu';
import { blockMargins, type EdgeInputs, filterShadow, filterSupportTexels, type MapKind } from './filter.ts';
import type { LightBasis } from './light-basis.ts';
import { MapTable, type Row } from './map-table.ts';
import { fromView, type Receiver, unitNormal } from './receiver.ts';
import { inflate, type Rect, translate } from './rect.ts';
import type { DepthRange } from './snapping.ts';
import { vectorUniform } from './uniforms.ts';

/** A clipmap level or a cascade, as it is committed. Rectangles are in texels of its grid. */
export interface SunMap {
  basis: LightBasis;
  texelMetres: number;
  depth: DepthRange;
  region: Rect;
  /** The texel of the texture at which the region's corner is stored. */
  storedAt: [number, number];
  /** Between these values of the walk's `measure`, the map hands its receivers on to the next. Absent: it never does. */
  fade?: [number, number];
  largestRadiusTexels: number;
  largestBiasMetres: number;
  largestOffsetMetres: number;
  /** Holds all of the overlay's casters, if it has any. */
  movers?: Rect;
  /** Up to four numbers, for `kernelOf`. */
  extra?: number[];
}

/** A receiver on one map. `position` is as `filterShadow` takes it. */
export interface SunPoint {
  position: Node<'vec3'>;
  normal: Node<'vec3'>;
  texelMetres: Node<'float'>;
  spanMetres: Node<'float'>;
  extra: Node<'vec4'>;
}

export interface Walk {
  receiver: Receiver;
  /** The finest map that can hold it. */
  first: Node<'int'>;
  measure: Node<'float'>;
  /** The share of the shadow that it gets at all. */
  strength: Node<'float'>;
  /** One texture for all the maps, or one for each. */
  textures: { map: Node; overlay?: Node }[];
  kind: MapKind;
  perSize: Node<'float'>;
  /** Along the normal. Absent: no map is offset. */
  offsetMetres?(point: SunPoint): Node<'float'>;
  kernelOf(point: SunPoint): EdgeInputs['kernel'];
}

/** A smaller offset shows nothing, and the normal is dear. */
const LEAST_OFFSET_TEXELS = 1 / 16;

const NAMES = ['x', 'y', 'z', 'readable', 'limits', 'movers', 'scales', 'extra'] as const;
type Name = (typeof NAMES)[number];

const NOTHING = [0, 0, 0, 0];
/** A map of no extent, which nothing is inside. */
const ABSENT = Object.fromEntries(NAMES.map((name) => [name, name === 'scales' ? [1, 1, 0, 0] : NOTHING])) as Record<
  Name,
  number[]
>;

function rowOf(map: SunMap, camera: Camera): Record<Name, number[]> {
  const { basis, texelMetres, depth, region, storedAt, fade, largestRadiusTexels, movers } = map;
  const spanMetres = depth.far - depth.near;
  const [shiftX, shiftY] = [storedAt[0] - region.x0, storedAt[1] - region.y0];
  const lightToMap = new Matrix4()
    .makeScale(1 / texelMetres, 1 / texelMetres, 1 / spanMetres)
    .setPosition(shiftX, shiftY, -depth.near / spanMetres);
  const rows = fromView(lightToMap.multiply(basis.worldToLight()), camera).transpose().elements;
  const reachTexels = filterSupportTexels(largestRadiusTexels) + map.largestOffsetMetres / texelMetres;
  const centreAndHalf = (rect: Rect, reaches: number): number[] => {
    const { x0, y0, x1, y1 } = inflate(translate(rect, shiftX, shiftY), reaches * reachTexels);
    return [(x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2, (y1 - y0) / 2];
  };
  const fadeRate = fade ? 1 / Math.max(fade[1] - fade[0], 1e-6 * Math.abs(fade[1]), 1e-12) : 0;
  const margins = blockMargins(largestRadiusTexels, texelMetres / spanMetres, map.largestBiasMetres / spanMetres);
  return {
    x: rows.slice(0, 4),
    y: rows.slice(4, 8),
    z: rows.slice(8, 12),
    readable: centreAndHalf(region, -1),
    limits: [-fadeRate, fade ? fade[1] * fadeRate : 1, ...margins],
    movers: movers ? centreAndHalf(movers, 1) : NOTHING,
    scales: [texelMetres, spanMetres, ...storedAt],
    extra: NOTHING.map((_, index) => map.extra?.[index] ?? 0),
  };
}

const along = ({ x, y, z }: Row<Name>, vector: Node<'vec3'>): Node<'vec3'> =>
  vec3(x.xyz.dot(vector), y.xyz.dot(vector), z.xyz.dot(vector));

const isWithin = (position: Node<'vec3'>, rect: Node<'vec4'>): Node<'bool'> =>
  position.x.sub(rect.x).abs().lessThan(rect.z).and(position.y.sub(rect.y).abs().lessThan(rect.w));

/** The receivers' walk through a sun's maps, for whichever camera is being drawn. */
export class SunLookup {
  private readonly table: MapTable<Name>;
  /** How many of the finest maps are offset. */
  private readonly offsetMaps: Node<'float'>;

  constructor(maps: number, mapOf: (camera: Camera, index: number) => SunMap | undefined) {
    this.table = new MapTable(maps, NAMES, (camera, index) => {
      const map = mapOf(camera, index);
      return map ? rowOf(map, camera) : ABSENT;
    });
    this.offsetMaps = vectorUniform((camera) => {
      const all = Array.from({ length: maps }, (_, index) => mapOf(camera, index));
      return [all.findLastIndex((map) => map && map.largestOffsetMetres > LEAST_OFFSET_TEXELS * map.texelMetres) + 1];
    }).x;
  }

  /**
   * Finest first, each map takes a share of what is left: all of it, a part in its fade, none where it does not reach.
   * Call inside `Fn`.
   */
  visibility(walk: Walk): Node<'float'> {
    const unclaimed = walk.strength.toVar();
    const shade = float(0).toVar();
    if (walk.textures.length > 1) {
      for (const index of walk.textures.keys()) this.visit(walk, index, unclaimed, shade);
    } else {
      // A loop in the shader too: with a copy of the filter for each map, a material takes far longer to compile.
      Loop({ start: walk.first, end: this.table.maps, type: 'int' }, ({ i }) => {
        this.visit(walk, int(i).toVar(), unclaimed, shade);
        If(unclaimed.lessThanEqual(0), () => void Break());
      });
    }
    return shade.oneMinus();
  }

  private visit(walk: Walk, index: number | Node<'int'>, unclaimed: Node<'float'>, shade: Node<'float'>): void {
    const { table } = this;
    const { receiver, perSize, offsetMetres } = walk;
    const { map, overlay } = walk.textures[typeof index === 'number' ? index : 0];
    const layer = typeof index === 'number' ? int(index) : index;
    const position = vec3(0).toVar();
    const margins = vec2(0).toVar();
    const share = float(0).toVar();
    const [isInside, isNearMovers] = [bool(false).toVar(), bool(false).toVar()];
    table.lookUp(index, (row) => {
      const { x, y, z, limits, readable, movers } = row;
      position.assign(along(row, receiver.position).add(vec3(x.w, y.w, z.w)));
      share.assign(unclaimed.mul(walk.measure.mul(limits.x).add(limits.y).saturate()));
      margins.assign(limits.zw);
      isInside.assign(isWithin(position, readable));
      if (overlay) isNearMovers.assign(isWithin(position, movers));
    });

    const corner = (): Node<'vec2'> => {
      const storedAt = vec2(0).toVar();
      table.lookUp(index, ({ scales }) => void storedAt.assign(scales.zw));
      return storedAt;
    };
    const atEdge = (): EdgeInputs => {
      const point = this.pointOn(index, receiver, position);
      return { normal: point.normal, kernel: walk.kernelOf(point) };
    };
    share.mulAssign(float(isInside));
    const filter = (): void => {
      if (offsetMetres) {
        If(this.offsetMaps.greaterThan(float(layer)), () => {
          const point = this.pointOn(index, receiver, position);
          const { normal, texelMetres, spanMetres } = point;
          position.addAssign(normal.mul(offsetMetres(point)).div(vec3(texelMetres, texelMetres, spanMetres)));
        });
      }
      const movers = overlay && { map: overlay, isRead: isNearMovers, corner };
      const inputs = { map, overlay: movers, layer, position, perSize, margins, atEdge };
      shade.addAssign(share.mul(filterShadow(inputs, walk.kind).oneMinus()));
      unclaimed.subAssign(share);
    };
    // In the loop a map nearly always has a share, and asking costs more than it saves.
    // But far outside a map, where float32 cannot count texels, a wide kernel would never end.
    if (typeof index === 'number' || walk.kind.wide) If(share.greaterThan(0), filter);
    else filter();
  }

  private pointOn(index: number | Node<'int'>, receiver: Receiver, position: Node<'vec3'>): SunPoint {
    const across = receiver.across().toVar();
    const sizes = vec2(0).toVar();
    const extra = vec4(0).toVar();
    this.table.lookUp(index, (row) => {
      across.assign(along(row, across));
      sizes.assign(row.scales.xy);
      extra.assign(row.extra);
    });
    return {
      position,
      normal: unitNormal(across.mul(sizes.xxy), -1),
      texelMetres: sizes.x,
      spanMetres: sizes.y,
      extra,
    };
  }
}
