import type { InstancedMesh, Mesh, Object3D, SpotLight } from 'three/webgpu';
import type { Identity, ObjectFacts, ReceiverDraw, TruthLight } from '../../../model/evidence/truth-sample.ts';
import { transformed } from '../../../model/geometry/vector.ts';
import { describeLight } from '../../renderer/describe-light.ts';
import { drawnMapsOf } from '../../renderer/drawn-maps.ts';
import type { OwnedCommand } from '../../renderer/passes.ts';
import { probeOf } from '../../renderer/probe.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { timeline } from '../../runtime/records.ts';
import { type AnyMaterial, isCatcher, isShaderDriven, materialsOf } from '../../three/caster-state.ts';
import { glslTraits, isDrawnByGlsl, lacksDepthMaterial } from '../../three/glsl-traits.ts';
import { areMapsFrozen, type ShadowLight, threeRevision } from '../../three/internals.ts';
import { buffersOf } from '../../three/old-revisions.ts';
import { groupNamesOf, nameOf, pathOf, placeOf } from '../../three/scene-graph.ts';
import { numbersOf } from '../../three/shadow-numbers.ts';
import { entersMaps, SIDES, shadowSideOf } from './caster-draws.ts';
import type { ShadowHistory } from './shadow-history.ts';

/** Up to this revision, three keeps an object's old matrix for comparing, and so misses a return to it. */
const LAST_REVISION_TO_MISS_RETURNS = 185;

export type FlaggedGroups = Record<'castShadow' | 'receiveShadow', Map<Object3D, Object3D>>;

const identityOf = (object: Object3D): Identity => ({
  name: nameOf(object),
  groups: groupNamesOf(object),
  path: pathOf(object),
});

const clippingGroupOf = ({ parent }: Object3D): Object3D | undefined =>
  parent
    ? 'isClippingGroup' in parent && !Reflect.get(parent, 'clipShadows')
      ? parent
      : clippingGroupOf(parent)
    : undefined;

const isWireframe = (material: AnyMaterial): boolean => 'wireframe' in material && material.wireframe === true;

/** `WebGLRenderer` casts a wireframe as lines, and a LOD as the view shows it. */
function shapeTrapOf(mesh: Mesh, lights: ShadowLight[]): ObjectFacts['shapeTrap'] {
  if (isDrawnByGlsl(mesh)) {
    const moves = materialsOf(mesh).some((material) => glslTraits.get(material)?.movesVertices);
    return moves && lacksDepthMaterial(mesh, lights) ? 'depth-material' : undefined;
  }
  for (const material of materialsOf(mesh)) {
    if (isWireframe(material)) return 'wireframe';
    if ('isSprite' in mesh) return 'sprite';
    if (material.vertexNode) return 'vertex-node';
    if (material.castShadowPositionNode && material.castShadowPositionNode !== material.positionNode)
      return 'shadow-position';
    if (material.maskShadowNode && material.maskShadowNode !== material.maskNode) return 'shadow-mask';
  }
  return mesh.parent && 'isLOD' in mesh.parent ? 'lod' : undefined;
}

export function describeObject(
  mesh: Mesh,
  lights: ShadowLight[],
  history: ShadowHistory,
  flagged: FlaggedGroups,
): ObjectFacts {
  const past = history.casters.pasts.get(mesh);
  const bound = mesh.frustumCulled ? ((mesh as InstancedMesh).boundingSphere ?? mesh.geometry.boundingSphere) : null;
  const [casting, receiving] = [flagged.castShadow.get(mesh), flagged.receiveShadow.get(mesh)];
  const clipping = clippingGroupOf(mesh);
  const [{ shadowSide = null, alphaTest = 0 } = {}] = materialsOf(mesh);
  const missesReturns = !isDrawnByGlsl(mesh) && threeRevision() <= LAST_REVISION_TO_MISS_RETURNS;
  return {
    ...identityOf(mesh),
    flaggedGroups: {
      castShadow: casting && identityOf(casting),
      receiveShadow: receiving && identityOf(receiving),
      clipShadows: clipping && identityOf(clipping),
    },
    material: { shadowSide, alphaTest: Number(alphaTest) },
    scale: mesh.scale.toArray().map(Number) as ObjectFacts['scale'],
    layersMask: mesh.layers.mask,
    changedAgo: past && past.changedAt >= 0 ? timeline.serial - past.changedAt : undefined,
    isBackUnnoticed: missesReturns && past?.earlier.includes(past.signature) === true,
    places: past?.places.slice() ?? [],
    isPresent: past?.isPresent ?? true,
    isShaderDriven: isShaderDriven(mesh),
    shapeTrap: shapeTrapOf(mesh, lights),
    isUntraceable:
      'isLine' in mesh || 'isPoints' in mesh || (isDrawnByGlsl(mesh) && materialsOf(mesh).some(isWireframe)),
    drawnAgo: lights.map((light) => history.drawnAgo(mesh, light)),
    cullSphere: bound
      ? {
          centre: transformed(mesh.matrixWorld.elements, bound.center.toArray()),
          radius: bound.radius * mesh.matrixWorld.getMaxScaleOnAxis(),
        }
      : undefined,
  };
}

