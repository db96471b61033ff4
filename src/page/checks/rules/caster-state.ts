import type {
  BufferAttribute,
  InstancedMesh,
  Material,
  Mesh,
  MeshStandardMaterial,
  Object3D,
  SkinnedMesh,
} from 'three/webgpu';
import { isShapedByGlsl } from '../../three/glsl-traits.ts';
import { castersOf } from '../../three/scene-graph.ts';
import { materialsOf, type NodeSlots } from './mesh-facts.ts';

/** All that the CPU knows of what the casters would draw. */
export interface CasterState {
  values: number[];
  /** A shader shapes some caster, so equal values do not prove equal maps. */
  isShaderDriven: boolean;
}

type AnyCaster = Mesh & Partial<InstancedMesh & SkinnedMesh> & { _matricesTexture?: { version: number } };
type Attribute = Partial<BufferAttribute> & { data?: { version: number } };

export const areEqual = (a: number[], b: number[]): boolean =>
  a.length === b.length && a.every((value, index) => Object.is(value, b[index]));

const shapesCaster = (material: NodeSlots): boolean =>
  Boolean(
    material.positionNode ??
      material.castShadowPositionNode ??
      material.castShadowNode ??
      material.maskShadowNode ??
      material.maskNode ??
      (material.alphaTest > 0 && material.colorNode),
  );

export function casterState(scene: Object3D): CasterState {
  const values: number[] = [];
  let isShaderDriven = false;
  for (const caster of castersOf(scene) as AnyCaster[]) {
    const { geometry, instanceMatrix } = caster;
    values.push(caster.id, geometry.id, geometry.drawRange.count, caster.layers.mask, caster.count ?? 1);
    values.push(...caster.matrixWorld.elements, ...(caster.morphTargetInfluences ?? []));
    values.push(caster._matricesTexture?.version ?? 0, caster.morphTexture?.version ?? 0);
    for (const bone of caster.skeleton?.bones ?? []) values.push(...bone.matrixWorld.elements);
    for (const attribute of [geometry.attributes.position, geometry.index, instanceMatrix] as (Attribute | null)[]) {
      values.push(attribute?.version ?? attribute?.data?.version ?? 0);
      if (attribute && 'isStorageBufferAttribute' in attribute) isShaderDriven = true;
      if (attribute && 'isStorageInstancedBufferAttribute' in attribute) isShaderDriven = true;
    }
    for (const material of materialsOf(caster)) {
      const { visible, alphaTest, map, alphaMap, displacementMap } = material as Material as MeshStandardMaterial;
      values.push(Number(visible), alphaTest, displacementMap?.version ?? 0);
      for (const cutOut of alphaTest > 0 ? [map, alphaMap] : []) {
        if (cutOut) values.push(cutOut.id, cutOut.version, cutOut.offset.x, cutOut.offset.y, cutOut.rotation);
      }
      isShaderDriven ||=
        shapesCaster(material) ||
        [material as Material, caster.customDepthMaterial].some((each) => each && isShapedByGlsl(each));
    }
  }
  return { values, isShaderDriven };
}
