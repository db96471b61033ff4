import type { Object3D } from 'three/webgpu';
import type { TruthSample } from '../../../model/evidence/truth-sample.ts';
import { Surface } from '../../../model/geometry/surface.ts';
import { type CasterVertices, casterMesh } from '../../renderer/caster-geometry.ts';
import type { OwnedCommand } from '../../renderer/passes.ts';
import { probeOf } from '../../renderer/probe.ts';
import { readShadedSurface, sceneDrawsOf } from '../../renderer/read-surface.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { shadowLightsOf } from '../../three/scene-graph.ts';
import { flaggedByGroup } from '../../three/shadow-flags.ts';
import { type Display, displayCurve, NO_TONE_MAPPING } from '../../three/tone-mapping.ts';
import { describeCaster, drawEveryCaster, entersMaps } from './caster-draws.ts';
import { curvedDrawsOf, unbent } from './curved-world.ts';
import { describeObject, describeReceiver, describeTruthLight } from './describe.ts';
import { largestNonCasters } from './non-casters.ts';
import { darkestTermOf, lookupShifts, shownColours } from './read-shading.ts';
import type { ShadowHistory } from './shadow-history.ts';
import { unmappedLightsOf } from './unmapped-lights.ts';

export interface Sampled {
  /** It stays on the GPU to answer for cut-outs, until it is disposed. */
  geometry: CasterVertices;
  /** Works through every pixel, which only the frame's last sample needs. */
  finish(): TruthSample;
}

/** Call it as the frame's main call ends. Null if no pixel shows a surface. */
export async function takeSample(call: RenderCall, history: ShadowHistory, display: Display): Promise<Sampled | null> {
  const { scene, renderer } = call;
  const probe = probeOf(renderer);
  const shadowLights = shadowLightsOf(scene);
  const lights = shadowLights.map((light) => describeTruthLight(light, call, history));
  const darkests = shadowLights.map(darkestTermOf);
  const flips = shadowLights.map((light, index) => ({ light, darkest: darkests[index] }));
  const reading = readShadedSurface(call, flips);

  const flagged = {
    castShadow: flaggedByGroup(scene, 'castShadow'),
    receiveShadow: flaggedByGroup(scene, 'receiveShadow'),
  };
  const isMeant = (object: Object3D): boolean => object.castShadow || flagged.castShadow.has(object);
  // Only layers that the author chose for a shadow camera can hold proxies; by default it takes the view's.
  const proxyLayers = shadowLights.reduce(
    (mask, { shadow: { camera } }) => mask | (camera.layers.mask > 1 ? camera.layers.mask : 0),
    0,
  );
  const isCaster = (object: Object3D): boolean => isMeant(object) || entersMaps(object, renderer);
  const idle = largestNonCasters(scene, isCaster);
  const everyDraw = drawEveryCaster(call, proxyLayers, (object) => isCaster(object) || idle.has(object));
  const commands = everyDraw.filter(({ owner }) => !idle.has(owner.object));
  const idleCommands = everyDraw.filter(
    (command) => idle.has(command.owner.object) && describeCaster(command, call, true).opacity === 'solid',
  );
  const casters = commands.map((command) => describeCaster(command, call, isMeant(command.owner.object)));
  const unmapped = unmappedLightsOf(scene);
  const up = call.camera.up.toArray();
  const meshes = new Set([
    ...[...sceneDrawsOf(call), ...everyDraw].map(({ owner }) => owner.object),
    ...history.casters.pasts.keys(),
  ]);
  const objects = [...meshes].map((mesh) => describeObject(mesh, shadowLights, history, flagged));
  const indexOf = new Map([...meshes].map((mesh, index) => [mesh, index]));
  const objectOf = ({ owner }: OwnedCommand): number => indexOf.get(owner.object) as number;

  const { data, draws, shading } = await reading;
  const surface = new Surface(data);
  if (surface.isEmpty) return null;
  const curved = curvedDrawsOf(surface, draws);
  const placed = (some: OwnedCommand[]): OwnedCommand[] => (curved.size > 0 ? unbent(some, call, data) : some);
  const geometry = await probe.readCasters(
    placed(commands),
    casters.map(({ opacity }) => opacity === 'shader'),
  );
  const mesh = casterMesh(geometry, data);
  const casterDraws = mesh.draws.map((draw, index) => ({
    ...casters[index],
    ...draw,
    object: objectOf(commands[index]),
  }));
  const idleVertices = await probe.readCasters(
    placed(idleCommands),
    idleCommands.map(() => false),
  );
  idleVertices.dispose();
  const idleMesh = casterMesh(idleVertices, data);
  const idleDraws = idleMesh.draws.map((draw, index) => ({
    ...describeCaster(idleCommands[index], call, true),
    ...draw,
    object: objectOf(idleCommands[index]),
  }));
  const receivers = draws.map((command) => ({
    ...describeReceiver(command, shadowLights, call),
    object: objectOf(command),
  }));

  const finish = (): TruthSample => {
    const lookups = shading.lookups && lookupShifts(shading.lookups, surface, draws, curved);
    const levelOf = shading.isToneMapped
      ? displayCurve(NO_TONE_MAPPING, false)
      : displayCurve(display, call.target !== null);
    return {
      surface: { ...data, shifts: lookups?.shifts },
      colours: shownColours(shading, surface, darkests, levelOf),
      receivers: receivers.map((receiver, index) => ({
        ...receiver,
        movesLookup: receiver.movesLookup && (lookups?.astray[index] ?? true),
      })),
      lights: [...lights, ...unmapped],
      objects,
      geometry: { ...mesh, draws: casterDraws },
      nonCasters: { ...idleMesh, draws: idleDraws },
      up,
    };
  };
  return { geometry, finish };
}
