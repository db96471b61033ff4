import { renderGroup, texture, wgslFn } from 'three/tsl';
import type { Camera, DepthTexture, Node } from 'three/webgpu';

/** The farthest that the filter reads from its centre, in texels. */
export const filterSupportTexels = (radiusTexels: number): number => Math.max(radiusTexels, 0.5) * (4 / 3) + 0.5;

/** Covers a curved receiver's departure from its plane, and the rounding of float32 depth. */
export const depthBiasMetres = (texelMetres: number, spanMetres: number): number =>
  0.5 * texelMetres + spanMetres * 2 ** -21;

/**
 * A binding whose texture depends on the camera. It lives in the render group, since three does not revisit the
 * bindings of an object that has not changed. `idle` must be a texture that no other binding uses.
 */
export function depthBinding(idle: DepthTexture, textureFor: (camera: Camera) => DepthTexture | undefined): Node {
  const node = texture(idle).setGroup(renderGroup);
  // Both hooks are the texture node's own, which would otherwise tie it to an object and to its first texture.
  return Object.assign(node, {
    getUniformHash: () => idle.uuid,
    getUpdateType: () => 'render',
    update: ({ camera }: { camera: Camera }) => {
      node.value = textureFor(camera) ?? idle;
    },
  });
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
  const filter = wgslFn(`
    fn shadowFilter${options.array ? 'Array' : ''}(
      map: ${type}, overlay: ${type}, layer: i32, position: vec3f, normal: vec3f, corner: vec2f, kernel: vec4f
    ) -> f32 {
      let radius = max(kernel.x, 0.5);
      let texelDepth = kernel.y;
      let size = vec2f(textureDimensions(map));
      let slope = -normal.xy * select(1.0, -1.0, normal.z < 0.0) / max(abs(normal.z), 0.03) * texelDepth;
      // The rasteriser snaps vertices to a fraction of a texel, which shifts a steep plane's depth.
      let bias = kernel.z + (abs(slope.x) + abs(slope.y)) * 0.125;
      // A wide kernel reads one texel of each block.
      let stride = ceil(radius / 3.0);
      let low = position.xy - radius;
      let high = position.xy + radius;
      let first = floor((low + corner) / stride) * stride - corner;

      var lit = 0.0;
      var litUnbiased = 0.0;
      var touching = 0.0;
      for (var y = first.y; y < high.y; y += stride) {
        for (var x = first.x; x < high.x; x += stride) {
          let block = vec2f(x, y);
          let covered = min(block + stride, high) - max(block, low);
          let weight = covered.x * covered.y;
          let texel = block + floor(stride * 0.5);
          let stored = texel + corner;
          var depth = ${load('map', 'vec2i(stored - select(vec2f(0.0), size, stored >= size))')};
          if (kernel.w > 0.0) { depth = min(depth, ${load('overlay', 'vec2i(texel)')}); }
          let plane = position.z + min(dot(slope, texel + 0.5 - position.xy), 0.0);
          let gap = select(plane - bias - depth, -1.0, depth >= 1.0);
          lit += select(0.0, weight, gap <= 0.0);
          litUnbiased += select(0.0, weight, gap <= 0.0 && position.z <= depth);
          touching += select(0.0, weight, gap > 0.0 && gap < 8.0 * texelDepth);
        }
      }
      // three draws casters' back faces, so the underside of a standing object lies in the receiver's plane and
      // would pass for the receiver. Beside a blocker that close, bias would open a gap of light at the contact.
      let total = 4.0 * radius * radius;
      return saturate(mix(lit, litUnbiased, saturate(8.0 * touching / total)) / total);
    }`);
  return (inputs) => filter({ ...inputs }) as Node<'float'>;
}
