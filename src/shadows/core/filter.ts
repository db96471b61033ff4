import { uniform, wgslFn } from 'three/tsl';
import { BackSide, FrontSide, type Node } from 'three/webgpu';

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

/** Two lights in one shader must share a function, or it is declared twice. */
const filters = new Map<string, ReturnType<typeof wgslFn>>();

/** Under grazing light, what stands less than this high on a face that is in the map is taken for the face. */
const RELIEF_TEXELS = 0.75;
/** The same for a face that is turned away from the light, where no contact can be lifted. */
const FAR_FACE_TEXELS = 4;

/** The rows of a 3 x 3 block, named as a vector's parts are. */
const ROWS = ['r', 'g', 'b'];

/** WGSL that compares one depth, or a row of three, with the receiver's plane, and adds their areas to the filter's sums. */
function tally(type: 'f32' | 'vec3f', depth: string, weight: string, rise: string): string {
  const sum = (terms: string): string => (type === 'f32' ? terms : `dot(${terms}, vec3f(1.0))`);
  const [zero, one] = [`${type}(0.0)`, `${type}(1.0)`];
  return `{
    let weight = ${weight};
    let rise = ${rise};
    let gap = select(biased + min(rise, ${zero}) - ${depth}, -${one}, ${depth} >= ${one});
    let limit = position.z + select(rise + snapError + texelDepth / 32.0, ${zero}, selfInMap > 0.0);
    let litWeight = select(${zero}, weight, gap <= ${zero});
    lit += ${sum('litWeight')};
    doubtful += ${sum(`select(${zero}, litWeight, ${depth} < min(limit, ${one}))`)};
    blockedNearby += ${sum(`select(${zero}, weight - litWeight, gap < ${type}(nearbyGap))`)};
  }`;
}

export interface FilterInputs {
  map: Node;
  /** Moving casters, on the same texel grid and depth range. */
  overlay: Node;
  /** int. Ignored unless the maps are arrays. */
  layer: Node;
  /** vec3: x and y in texels from the covered region's corner, z from 0 (nearest to the light) to 1. */
  position: Node;
  /** vec3: the receiver's normal along the light's axes. */
  normal: Node;
  /** vec2: where that corner is stored in `map`, which wraps around. In `overlay` it is at the origin. */
  corner: Node;
  /** vec4: radius in texels; a texel's width as a share of the depth range; bias as such a share; 1 to read the overlay. */
  kernel: Node;
}

/**
 * Percentage-closer filtering with a box kernel, weighted by the area of each texel under it. Each texel is
 * compared with the receiver's own plane there, so neither slope nor radius calls for more bias; and with the
 * nearer of map and overlay, which is the exact product of their visibilities.
 */
