import type { Camera, RenderTarget, Texture } from 'three/webgpu';
import type { LiveNode, NodeBuilder, ShadowLight } from './internals.ts';

// A shadow node of the user's own may draw its maps at any time and in any format. They are known by what it reads.

const sampled = new WeakMap<ShadowLight, Set<Texture>>();
const readers = new WeakMap<Texture, { node: LiveNode; light: ShadowLight }>();
const cameras = new WeakMap<Camera, ShadowLight>();

export function noteCustomRoot(root: LiveNode, light: ShadowLight): void {
  // CSM and Tile have `lights`, and the shipped nodes describe themselves.
  if (root.isShadowNode || 'lights' in root || 'describeShadow' in root || sampled.has(light)) return;
  sampled.set(light, new Set());
  cameras.set(light.shadow.camera, light);
}

/** A node that offsets along the normal builds the material's normal too, whose textures are no maps of its own. */
const belongsToMaterial = (texture: unknown, { material, subBuildLayers = [] }: NodeBuilder): boolean =>
  subBuildLayers.includes('NORMAL') || Object.values(material ?? {}).includes(texture);

export function noteCustomNode(node: LiveNode, light: ShadowLight, builder: NodeBuilder): void {
  const textures = node.isTextureNode && sampled.get(light);
  if (!textures || !node.value || belongsToMaterial(node.value, builder)) return;
  textures.add(node.value as Texture);
  readers.set(node.value as Texture, { node, light });
}

export const customMapsOf = (light: ShadowLight): Texture[] => [...(sampled.get(light) ?? [])];

/** The light whose custom node reads this target, or looks through this camera. */
export function lightServedBy({ textures, depthTexture }: RenderTarget, camera?: Camera): ShadowLight | undefined {
  for (const texture of depthTexture ? [...textures, depthTexture] : textures) {
    const reader = readers.get(texture);
    if (reader?.node.value === texture) return reader.light;
  }
  return camera && cameras.get(camera);
}
