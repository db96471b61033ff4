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

/** A float depth map, or an array of them, that wraps around. Its sampler compares, wherever three lets one. */
export function createDepthTexture(
  renderer: Renderer,
  name: string,
  width: number,
  height: number,
  layers: number,
): DepthTexture {
  const texture = new DepthTexture(width, height, FloatType);
  texture.image.depth = layers;
  Object.assign(texture, { name, isArrayTexture: layers > 1, wrapS: RepeatWrapping, wrapT: RepeatWrapping });
  if (renderer.hasCompatibility(Compatibility.TEXTURE_COMPARE)) {
    const compareFunction = renderer.reversedDepthBuffer ? GreaterEqualCompare : LessEqualCompare;
    Object.assign(texture, { compareFunction, minFilter: LinearFilter, magFilter: LinearFilter });
  }
  // r185 tells cached bind groups apart by a weak hash of their textures' ids and the sum of their versions.
  texture.version = texture.id * 1024;
  return texture;
}

/** A target for such a texture. */
export function createDepthTarget(
  renderer: Renderer,
  name: string,
  width: number,
  height = width,
  layers = 1,
): DepthTarget {
  // Before r187 a target must have a colour attachment; one byte a texel is the least.
  const count = Number.parseInt(REVISION, 10) >= 187 ? 0 : 1;
  const target = new RenderTarget(width, height, { depth: layers, format: RedFormat, count });
  for (const texture of target.textures) texture.name = `${name} (unused colour)`;
  return Object.assign(target, { depthTexture: createDepthTexture(renderer, name, width, height, layers) });
}