export function createFilter(options: { array: boolean; reversed: boolean }): (inputs: FilterInputs) => Node<'float'> {
  const type = options.array ? 'texture_depth_2d_array' : 'texture_depth_2d';
  const load = (map: string, texel: string): string =>
    `${options.reversed ? '1.0 - ' : ''}textureLoad(${map}, ${texel}, ${options.array ? 'layer, ' : ''}0)`;
  const loadRow = (map: string, xs: string, y: string): string =>
    `vec3f(${ROWS.map((column) => load(map, `vec2i(${xs}.${column}, ${y})`)).join(', ')})`;
  const wrapped = (texels: string, axis: string): string =>
    `vec3i(${texels} + corner.${axis} - select(vec3f(0.0), vec3f(size.${axis}), ${texels} + corner.${axis} >= vec3f(size.${axis})))`;
  const code = `
    fn shadowFilter${options.array ? 'Array' : ''}(
      map: ${type}, overlay: ${type}, layer: i32, position: vec3f, normal: vec3f, corner: vec2f, kernel: vec4f,
      selfInMap: f32
    ) -> f32 {
      let radius = max(kernel.x, 0.5);
      let texelDepth = kernel.y;
      let size = vec2f(textureDimensions(map));
      let slope = -normal.xy * select(1.0, -1.0, normal.z < 0.0) / max(abs(normal.z), 0.03) * texelDepth;
      // The rasteriser snaps vertices to a fraction of a texel, which shifts a steep plane's depth.
      let snapError = (abs(slope.x) + abs(slope.y)) / 16.0;
      // A ledge that is thinner than a texel can fill one, and would streak the face below it.
      let relief = selfInMap * ${RELIEF_TEXELS} * (length(vec3f(slope, texelDepth)) - texelDepth);
      // Where only far faces are drawn, one of them meets its steeper neighbours. A toon material would show that.
      let isFarFace = selfInMap == 0.0 && normal.z > 0.0;
      let farSide = select(0.0, ${FAR_FACE_TEXELS}.0 * length(vec3f(slope, texelDepth)), isFarFace);
      let biased = position.z - kernel.z - snapError - relief - farSide;
      let nearbyGap = select(select(8.0 * texelDepth, 1e30, selfInMap == 0.0), 0.0, isFarFace);

      let low = position.xy - radius;
      let high = position.xy + radius;
      var lit = 0.0;
      var doubtful = 0.0;
      var blockedNearby = 0.0;
      if (radius <= 1.0) {
        let xs = floor(position.x) + vec3f(-1.0, 0.0, 1.0);
        let ys = floor(position.y) + vec3f(-1.0, 0.0, 1.0);
        let storedXs = ${wrapped('xs', 'x')};
        let storedYs = ${wrapped('ys', 'y')};
        ${ROWS.map((row) => `var ${row} = ${loadRow('map', 'storedXs', `storedYs.${row}`)};`).join(' ')}
        if (kernel.w > 0.0) {
          ${ROWS.map((row) => `${row} = min(${row}, ${loadRow('overlay', 'vec3i(xs)', `i32(ys.${row})`)});`).join(' ')}
        }
        // Most points are wholly lit or wholly dark, which the extremes show at a fraction of the cost.
        let clear = min(biased, 1.0);
        if (all(min(r, min(g, b)) >= vec3f(clear))) { return 1.0; }
        if (all(max(r, max(g, b)) < vec3f(clear - 1.5 * (abs(slope.x) + abs(slope.y))))) { return 0.0; }
        let widths = saturate(min(xs + 1.0, vec3f(high.x)) - max(xs, vec3f(low.x)));
        let heights = saturate(min(ys + 1.0, vec3f(high.y)) - max(ys, vec3f(low.y)));
        let risesX = slope.x * (xs + 0.5 - position.x);
        let risesY = slope.y * (ys + 0.5 - position.y);
        ${ROWS.map((row) => tally('vec3f', row, `widths * heights.${row}`, `risesX + risesY.${row}`)).join('')}
      } else {
        // A wide kernel reads one texel of each block.
        let stride = ceil(radius / 3.0);
        let first = floor((low + corner) / stride) * stride - corner;
        for (var y = first.y; y < high.y; y += stride) {
          for (var x = first.x; x < high.x; x += stride) {
            let block = vec2f(x, y);
            let covered = min(block + stride, high) - max(block, low);
            let texel = block + floor(stride * 0.5);
            let stored = texel + corner;
            var depth = ${load('map', 'vec2i(stored - select(vec2f(0.0), size, stored >= size))')};
            if (kernel.w > 0.0) { depth = min(depth, ${load('overlay', 'vec2i(texel)')}); }
            ${tally('f32', 'depth', 'covered.x * covered.y', 'dot(slope, texel + 0.5 - position.xy)')}
          }
        }
      }
      // Depth in the receiver's plane is either the receiver, or the underside of something that stands on it.
      // Beside a blocker it is taken for the latter; otherwise a gap of light would open at every contact.
      let total = 4.0 * radius * radius;
      return saturate((lit - doubtful * saturate(32.0 * blockedNearby / total)) / total);
    }`;
  const filter = filters.get(code) ?? wgslFn(code);
  filters.set(code, filter);
  return (inputs) => filter({ ...inputs, selfInMap: drawsLitFaces }) as Node<'float'>;
}
