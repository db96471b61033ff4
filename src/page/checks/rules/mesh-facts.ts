import type { Material, Mesh, Object3D } from 'three/webgpu';
import type { MeshFacts } from '../../../model/evidence/rules.ts';
import { firstCascades } from '../../three/cascade-lights.ts';
import { glslTraits, isShapedByGlsl, lacksDepthMaterial } from '../../three/glsl-traits.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { attributeNameOf } from '../../three/private-names.ts';
import { groupNamesOf, nameOf, shadowLightsOf } from '../../three/scene-graph.ts';

/** Enough of a TSL node to follow a sum. A function's body is closed to it. */
interface GraphNode {
  isOperatorNode?: boolean;
  isVarNode?: boolean;
  isVaryingNode?: boolean;
  op?: string;
  aNode?: GraphNode;
  bNode?: GraphNode;
  node?: GraphNode;
  name?: string | null;
}

export type NodeSlots = { alphaTest: number } & Partial<
  Record<
    | 'positionNode'
    | 'castShadowPositionNode'
    | 'receivedShadowPositionNode'
    | 'castShadowNode'
    | 'colorNode'
    | 'opacityNode'
    | 'alphaTestNode'
    | 'maskNode'
    | 'maskShadowNode',
    GraphNode | null
  >
>;

const MESHES_PER_TRAIT = 3;

export const materialsOf = (mesh: Mesh): NodeSlots[] => [mesh.material].flat() as NodeSlots[];

/**
 * Whether the node is the local position plus offsets. Only the first term is followed, since in
 * `positionWorld.add(…)` the others may rightly be made from local positions.
 */
function startsFromLocal(node: GraphNode | undefined): boolean {
  if (!node) return false;
  if (node.name === 'positionLocal' || attributeNameOf(node) === 'position') return true;
  if (node.isOperatorNode) return (node.op === '+' || node.op === '-') && startsFromLocal(node.aNode);
  return node.isVarNode === true && startsFromLocal(node.node);
}

/** The traps of `WebGLRenderer`. Only a material that it has drawn is known to have one. */
function glslTraitsOf(mesh: Mesh, material: Material, lights: ShadowLight[]): MeshFacts['trait'][] {
  const traits: MeshFacts['trait'][] = [];
  if (mesh.castShadow && isShapedByGlsl(material) && lacksDepthMaterial(mesh, lights)) traits.push('no-depth-material');
  const isLit = glslTraits.has(material) && 'emissive' in material && !('isShaderMaterial' in material);
  if (isLit && !material.defines?.USE_CSM && lights.some((light) => firstCascades.has(light)))
    traits.push('outside-csm');
  return traits;
}

function traitsOf(mesh: Mesh, material: NodeSlots): MeshFacts['trait'][] {
  const { receivedShadowPositionNode: lookup, positionNode, castShadowPositionNode } = material;
  const traits: MeshFacts['trait'][] = [];
  if (mesh.receiveShadow && lookup) {
    const isLocal = lookup === positionNode || lookup === castShadowPositionNode || startsFromLocal(lookup);
    if (isLocal) traits.push('local-receiver-position');
  }
  if (!mesh.castShadow) return traits;
  const cutsOut = material.alphaTestNode || (material.opacityNode && material.alphaTest > 0);
  if (cutsOut && !material.maskShadowNode && !material.maskNode) traits.push('unshared-cut-out');
  if (material.castShadowNode) traits.push('transmits-colour');
  return traits;
}

function offsetMetres({ matrixWorld, position }: Mesh): number {
  const probes = [0, 1, 2, 3].map((axis) => position.clone().set(+(axis === 1), +(axis === 2), +(axis === 3)));
  return Math.max(...probes.map((point) => point.clone().applyMatrix4(matrixWorld).distanceTo(point)));
}

/** Visible meshes whose materials a rule cares about; of each trait, those farthest from the origin. */
export function meshFacts(scene: Object3D): MeshFacts[] {
  const found: MeshFacts[] = [];
  const lights = shadowLightsOf(scene);
  scene.traverseVisible((object) => {
    const mesh = object as Mesh;
    if (!mesh.isMesh) return;
    for (const trait of new Set(
      materialsOf(mesh).flatMap((material) => [
        ...traitsOf(mesh, material),
        ...glslTraitsOf(mesh, material as Material, lights),
      ]),
    )) {
      found.push({ name: nameOf(mesh), groups: groupNamesOf(mesh), trait, offsetMetres: offsetMetres(mesh) });
    }
  });
  found.sort((a, b) => b.offsetMetres - a.offsetMetres);
  const traits = new Set(found.map(({ trait }) => trait));
  return [...traits].flatMap((trait) => found.filter((mesh) => mesh.trait === trait).slice(0, MESHES_PER_TRAIT));
}
