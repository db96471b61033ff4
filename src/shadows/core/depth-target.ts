import {
  Compatibility,
  DepthTexture,
  FloatType,
  GreaterEqualCompare,
  LessEqualCompare,
  LinearFilter,
  REVISION,
  RedFormat,
  type Renderer,
  RenderTarget,
  RepeatWrapping,
} from 'three/webgpu';

export type DepthTarget = RenderTarget & { depthTexture: DepthTexture };

/**
 * A float depth map, or an array of them, that wraps around. Its sampler compares, wherever three lets one. Even one that
 * is never drawn to needs its target, or three gives it the sample count of the picture.
 */
export function createDepthTarget(
  renderer: Renderer,
  name: string,
  width: number,
  height = width,
  layers = 1,
): DepthTarget {
  const texture = new DepthTexture(width, height, FloatType);
  texture.image.depth = layers;
  Object.assign(texture, { name, isArrayTexture: layers > 1, wrapS: RepeatWrapping, wrapT: RepeatWrapping });
  if (renderer.hasCompatibility(Compatibility.TEXTURE_COMPARE)) {
    const compareFunction = renderer.reversedDepthBuffer ? GreaterEqualCompare : LessEqualCompare;
    Object.assign(texture, { compareFunction, minFilter: LinearFilter, magFilter: LinearFilter });
  }
  // r185 tells cached bind groups apart by a weak hash of their textures' ids and the sum of their versions.
  texture.version = texture.id * 1024;
  // Before r187 a target must have a colour attachment; one byte a texel is the least.
  const count = Number.parseInt(REVISION, 10) >= 187 ? 0 : 1;
  const target = new RenderTarget(width, height, { depth: layers, format: RedFormat, count });
  for (const colour of target.textures) colour.name = `${name} (unused colour)`;
  return Object.assign(target, { depthTexture: texture });
}