/** A shader that binds a map may look it up in a way of its own, which the probe cannot follow. */
function bindsAMap(command: OwnedCommand, lights: ShadowLight[], { renderer }: RenderCall): boolean {
  const probe = probeOf(renderer);
  const maps = lights.map(({ shadow: { map } }) => map?.texture && probe.viewOfTexture(map.texture)?.info);
  return probe.texturesBoundBy(command).some((info) => info.format.startsWith('depth') || maps.includes(info));
}

export function describeReceiver(
  command: OwnedCommand,
  lights: ShadowLight[],
  call: RenderCall,
): Omit<ReceiverDraw, 'object'> {
  const { renderer } = call;
  const { pipeline, owner } = command;
  const { object } = owner;
  const material: AnyMaterial = owner.material;
  const readsMap = bindsAMap(command, lights, call);
  const isLitBy = lights.map((light) => probeOf(renderer).isLitBy(command, light));
  const isBasic = 'isMeshBasicMaterial' in material || 'isMeshBasicNodeMaterial' in material;
  const isUnlit = isBasic || !('emissive' in material || isCatcher(material) || readsMap || isLitBy.includes(true));
  const casts = entersMaps(object, renderer);
  const hasInstances = 'isInstancedMesh' in object || 'isBatchedMesh' in object;
  const isSeeThrough = (pipeline.blends || (material.transmission ?? 0) > 0) && !isCatcher(material);
  const isSparse = !object.isMesh || pipeline.discards || isSeeThrough;
  return {
    isLitBy: isUnlit ? lights.map(() => object.receiveShadow) : isLitBy,
    declines: isUnlit ? 'material' : !object.receiveShadow ? 'flag' : readsMap ? undefined : 'shader',
    isScattered: isSparse || hasInstances,
    isInstanced: hasInstances && !isSparse,
    isCatcher: isCatcher(material),
    hasNormals: 'normal' in buffersOf(object).attributes,
    casts,
    castsLitFaces: casts && ['both', SIDES[material.side]].includes(shadowSideOf(material, renderer)),
    movesLookup: Boolean(material.receivedShadowPositionNode),
  };
}

export function describeTruthLight(
  light: ShadowLight,
  { renderer, camera }: RenderCall,
  history: ShadowHistory,
): TruthLight {
  const { shadow, angle, decay } = light as ShadowLight & Partial<Pick<SpotLight, 'angle' | 'decay'>>;
  const { box, mapSize, bias, normalBias, radius } = numbersOf(shadow);
  return {
    ...describeLight(light, renderer, camera),
    movedAgo: history.movedAgo(light),
    target: light.target && placeOf(light.target),
    isOn: light.intensity > 0,
    layersMask: drawnMapsOf(light).reduce((mask, map) => mask | map.layersMask, 0),
    box,
    settings: {
      path: pathOf(light),
      mapSize,
      bias,
      normalBias,
      radius,
      layersMask: shadow.camera.layers.mask,
      angle,
      focus: (shadow as SpotLight['shadow']).focus,
      projects: Boolean(Reflect.get(light, 'map') ?? Reflect.get(light, 'colorNode')),
      ...(decay !== undefined && { intensity: light.intensity, decay }),
      splitMode: Object(Reflect.get(shadow, 'shadowNode')).mode,
      splits: Object(Reflect.get(shadow, 'shadowNode')).breaks,
      highPrecision: renderer.highPrecision === true,
      renderer: probeOf(renderer).kind,
      isFrozen: areMapsFrozen(renderer),
      isEnabled: Boolean(renderer.shadowMap.enabled),
      revision: threeRevision() || undefined,
      autoUpdate: Boolean(shadow.autoUpdate),
    },
  };
}
