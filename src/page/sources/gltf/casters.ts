import { float, texture, vertexColor } from 'three/tsl';
import { DoubleSide, type Mesh, type MeshPhysicalMaterial, type Node, type Object3D } from 'three/webgpu';
import type { SetupLog } from '../../stage/scene-module.ts';

/** A blended surface blocks the light where it is at least this opaque. */
const BLOCKING_ALPHA = 0.5;
/** With no environment to reflect, a full metal is black but for its highlight, and shows no shadow. */
const MAX_METALNESS = 0.3;

const isClear = (material: MeshPhysicalMaterial): boolean =>
  (material.transmission > BLOCKING_ALPHA && !material.transmissionMap) ||
  (material.transparent && material.opacity < BLOCKING_ALPHA) ||
  material.opacity < material.alphaTest;

/** three's shadow pass draws only back faces, and of a surface's alpha it tests the texture's alone. */
function castVisibleShape(material: MeshPhysicalMaterial, hasShadowMasks: boolean): void {
  material.shadowSide = DoubleSide;
  const threshold = material.transparent ? BLOCKING_ALPHA : material.alphaTest;
  const { map, opacity, vertexColors, transparent, transmission, transmissionMap } = material;
  if (!hasShadowMasks) {
    // The nearest that such a renderer comes: both passes drop what is faint.
    if (transparent && map) material.alphaTest = threshold * opacity;
    return;
  }
  const masks: Node<'bool'>[] = [];
  if (threshold > 0 && (transparent || vertexColors || opacity < 1)) {
    const alpha = (map ? texture(map).a : float(1)).mul(vertexColors ? vertexColor().a : 1).mul(opacity);
    masks.push(alpha.greaterThanEqual(threshold));
  }
  if (transmissionMap) masks.push(texture(transmissionMap).r.mul(transmission).lessThanEqual(BLOCKING_ALPHA));
  if (masks.length > 0) Object.assign(material, { maskShadowNode: masks.reduce((all, mask) => all.and(mask)) });
}

/** glTF says nothing of shadows: every mesh receives them, and casts them unless it is clear. */
export function prepareCasters(model: Object3D, hasShadowMasks: boolean, log: SetupLog): void {
  const materials = new Set<MeshPhysicalMaterial>();
  let clearMeshes = 0;
  model.traverse((object) => {
    const mesh = object as Mesh<Mesh['geometry'], MeshPhysicalMaterial>;
    if (!mesh.isMesh) return;
    mesh.receiveShadow = true;
    mesh.castShadow = !isClear(mesh.material);
    // The shading stays flat, but `WebGLRenderer` needs them for its normal bias.
    if (!mesh.geometry.attributes.normal) mesh.geometry.computeVertexNormals();
    // three culls a skin by the bounds of its first pose.
    if ('isSkinnedMesh' in mesh) mesh.frustumCulled = false;
    if (!mesh.castShadow) clearMeshes++;
    materials.add(mesh.material);
  });
  for (const material of materials) castVisibleShape(material, hasShadowMasks);
  if (clearMeshes > 0) log.notes.push(`Meshes that are more than half clear cast no shadow: ${clearMeshes}.`);

  const metals = [...materials].filter((material) => material.metalness > MAX_METALNESS);
  for (const metal of metals) metal.metalness = MAX_METALNESS;
  if (metals.length > 0) log.notes.push(`Metalness is capped at ${MAX_METALNESS}: there is no environment to reflect.`);
}
