import type { Material } from 'three/webgpu';

/** What an author's own GLSL, in a `ShaderMaterial` or from `onBeforeCompile`, does to a mesh's shape. */
export interface GlslTraits {
  movesVertices: boolean;
  discards: boolean;
}

/** Of each material that `WebGLRenderer` has drawn. */
export const glslTraits = new WeakMap<Material, GlslTraits>();

export function isShapedByGlsl(material: Material): boolean {
  const traits = glslTraits.get(material);
  return traits !== undefined && (traits.movesVertices || traits.discards);
}
