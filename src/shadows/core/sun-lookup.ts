import { Break, float, If, int, Loop, vec2, vec3 } from 'three/tsl';
import { type Camera, Matrix4, type Node, type NodeBuilder } from 'three/webgpu';
import type { DepthBinding } from './depth-reader.ts';
import { type FilterFeatures, filterShadow, filterSupportTexels } from './filter.ts';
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
  radiusTexels: number;
  /** Between these values of `measure`, the radius grows to that from a smaller one. */
  widening?: { from: number; to: number; firstRadiusTexels: number };
  largestBiasMetres: number;
  largestOffsetMetres: number;
}

/** A receiver on one map. */
export interface SunPoint {
  normal: Node<'vec3'>;
  texelMetres: Node<'float'>;
  spanMetres: Node<'float'>;
}

export interface Walk {
  builder: NodeBuilder;
  receiver: Receiver;
  /** The finest map that can hold it. */
  first: Node<'int'>;
  measure: Node<'float'>;
  /** The share of the shadow that it gets at all. */
  strength: Node<'float'>;
  /** One texture for all the maps, or one for each. */
  bindings: DepthBinding[];
  features: FilterFeatures;
  /** Along the normal. Absent: no map is offset. */
  offsetMetres?(point: SunPoint): Node<'float'>;
  /** As a share of the depth range. Absent: the map's largest. */
  bias?(point: SunPoint): Node<'float'>;
}

/** A smaller offset shows nothing, and the normal is dear. */
const LEAST_OFFSET_TEXELS = 1 / 16;

const NAMES = ['x', 'y', 'z', 'readable', 'limits', 'radius', 'scales'] as const;
type Name = (typeof NAMES)[number];

/** A map of no extent, which nothing is inside. */
const ABSENT: Partial<Record<Name, number[]>> = { radius: [0, 0, 0.5, 0.5], scales: [1, 1] };

function rowOf(map: SunMap, camera: Camera): Record<Name, number[]> {
  const { basis, texelMetres, depth, region, storedAt, fade, radiusTexels } = map;
  const spanMetres = depth.far - depth.near;
  const [shiftX, shiftY] = [storedAt[0] - region.x0, storedAt[1] - region.y0];
  const lightToMap = new Matrix4()
    .makeScale(1 / texelMetres, 1 / texelMetres, 1 / spanMetres)
    .setPosition(shiftX, shiftY, -depth.near / spanMetres);
  const rows = fromView(lightToMap.multiply(basis.worldToLight()), camera).transpose().elements;
  const reachTexels = filterSupportTexels(radiusTexels) + map.largestOffsetMetres / texelMetres;
  const { x0, y0, x1, y1 } = inflate(translate(region, shiftX, shiftY), -reachTexels);
  const fadeRate = fade ? 1 / Math.max(fade[1] - fade[0], 1e-6 * Math.abs(fade[1]), 1e-12) : 0;
  const { from = 0, to = 1, firstRadiusTexels = radiusTexels } = map.widening ?? {};
  const growth = (radiusTexels - firstRadiusTexels) / (to - from);
  return {
    x: rows.slice(0, 4),
    y: rows.slice(4, 8),
    z: rows.slice(8, 12),
    readable: [(x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2, (y1 - y0) / 2],
    limits: [-fadeRate, fade ? fade[1] * fadeRate : 1, texelMetres / spanMetres, map.largestBiasMetres / spanMetres],
    radius: [growth, firstRadiusTexels - growth * from, Math.min(firstRadiusTexels, radiusTexels), radiusTexels],
    scales: [texelMetres, spanMetres],
  };
}

const along = ({ x, y, z }: Row<Name>, vector: Node<'vec3'>): Node<'vec3'> =>
  vec3(x.xyz.dot(vector), y.xyz.dot(vector), z.xyz.dot(vector));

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
    if (walk.bindings.length > 1) {
      for (const index of walk.bindings.keys()) this.visit(walk, index, unclaimed, shade);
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
    const { receiver, measure, offsetMetres } = walk;
    const layer = typeof index === 'number' ? int(index) : index;
    const map = walk.bindings[typeof index === 'number' ? index : 0].reader(walk.builder, layer);
    const position = vec3(0).toVar();
    const margins = vec2(0).toVar();
    const [share, radius] = [float(0).toVar(), float(0).toVar()];
    this.table.lookUp(index, (row) => {
      const { x, y, z, limits, readable } = row;
      position.assign(along(row, receiver.position).add(vec3(x.w, y.w, z.w)));
      const isInside = position.xy.sub(readable.xy).abs().lessThan(readable.zw).all();
      share.assign(unclaimed.mul(measure.mul(limits.x).add(limits.y).saturate()).mul(float(isInside)));
      margins.assign(limits.zw);
      radius.assign(measure.mul(row.radius.x).add(row.radius.y).clamp(row.radius.z, row.radius.w));
    });

    const atEdge = () => {
      const point = this.pointOn(index, receiver);
      return { normal: point.normal, bias: walk.bias?.(point).toVar() ?? margins.y };
    };
    const filter = (): void => {
      if (offsetMetres) {
        If(this.offsetMaps.greaterThan(float(layer)), () => {
          const point = this.pointOn(index, receiver);
          const { normal, texelMetres, spanMetres } = point;
          position.addAssign(normal.mul(offsetMetres(point)).div(vec3(texelMetres, texelMetres, spanMetres)));
        });
      }
      const point = { position, radius, texelDepth: margins.x, largestBias: margins.y, atEdge };
      shade.addAssign(share.mul(filterShadow(map, point, walk.features).oneMinus()));
      unclaimed.subAssign(share);
    };
    // In the loop a map nearly always has a share, and asking costs more than it saves.
    // But far outside a map, where float32 cannot count texels, a wide kernel might never end.
    if (typeof index === 'number' || walk.features.wide) If(share.greaterThan(0), filter);
    else filter();
  }

  private pointOn(index: number | Node<'int'>, receiver: Receiver): SunPoint {
    const across = receiver.across().toVar();
    const sizes = vec2(0).toVar();
    this.table.lookUp(index, (row) => {
      across.assign(along(row, across));
      sizes.assign(row.scales.xy);
    });
    return { normal: unitNormal(across.mul(sizes.xxy), -1), texelMetres: sizes.x, spanMetres: sizes.y };
  }
}
