import type { Light, Material, Mesh } from 'three/webgpu';

/** What an author's own GLSL, in a `ShaderMaterial` or from `onBeforeCompile`, does to a mesh's shape. */
export interface GlslTraits {
  movesVertices: boolean;
  /** It moves them on their way to the screen, and not in the world. */
  bendsView: boolean;
  discards: boolean;
}

/** Of each material that `WebGLRenderer` has drawn. */
export const glslTraits = new WeakMap<Material, GlslTraits>();

export function isShapedByGlsl(material: Material): boolean {
  const traits = glslTraits.get(material);
  return traits !== undefined && (traits.movesVertices || traits.discards);
}

export const isDrawnByGlsl = (mesh: Mesh): boolean =>
  [mesh.material].flat().some((material) => glslTraits.has(material));

/** Whether some light draws the mesh with three's own depth material. */
export const lacksDepthMaterial = (mesh: Mesh, lights: Light[]): boolean =>
  lights.some((light) => !('isPointLight' in light ? mesh.customDistanceMaterial : mesh.customDepthMaterial));
