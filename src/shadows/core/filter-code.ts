export interface FilterKind {
  array: boolean;
  reversed: boolean;
  overlay: boolean;
  /** The radius may exceed 1. The code for that slows a shader down even where it does not run. */
  wide: boolean;
}

/** No texel shades a point unless it is this much nearer to the light: on a face that is in the map, and on any other. */
export const LEAST_GAP_TEXELS = { self: 0.5, other: 0.0625 };
/** Under grazing light, what stands less than this high on a face that is in the map is taken for the face. */
const RELIEF_TEXELS = 0.75;
/** The same for a face that is turned away from the light, where no contact can be lifted. */
const FAR_FACE_TEXELS = 4;
/** On a face that is in the map, a blocker farther off than this stands on something else. */
const NEARBY_TEXELS = 8;

/** The rows of a 3 x 3 block, named as a vector's parts are. */
const ROWS = ['r', 'g', 'b'];
const eachRow = (code: (row: string) => string): string => ROWS.map(code).join('\n');

/** WGSL for the share of the narrow kernel on whose texels a test holds. */
const areaWhere = (test: (row: string) => string): string =>
  `dot(heights, vec3f(${ROWS.map((row) => `dot(vec3f(1.0), select(vec3f(0.0), widths, ${test(row)}))`)}))`;

/** WGSL that sets the share of a kernel of `radius` that lies on each column and row of the block. */
const weigh = (radius: string): string => `
  let before = max(${radius} - within, vec2f(0.0)) * (0.5 / ${radius});
  let after = max(${radius} - 1.0 + within, vec2f(0.0)) * (0.5 / ${radius});
  widths = vec3f(before.x, 1.0 - before.x - after.x, after.x);
  heights = vec3f(before.y, 1.0 - before.y - after.y, after.y);`;

const typeOf = ({ array }: FilterKind): string => (array ? 'texture_depth_2d_array' : 'texture_depth_2d');

/** The WGSL function that reads, row by row, the 3 x 3 block whose middle texel has its corner at `uv`. */
export function blockCode(kind: FilterKind): string {
  const gather = (x: number, y: number): string =>
    `${kind.reversed ? '1.0 - ' : ''}textureGather(map, mapSampler, uv, ${kind.array ? 'layer, ' : ''}vec2i(${x}, ${y}))`;
  return `
fn shadowBlock${kind.array ? 'Array' : ''}(map: ${typeOf(kind)}, mapSampler: sampler, layer: i32, uv: vec2f) -> mat3x3f {
  let upperLeft = ${gather(0, 0)};
  let upperRight = ${gather(1, 0)};
  let lowerLeft = ${gather(0, 1)};
  let lowerRight = ${gather(1, 1)};
  return mat3x3f(vec3f(upperLeft.wz, upperRight.z), vec3f(upperLeft.xy, upperRight.y), vec3f(lowerLeft.xy, lowerRight.y));
}`;
}

/** The WGSL function that says whether a block is one plane through the point: the face itself, with nothing on it. */
export const OWN_PLANE_CODE = `
fn shadowIsOwnPlane(block: mat3x3f, position: vec3f, texelDepth: f32) -> bool {
  let middle = block[1].y;
  let before = vec4f(block[1].x, block[0]);
  let after = vec4f(block[1].z, block[2].zyx);
  let bends = abs(before + after - 2.0 * middle);
  let slope = 0.5 * (after.xz - before.xz);
  let depth = middle + dot(slope, fract(position.xy) - 0.5);
  let snapError = (abs(slope.x) + abs(slope.y)) / 16.0;
  return max(max(max(bends.x, bends.y), max(bends.z, bends.w)), position.z - depth - snapError) < 0.25 * texelDepth;
}`;

/** WGSL for the receiver's plane. A texel is lit unless it is nearer than both `biased + rise` and `ceiling`. */
const PLANE = `
  let slope = normal.xy * (select(-texelDepth, texelDepth, normal.z < 0.0) / max(abs(normal.z), 0.03));
  // The rasteriser snaps vertices to a fraction of a texel, which shifts a steep plane's depth.
  let snapError = (abs(slope.x) + abs(slope.y)) / 16.0;
  let isSelf = selfInMap > 0.0;
  // Where only far faces are drawn, one of them meets its steeper neighbours. A toon material would show that.
  let isFarFace = !isSelf && normal.z > 0.0;
  let texelSpan = length(vec3f(slope, texelDepth));
  // A ledge that is thinner than a texel can fill one, and would streak the face below it.
  let relief = selfInMap * ${RELIEF_TEXELS} * (texelSpan - texelDepth);
  let biased = position.z - kernel.z - snapError - select(relief, ${FAR_FACE_TEXELS}.0 * texelSpan, isFarFace);
  // A face that is not in the map cannot shade itself, so what rises out of its plane counts from very near.
  let ceiling = select(position.z - ${LEAST_GAP_TEXELS.other} * texelDepth, biased, isSelf || isFarFace);`;

