import { Break, float, If, int, Loop, mat3, vec3, vec4 } from 'three/tsl';
import { type Camera, Matrix4, type Node, type NodeBuilder } from 'three/webgpu';
import type { MapDescription } from '../description.ts';
import type { DepthBinding } from './depth-reader.ts';
import { type FilterFeatures, filterShadow, filterSupportTexels } from './filter.ts';
import type { LightBasis } from './light-basis.ts';
import { splitAtWrap } from './map-plan.ts';
import { MapTable } from './map-table.ts';
import { fromView, type Receiver } from './receiver.ts';
import { inflate, type Rect, translate } from './rect.ts';
import type { SunGrid } from './sun-grid.ts';
import { MOST_LAG_RADIANS } from './sun-pace.ts';
import { matrixUniform } from './uniforms.ts';

/** A clipmap level or a cascade, as it is committed. Rectangles are in texels of its grid. */
export interface SunMap {
  grid: SunGrid;
  region: Rect;
  /** The texel of the texture at which the map begins. Absent: the first. */
  corner?: [number, number];
  /** Between these values of the walk's `measure`, the map hands its receivers on to the next. Absent: it never does. */
  fade?: [number, number];
  radiusTexels: number;
  /** Between these values of `measure`, the radius grows to that from a smaller one. */
  widening?: { from: number; to: number; firstRadiusTexels: number };
  /** That of a surface which faces the light. */
  leastBiasMetres: number;
  /** That of one which lies along the light, if it is larger. */
  grazingBiasMetres?: number;
  /** The most that a receiver is moved along its normal. */
  offsetMetres: number;
}

export interface Walk {
  builder: NodeBuilder;
  receiver: Receiver;
  /** A variable: the finest map that can hold it. */
  first: Node<'int'>;
  measure: Node<'float'>;
  /** The share of the shadow that it gets at all. */
  strength: Node<'float'>;
  /** One texture for all the maps, or one for each. */
  bindings: DepthBinding[];
  features: FilterFeatures;
  /** The receiver's, after any offset along its normal. */
  position: Node<'vec3'>;
  /** Which of its optional parts a map may have. */
  uses: 'widening' | 'grazingBiasMetres';
}

const NAMES = ['x', 'y', 'z', 'readable', 'limits', 'radius', 'slopeBias'] as const;
type Name = (typeof NAMES)[number];

/** A map of no extent, which nothing is inside. */
const ABSENT: Partial<Record<Name, number[]>> = { radius: [0, 0, 0.5, 0.5] };

