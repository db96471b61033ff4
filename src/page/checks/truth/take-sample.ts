import type { Fog, FogExp2, InstancedMesh, Light, Mesh, OrthographicCamera } from 'three/webgpu';
import type { ObjectFacts, ReceiverDraw, TruthLight, TruthSample } from '../../../model/evidence/truth-sample.ts';
import { transformed } from '../../../model/geometry/vector.ts';
import { threshold } from '../../../model/thresholds.ts';
import { type CasterVertices, casterMesh } from '../../renderer/caster-geometry.ts';
import { describeLight, powerOf } from '../../renderer/describe-light.ts';
import { drawnMapsOf } from '../../renderer/drawn-maps.ts';
import type { OwnedCommand } from '../../renderer/passes.ts';
import { probeOf } from '../../renderer/probe.ts';
import { readSurface, sceneDrawsOf } from '../../renderer/read-surface.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { timeline } from '../../runtime/records.ts';
import { type AnyMaterial, isShaderDriven, materialsOf } from '../../three/caster-state.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { groupNamesOf, nameOf, shadowLightsOf } from '../../three/scene-graph.ts';
import { describeCaster, drawEveryCaster, entersMaps, SIDES, shadowSideOf } from './caster-draws.ts';
import type { ShadowHistory } from './shadow-history.ts';

const FAINTEST_IN_THE_DARK = threshold('truth.faintestInTheDark');
const FAINTEST_BESIDE_AMBIENT = threshold('truth.faintestBesideAmbient');

function shapeTrapOf(mesh: Mesh): ObjectFacts['shapeTrap'] {
  for (const material of materialsOf(mesh)) {
    if ('wireframe' in material && material.wireframe) return 'wireframe';
    if ('isSprite' in mesh) return 'sprite';
    if (material.vertexNode) return 'vertex-node';
    if (material.castShadowPositionNode && material.castShadowPositionNode !== material.positionNode)
      return 'shadow-position';
    if (material.maskShadowNode && material.maskShadowNode !== material.maskNode) return 'shadow-mask';
  }
  return mesh.parent && 'isLOD' in mesh.parent ? 'lod' : undefined;
}

function describeObject(mesh: Mesh, lights: ShadowLight[], history: ShadowHistory): ObjectFacts {
  const past = history.casters.pasts.get(mesh);
  const bound = mesh.frustumCulled ? ((mesh as InstancedMesh).boundingSphere ?? mesh.geometry.boundingSphere) : null;
  return {
    name: nameOf(mesh),
    groups: groupNamesOf(mesh),
    layersMask: mesh.layers.mask,
    changedAgo: past && past.changedAt >= 0 ? timeline.serial - past.changedAt : undefined,
    places: past?.places.slice() ?? [],
    isPresent: past?.isPresent ?? true,
    isShaderDriven: isShaderDriven(mesh),
    shapeTrap: shapeTrapOf(mesh),
    isUntraceable: 'isLine' in mesh || 'isPoints' in mesh,
    drawnAgo: lights.map((light) => history.drawnAgo(mesh, light)),
    cullSphere: bound
      ? {
          centre: transformed(mesh.matrixWorld.elements, bound.center.toArray()),
          radius: bound.radius * mesh.matrixWorld.getMaxScaleOnAxis(),
        }
      : undefined,
  };
}

function describeReceiver(
  command: OwnedCommand,
  lights: ShadowLight[],
  { renderer }: RenderCall,
): Omit<ReceiverDraw, 'object'> {
  const { owner } = command;
  const material: AnyMaterial = owner.material;
  const isUnlit = 'isMeshBasicMaterial' in material || 'isMeshBasicNodeMaterial' in material;
  const casts = entersMaps(owner.object, renderer);
  const isLitBy = (light: ShadowLight): boolean => probeOf(renderer).isLitBy(command, light);
  return {
    expectsShadow: lights.map((light) => owner.object.receiveShadow && !isUnlit && isLitBy(light)),
    casts,
    castsLitFaces: casts && ['both', SIDES[material.side]].includes(shadowSideOf(material, renderer)),
    movesLookup: Boolean(material.receivedShadowPositionNode),
  };
}

function describeTruthLight(light: ShadowLight, { renderer, camera }: RenderCall, history: ShadowHistory): TruthLight {
  const { left = 0, right = 0, bottom = 0, top = 0, near, far } = light.shadow.camera as OrthographicCamera;
  return {
    ...describeLight(light, renderer, camera),
    movedAgo: history.movedAgo(light),
    layersMask: drawnMapsOf(light).reduce((mask, map) => mask | map.layersMask, 0),
    box: { left, right, bottom, top, near, far },
  };
}

function faintestLight({ scene, renderer }: RenderCall): number {
  let ambient = 0;
  scene.traverseVisible((object) => {
    if (['isAmbientLight', 'isHemisphereLight'].some((flag) => flag in object)) ambient += powerOf(object as Light);
  });
  const exposure = renderer.toneMapping ? renderer.toneMappingExposure : 1;
  return Math.max(FAINTEST_IN_THE_DARK / exposure, FAINTEST_BESIDE_AMBIENT * ambient);
}

function fogOf(fog: Fog | FogExp2 | null): TruthSample['fog'] {
  if (!fog) return undefined;
  return 'density' in fog ? { density: fog.density } : { near: fog.near, far: fog.far };
}

/** Call it as the frame's main call ends. The geometry stays on the GPU to answer for cut-outs; dispose it after. */
export async function takeSample(
  call: RenderCall,
  history: ShadowHistory,
): Promise<{ sample: TruthSample; geometry: CasterVertices }> {
  const shadowLights = shadowLightsOf(call.scene);
  const lights = shadowLights.map((light) => describeTruthLight(light, call, history));
  const reading = readSurface(call, shadowLights);
  // Only layers that the author chose for a shadow camera can hold proxies; by default it takes the view's.
  const proxyLayers = shadowLights.reduce(
    (mask, { shadow: { camera } }) => mask | (camera.layers.mask > 1 ? camera.layers.mask : 0),
    0,
  );
  const commands = drawEveryCaster(call, proxyLayers);
  const casters = commands.map((command) => describeCaster(command, call));
  const meshes = new Set([
    ...[...sceneDrawsOf(call), ...commands].map(({ owner }) => owner.object),
    ...history.casters.pasts.keys(),
  ]);
  const objects = [...meshes].map((mesh) => describeObject(mesh, shadowLights, history));
  const indexOf = new Map([...meshes].map((mesh, index) => [mesh, index]));
  const objectOf = ({ owner }: OwnedCommand): number => indexOf.get(owner.object) as number;

  const { data: surface, draws } = await reading;
  const needsShader = casters.map(({ opacity }) => opacity === 'shader');
  const geometry = await probeOf(call.renderer).readCasters(commands, needsShader);
  const sample: TruthSample = {
    surface,
    receivers: draws.map((command) => ({
      ...describeReceiver(command, shadowLights, call),
      object: objectOf(command),
    })),
    lights,
    objects,
    geometry: {
      origin: transformed(surface.viewToWorld, [0, 0, 0]),
      ...casterMesh(geometry, surface),
      draws: casters.map((caster, index) => ({
        ...caster,
        object: objectOf(commands[index]),
        firstVertex: geometry.placed[index].firstPoint,
      })),
    },
    faintestLight: faintestLight(call),
    fog: fogOf(call.scene.fog),
  };
  return { sample, geometry };
}