/** WGSL for the depth behind which a texel is neither the receiver nor lying on it: `behind + rise * tilts`. */
const BEHIND = `
  let tilts = 1.0 - selfInMap;
  let behind = position.z + tilts * (snapError + texelDepth / 32.0);`;

/**
 * Depth in the receiver's plane is either the receiver, or the underside of something that stands on it. Beside a
 * blocker it is taken for the latter; otherwise a gap of light would open at every contact.
 */
const VERDICT = 'return saturate(mix(lit, min(clear, lit), select(saturate(32.0 * blockedNearby), 0.0, isFarFace)));';

const NARROW_KERNEL = `
  let within = fract(position.xy);
  let risesX = slope.x * (vec3f(-0.5, 0.5, 1.5) - within.x);
  let risesY = slope.y * (vec3f(-0.5, 0.5, 1.5) - within.y);
  ${eachRow((row) => `let ${row} = block[${ROWS.indexOf(row)}];`)}
  ${eachRow((row) => `let gaps_${row} = min(risesX + (biased + risesY.${row}), vec3f(ceiling)) - ${row};`)}
  if (all(max(gaps_r, max(gaps_g, gaps_b)) <= vec3f(0.0))) { return 1.0; }
  var widths: vec3f;
  var heights: vec3f;
  { ${weigh('radius')} }
  if (kernel.w > 0.0) {
    var blockers = vec2f(0.0);
    ${eachRow(
      (row) => `{
      let areas = select(vec3f(0.0), widths, gaps_${row} > vec3f(0.0));
      blockers += heights.${row} * vec2f(dot(areas, gaps_${row}), dot(areas, vec3f(1.0)));
    }`,
    )}
    let penumbra = clamp((blockers.x / max(blockers.y, 1e-6) + kernel.z) / texelDepth * kernel.w, 0.5, radius);
    ${weigh('penumbra')}
  }
  let lit = ${areaWhere((row) => `gaps_${row} <= vec3f(0.0)`)};
  ${BEHIND}
  if (isSelf) {
    let clear = ${areaWhere((row) => `${row} >= vec3f(behind)`)};
    let blockedNearby = ${areaWhere((row) => `gaps_${row} <= vec3f(${NEARBY_TEXELS}.0 * texelDepth)`)} - lit;
    ${VERDICT}
  }
  let clear = ${areaWhere((row) => `${row} >= saturate(risesX + (behind + risesY.${row}))`)};
  let blockedNearby = 1.0 - lit;
  ${VERDICT}`;

/** A wide kernel reads one texel of each block. */
function wideKernel({ array, reversed, overlay }: FilterKind): string {
  const load = (map: string, texel: string): string =>
    `${reversed ? '1.0 - ' : ''}textureLoad(${map}, vec2i(${texel}), ${array ? 'layer, ' : ''}0)`;
  return `
  ${BEHIND}
  let size = vec2f(textureDimensions(map));
  let nearbyGap = select(1e30, ${NEARBY_TEXELS}.0 * texelDepth, isSelf);
  let low = position.xy - radius;
  let high = position.xy + radius;
  let stride = ceil(radius / 3.0);
  let first = floor(low / stride) * stride;
  var sums = vec3f(0.0);
  for (var y = first.y; y < high.y; y += stride) {
    for (var x = first.x; x < high.x; x += stride) {
      let start = vec2f(x, y);
      let covered = min(start + stride, high) - max(start, low);
      let texel = start + floor(stride * 0.5);
      var depth = ${load('map', 'texel - select(vec2f(0.0), size, texel >= size)')};
      ${overlay ? `if (readsOverlay) { depth = min(depth, ${load('overlay', 'texel - overlayCorner')}); }` : ''}
      let rise = dot(slope, texel + 0.5 - position.xy);
      let threshold = min(biased + rise, ceiling);
      let limits = vec3f(threshold, min(behind + tilts * rise, 1.0), threshold - nearbyGap);
      sums += select(vec3f(0.0), vec3f(covered.x * covered.y), vec3f(depth) >= limits);
    }
  }
  sums /= 4.0 * radius * radius;
  let lit = sums.x;
  let clear = sums.y;
  let blockedNearby = sums.z - lit;
  ${VERDICT}`;
}

/** The WGSL function for a point whose block does not settle it. `filterShadow` says what its parameters hold. */
export function edgeCode(kind: FilterKind): string {
  return `
fn shadowEdge${kind.array ? 'Array' : ''}${kind.overlay ? 'Overlaid' : ''}${kind.wide ? 'Wide' : ''}(
  map: ${typeOf(kind)}, ${kind.overlay ? `overlay: ${typeOf(kind)}, overlayCorner: vec2f, readsOverlay: bool,` : ''}
  layer: i32, block: mat3x3f, position: vec3f, normal: vec3f, kernel: vec4f, selfInMap: f32
) -> f32 {
  let radius = max(kernel.x, 0.5);
  let texelDepth = kernel.y;
  ${PLANE}
  ${kind.wide ? `if (radius > 1.0) { ${wideKernel(kind)} }` : ''}
  ${NARROW_KERNEL}
}`;
}
