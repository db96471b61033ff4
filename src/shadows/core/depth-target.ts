import { DepthTexture, FloatType, REVISION, RedFormat, RenderTarget, RepeatWrapping } from 'three/webgpu';

export type DepthTarget = RenderTarget & { depthTexture: DepthTexture };

/** Before r187 a target must have a colour attachment; one byte a texel is the least. */
const COLOUR_ATTACHMENTS = Number.parseInt(REVISION, 10) >= 187 ? 0 : 1;

/** A square float depth map, or an array of them. It has no comparison sampler: receivers gather its texels. */
export function createDepthTarget(name: string, size: number, layers = 1): DepthTarget {
  const target = new RenderTarget(size, size, { depth: layers, format: RedFormat, count: COLOUR_ATTACHMENTS });
  const depthTexture = new DepthTexture(size, size, FloatType);
  depthTexture.image.depth = layers;
  Object.assign(depthTexture, { name, isArrayTexture: layers > 1, wrapS: RepeatWrapping, wrapT: RepeatWrapping });
  // r185 tells cached bind groups apart by a weak hash of their textures' ids and the sum of their versions.
  depthTexture.version = depthTexture.id * 1024;
  for (const texture of target.textures) texture.name = `${name} (unused colour)`;
  return Object.assign(target, { depthTexture });
}
