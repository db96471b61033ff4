import type { Mesh, MeshBasicMaterial, Object3D, ShaderMaterial } from 'three/webgpu';

function kindOf({ material, parent }: Mesh): string | undefined {
  const { map, transparent, depthWrite, uniforms } = material as Partial<
    MeshBasicMaterial & Pick<ShaderMaterial, 'uniforms'>
  >;
  if (!transparent || depthWrite) return undefined;
  if (uniforms?.blend && uniforms.alphaTest && uniforms.map) return 'AccumulativeShadows';
  const hasCamera = parent?.children.some((sibling) => 'isOrthographicCamera' in sibling);
  return map?.isRenderTargetTexture && hasCamera ? 'ContactShadows' : undefined;
}

/** drei's components, and their likes, that draw a shadow into a texture on a plane. No light's map is behind it. */
export function paintedShadowsOf(scene: Object3D): string[] {
  const kinds = new Set<string>();
  scene.traverseVisible((object) => {
    const kind = (object as Mesh).isMesh && kindOf(object as Mesh);
    if (kind) kinds.add(kind);
  });
  return [...kinds];
}