function rowOf(map: SunMap, camera: Camera): Record<Name, number[]> {
  const { grid, region, corner: [x, y] = [0, 0], fade, radiusTexels } = map;
  const { leastBiasMetres, grazingBiasMetres = leastBiasMetres } = map;
  const { basis, texelMetres, depth, spanMetres } = grid;
  // The region's own corner is brought into the texture, and the sampler wraps the rest.
  const { tile } = splitAtWrap(region, grid.tile)[0];
  const [shiftX, shiftY] = [x - tile.x0, y - tile.y0];
  const lightToMap = new Matrix4()
    .makeScale(1 / texelMetres, 1 / texelMetres, 1 / spanMetres)
    .setPosition(shiftX, shiftY, -depth.near / spanMetres);
  const rows = fromView(lightToMap.multiply(basis.worldToLight()), camera).transpose().elements;
  const reachTexels = filterSupportTexels(radiusTexels) + Math.abs(map.offsetMetres) / texelMetres;
  const { x0, y0, x1, y1 } = inflate(translate(region, shiftX, shiftY), -reachTexels);
  const fadeRate = fade ? 1 / Math.max(fade[1] - fade[0], 1e-6 * Math.abs(fade[1]), 1e-12) : 0;
  const { from = 0, to = 1, firstRadiusTexels = radiusTexels } = map.widening ?? {};
  const growth = (radiusTexels - firstRadiusTexels) / (to - from);
  return {
    x: rows.slice(0, 4),
    y: rows.slice(4, 8),
    z: rows.slice(8, 12),
    readable: [(x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2, (y1 - y0) / 2],
    limits: [-fadeRate, fade ? fade[1] * fadeRate : 1, texelMetres / spanMetres, leastBiasMetres / spanMetres],
    radius: [growth, firstRadiusTexels - growth * from, Math.min(firstRadiusTexels, radiusTexels), radiusTexels],
    slopeBias: [(grazingBiasMetres - leastBiasMetres) / spanMetres],
  };
}

/** What a map's own numbers say of it. */
export function describeMap(map: SunMap): Omit<MapDescription, 'name'> {
  const { grid, region } = map;
  return {
    worldToClip: grid.lensOf(region).worldToClip.toArray(),
    width: region.x1 - region.x0,
    height: region.y1 - region.y0,
    supportTexels: filterSupportTexels(map.radiusTexels),
    depthBiasMetres: map.grazingBiasMetres ?? map.leastBiasMetres,
    normalBiasMetres: map.offsetMetres,
  };
}

/** The receivers' walk through a sun's maps, for whichever camera is being drawn. */
export class SunLookup {
  private readonly table: MapTable<Name>;
  /** From view space. The maps of a turning sun lag behind by too little to tilt a plane. */
  private readonly toLight: Node<'mat3'>;

  constructor(maps: number, mapOf: (camera: Camera, index: number) => SunMap | undefined) {
    this.table = new MapTable(maps, NAMES, (camera, index) => {
      const map = mapOf(camera, index);
      return map ? rowOf(map, camera) : ABSENT;
    });
    const toLight = matrixUniform((camera) => {
      let basis: LightBasis | undefined;
      for (let index = 0; index < maps && !basis; index++) basis = mapOf(camera, index)?.grid.basis;
      return basis && fromView(basis.worldToLight(), camera);
    });
    this.toLight = mat3(toLight as never);
  }

  /**
   * Finest first, each map takes a share of what is left: all of it, a part in its fade, none where it does not reach.
   * Call inside `Fn`.
   */
  visibility(walk: Walk): Node<'float'> {
    const unclaimed = walk.strength.toVar();
    const shade = float(0).toVar();
    const { litSide } = walk.receiver;
    if (litSide) {
      // A far face is in the map itself, so each of its points would count as near an edge, and no light reaches it.
      If(this.toLight.mul(litSide).z.greaterThan(MOST_LAG_RADIANS), () => {
        shade.assign(unclaimed);
        walk.first.assign(this.table.maps);
      });
    }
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
    const { builder, receiver, measure, bindings } = walk;
    const features = { ...walk.features, litSideOnly: Boolean(receiver.litSide) };
    const widens = walk.uses === 'widening';
    const binding = bindings[typeof index === 'number' ? index : 0];
    const position = vec3(0).toVar();
    const [share, radius, texelDepth, leastBias, slopeBias] = Array.from({ length: 5 }, () => float(0).toVar());
    const point = { position, texelDepth, leastBias };
    const step = (): void => {
      // No read of the map belongs in these branches: a compiler may lift them all out of the loop, and run each.
      this.table.lookUp(index, (row) => {
        const { x, y, z, limits, readable } = row;
        const point4 = vec4(walk.position, 1);
        position.assign(vec3(x.dot(point4), y.dot(point4), z.dot(point4)));
        const isInside = position.xy.sub(readable.xy).abs().lessThan(readable.zw).all();
        share.assign(unclaimed.mul(measure.mul(limits.x).add(limits.y).saturate()).mul(float(isInside)));
        texelDepth.assign(limits.z);
        leastBias.assign(limits.w);
        slopeBias.assign(row.slopeBias.x);
        const { x: growth, y: base, z: least, w: most } = row.radius;
        radius.assign(widens ? measure.mul(growth).add(base).clamp(least, most) : most);
      });
      const atEdge = () => {
        const normal = this.toLight.mul(receiver.normal()).toVar();
        return {
          radius,
          normal,
          bias: widens ? leastBias : normal.z.abs().oneMinus().mul(slopeBias).add(leastBias),
        };
      };
      const filter = (): void => {
        const visibility = filterShadow(binding.reader(builder, int(index as number)), point, atEdge, features);
        shade.addAssign(share.mul(visibility.oneMinus()));
        unclaimed.subAssign(share);
      };
      // Far outside a map, where float32 cannot count texels, a wide kernel might never end.
      if (features.wide) If(share.greaterThan(0), filter);
      else filter();
    };
    if (typeof index === 'number') If(unclaimed.greaterThan(0).and(walk.first.lessThanEqual(index)), step);
    else step();
  }
}
