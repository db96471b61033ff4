import type {
  BufferAttribute,
  ClippingGroup,
  InstancedMesh,
  Material,
  Mesh,
  NodeMaterial,
  SkinnedMesh,
  Texture,
} from 'three/webgpu';
import { type Sphere, transformed } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import { isShapedByGlsl } from './glsl-traits.ts';
import { buffersOf } from './old-revisions.ts';
import { batchMatricesOf } from './private-names.ts';

type AnyMesh = Mesh &
  Partial<
    Pick<InstancedMesh, 'instanceMatrix' | 'morphTexture' | 'boundingSphere' | 'computeBoundingSphere'> &
      Pick<SkinnedMesh, 'skeleton'>
  >;
export type AnyMaterial = Material &
  Partial<Omit<NodeMaterial, keyof Material>> & {
    map?: Texture | null;
    alphaMap?: Texture | null;
    displacementMap?: Texture | null;
    displacementScale?: number;
    transmission?: number;
    transmissionNode?: unknown;
    transmissionMap?: Texture | null;
    roughness?: number;
    metalness?: number;
    color?: { r: number; g: number; b: number };
  };

const DYNAMIC_DRAW_USAGE = 35048;
const float = new Float32Array(1);
const bits = new Uint32Array(float.buffer);
const contentHashes = new WeakMap<object, { version: number; hash: number }>();

function hashOf(values: ArrayLike<number>, seed = 0): number {
  let hash = seed;
  for (let index = 0; index < values.length; index++) {
    float[0] = values[index];
    hash = Math.imul(hash ^ bits[0], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash & 0xffffff;
}

/** Scenes flag a buffer for upload every frame whether or not they changed it, so only its content counts. */
function contentHash(
  owner: { version: number; usage?: number } | undefined,
  values: ArrayLike<number> | undefined,
): number {
  if (!owner || !values) return 0;
  const known = contentHashes.get(owner);
  // three uploads a dynamic buffer on every frame, so its version need not rise.
  if (known?.version === owner.version && owner.usage !== DYNAMIC_DRAW_USAGE) return known.hash;
  const hash = hashOf(values);
  contentHashes.set(owner, { version: owner.version, hash });
  return hash;
}

export const materialsOf = (mesh: Mesh): AnyMaterial[] => [mesh.material].flat();

const testsAlpha = ({ alphaTest, alphaTestNode, alphaHash }: AnyMaterial): boolean =>
  alphaTest > 0 || Boolean(alphaTestNode) || alphaHash;

/** Changes whenever anything that the CPU knows of the caster's shape or place does. */
export function signatureOf(mesh: AnyMesh): number {
  const { instanceMatrix, skeleton, morphTexture } = mesh;
  const geometry = buffersOf(mesh);
  const batch = batchMatricesOf(mesh);
  const position = geometry.attributes.position as (BufferAttribute & { data?: { version: number } }) | undefined;
  let hash = hashOf([
    geometry.id,
    geometry.drawRange.start,
    geometry.drawRange.count,
    mesh.count,
    mesh.layers.mask,
    contentHash(position?.data ?? position, position?.array),
    contentHash(geometry.index ?? undefined, geometry.index?.array),
    contentHash(instanceMatrix, instanceMatrix?.array),
    contentHash(batch, batch?.image.data),
    contentHash(morphTexture ?? undefined, morphTexture?.image.data ?? undefined),
  ]);
  hash = hashOf(mesh.morphTargetInfluences ?? [], hashOf(mesh.matrixWorld.elements, hash));
  for (const bone of skeleton?.bones ?? []) hash = hashOf(bone.matrixWorld.elements, hash);
  for (const material of materialsOf(mesh)) {
    const { visible, side, shadowSide, alphaTest, opacity, map, alphaMap, displacementMap } = material;
    const maps = testsAlpha(material) ? [displacementMap, map, alphaMap] : [displacementMap];
    const texels = maps.flatMap((each) =>
      each ? [each.id, each.version, ...each.offset.toArray(), ...each.repeat.toArray(), each.rotation] : [],
    );
    const amounts = [alphaTest, testsAlpha(material) ? opacity : 1, material.displacementScale ?? 0];
    hash = hashOf([Number(visible), shadowSide ?? -side - 1, ...amounts, ...texels], hash);
  }
  for (let above = mesh.parent; above; above = above.parent) {
    const { enabled, clipShadows, clippingPlanes } = above as ClippingGroup;
    if (!enabled || !clipShadows) continue;
    for (const { normal, constant } of clippingPlanes) hash = hashOf([...normal, constant], hash);
  }
  return hash;
}

const isGpuWritten = (attribute: object | null | undefined): boolean =>
  Boolean(attribute && ('isStorageBufferAttribute' in attribute || 'isStorageInstancedBufferAttribute' in attribute));

/** Whether a shader, and so perhaps a uniform or a storage buffer that we cannot see, decides the caster's shape. */
export const isShaderDriven = (mesh: AnyMesh): boolean =>
  [buffersOf(mesh).attributes.position, mesh.geometry.index, mesh.instanceMatrix].some(isGpuWritten) ||
  materialsOf(mesh).some(
    (material) =>
      isShapedByGlsl(material) ||
      material.positionNode ||
      material.maskNode ||
      material.alphaTestNode ||
      (testsAlpha(material) && (material.colorNode || material.opacityNode)),
  );

/** The same of its shape in the maps, which may have shaders of their own. */
export const isShaderDrivenInMaps = (mesh: AnyMesh): boolean =>
  isShaderDriven(mesh) ||
  (Boolean(mesh.customDepthMaterial) && isShapedByGlsl(mesh.customDepthMaterial as Material)) ||
  materialsOf(mesh).some(
    (material) => material.castShadowPositionNode || material.castShadowNode || material.maskShadowNode,
  );

/** Skins and shaders move vertices beyond the bounds that three keeps. */
const DEFORMATION_ALLOWANCE = 1.5;

/** A generous world bound. It leaves the bounds that three culls by as they are, since a wrong one is a fault to find. */
export function worldSphereOf(mesh: AnyMesh): Sphere {
  const owner = mesh.computeBoundingSphere && !mesh.skeleton ? mesh : mesh.geometry;
  const kept = owner.boundingSphere;
  if (owner === mesh || !kept) {
    owner.boundingSphere = null;
    owner.computeBoundingSphere?.();
  }
  const { center, radius } =
    (mesh.skeleton && mesh.boundingSphere) || (owner.boundingSphere as NonNullable<typeof kept>);
  owner.boundingSphere = kept;
  const allowance = mesh.skeleton || isShaderDriven(mesh) ? DEFORMATION_ALLOWANCE : 1;
  return {
    centre: transformed(mesh.matrixWorld.elements, [center.x, center.y, center.z]),
    radius: radius * mesh.matrixWorld.getMaxScaleOnAxis() * allowance,
  };
}

export const NORMAL_BLENDING = 1;

export const isCatcher = (material: Material): boolean =>
  'isShadowMaterial' in material || 'isShadowNodeMaterial' in material;

export function isClearGlass({
  transmission = 0,
  transmissionNode,
  transmissionMap,
  roughness = 0,
  metalness = 0,
  color,
}: AnyMaterial): boolean {
  const passed = transmission * (1 - metalness) * (color ? (color.r + color.g + color.b) / 3 : 1);
  return (
    !transmissionNode &&
    !transmissionMap &&
    roughness <= threshold('truth.clearRoughness') &&
    passed >= 1 - threshold('truth.glassOpacity')
  );
}
