import { float, int, vec4, wgslFn } from 'three/tsl';
import { MathUtils, type Node } from 'three/webgpu';
import { blockMarginsNode, filterShadow, filterSupportTexels } from '../core/filter.ts';
import { vectorUniform } from '../core/uniforms.ts';
import type { Owner, ShaderKind } from './light-maps.ts';

/** A receiver as one map sees it. */
export interface MapPoint {
  /** x and y in texels of the texture, z from 0 (nearest to the light) to 1. */
  position: Node<'vec3'>;
  /** The receiver's plane, in a space where a texel is as deep as it is wide. */
  normal: Node<'vec3'>;
  /** That depth, and the bias, in the units of z. */
  texelDepth: Node<'float'>;
  bias: Node<'float'>;
}

/**
 * The radius that the blockers near a receiver call for: their mean distance from it, times the light's spread.
 * Taps are whole texels of the map, weighted by their area under the kernel, so the answer is continuous.
 * A radius of up to 1 is left to the filter, which has all of its texels at hand.
 */
const blockerSearch = (reversed: boolean) =>
  wgslFn(`
  fn shadowPenumbra(
    map: texture_depth_2d, position: vec3f, normal: vec3f, texelDepth: f32, bias: f32, kernel: vec2f
  ) -> f32 {
    let radius = kernel.x;
    if (kernel.y == 0.0 || radius <= 1.0) { return radius; }
    let slope = -normal.xy * select(1.0, -1.0, normal.z < 0.0) / max(abs(normal.z), 0.03) * texelDepth;
    let clearance = position.z - bias - (abs(slope.x) + abs(slope.y)) / 16.0;
    let stride = min(ceil(radius / 2.0), 4.0);
    let low = position.xy - radius;
    let high = position.xy + radius;
    let first = floor(low / stride) * stride;
    var blockers = vec2f(0.0);
    for (var y = first.y; y < high.y; y += stride) {
      for (var x = first.x; x < high.x; x += stride) {
        let block = vec2f(x, y);
        let covered = min(block + stride, high) - max(block, low);
        let texel = block + floor(stride * 0.5);
        let depth = ${reversed ? '1.0 - ' : ''}textureLoad(map, vec2i(texel), 0);
        let gap = clearance + min(dot(slope, texel + 0.5 - position.xy), 0.0) - depth;
        if (gap > 0.0 && depth < 1.0) { blockers += covered.x * covered.y * vec2f(gap + bias, 1.0); }
      }
    }
    return clamp(blockers.x / max(blockers.y, 1e-6) / texelDepth * kernel.y, 0.5, radius);
  }`);

/** One of each, since a shader with several lights may declare a function only once. */
const SEARCHES = [blockerSearch(false), blockerSearch(true)];

/** PCF whose kernel widens with the blockers' distance, up to the authored radius. */
export class SoftFilter {
  private readonly kernel: Node<'vec4'>;

  constructor(owner: Owner) {
    this.kernel = vectorUniform(() => {
      const { radiusTexels, settings } = owner;
      const spread = Math.tan(MathUtils.degToRad(settings.lightAngle) / 2);
      return [radiusTexels, spread, filterSupportTexels(radiusTexels), radiusTexels <= 1 ? spread : 0];
    });
  }

  /** Whether every tap around `position` lies within a map of this size. */
  fits(position: Node<'vec3'>, size: Node<'float'>): Node<'bool'> {
    const clearance = position.xy.min(size.sub(position.xy)).toVar();
    return clearance.x.min(clearance.y).greaterThan(this.kernel.z);
  }

  /** The filter's `kernel` for a point. */
  kernelAt(map: Node, point: MapPoint, kind: ShaderKind): Node<'vec4'> {
    const radius = kind.wide
      ? SEARCHES[Number(kind.reversed)]({ map, ...point, kernel: this.kernel.xy })
      : this.kernel.x;
    return vec4(float(radius as Node<'float'>), point.texelDepth, point.bias, this.kernel.w);
  }

  /** 1 where the light arrives, on a map that has a texture of `size` to itself. */
  visibility(map: Node, size: Node<'float'>, point: MapPoint, kind: ShaderKind): Node<'float'> {
    const { position, normal, texelDepth, bias } = point;
    const margins = blockMarginsNode(this.kernel.x, texelDepth, bias).toVar();
    const atEdge = () => ({ normal, kernel: this.kernelAt(map, point, kind) });
    const inputs = {
      map,
      layer: int(0),
      position,
      perSize: size.reciprocal(),
      margins,
      atEdge,
    };
    return filterShadow(inputs, { array: false, ...kind });
  }
}
