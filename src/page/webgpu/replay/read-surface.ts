import type { Material } from 'three/webgpu';
import { LIGHTS_PER_LAYER, type SurfaceData } from '../../../model/geometry/surface.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import { backendOf, type RenderObject, type ShadowLight } from '../../three/internals.ts';
import { probe } from '../api/device.ts';
import type { DrawCommand } from '../api/draws.ts';
import type { RenderCall } from '../render-calls.ts';
import { lightsMarkedIn } from '../shadow-terms.ts';
import { redrawView } from './redraw-view.ts';
import { perDevice, Replayer } from './replayer.ts';
import { surfaceVariant } from './surface-shader.ts';

export type OwnedCommand = DrawCommand & { owner: RenderObject };

export interface SurfaceReading {
  data: SurfaceData;
  /** What each draw index of the surface stands for. */
  draws: OwnedCommand[];
}

const replayerFor = perDevice((device) => new Replayer(device, [], surfaceVariant));
const floatBits = (values: number[]): Uint32Array => new Uint32Array(new Float32Array(values).buffer);

export const blankView = (): PageProblem =>
  new PageProblem('blank', 'The camera sees no object.', 'Aim the view at the scene.');

/** The call's draws of scene objects, without the output pass that follows them. */
export const sceneDrawsOf = ({ passes, camera }: RenderCall): OwnedCommand[] =>
  passes
    .flatMap(({ commands }) => commands)
    .filter((command): command is OwnedCommand => command.owner?.camera === camera);

/** Backgrounds and overlays ignore depth, and a proxy that only casts writes nothing: none is a surface. */
function showsSurface({ pipeline: { depthStencil, writesColour } }: DrawCommand): boolean {
  const compare = depthStencil?.depthCompare ?? 'always';
  return compare !== 'always' && compare !== 'never' && (writesColour || depthStencil?.depthWriteEnabled === true);
}

export const showsSurfaces = (call: RenderCall): boolean => sceneDrawsOf(call).some(showsSurface);

/** A shadow catcher is faint exactly where it is lit. */
const keepsFaintFragments = ({ pipeline, owner }: OwnedCommand): boolean => {
  const material = owner.material as Material & { isShadowMaterial?: boolean; isShadowNodeMaterial?: boolean };
  return !pipeline.blends || Boolean(material.isShadowMaterial || material.isShadowNodeMaterial);
};

/**
 * Runs a finished call's draws again and reads, for each pixel, the surface and the very shadow terms that lit it.
 * Call it as the call ends: the GPU work is submitted before this returns.
 */
export async function readSurface(call: RenderCall, lights: ShadowLight[]): Promise<SurfaceReading> {
  const { device } = backendOf(call.renderer);
  const draws = sceneDrawsOf(call).filter(showsSurface);
  const pass = call.passes.find(({ commands }) => commands.includes(draws[0]));
  if (!pass) throw blankView();
  const { width, height } = pass.attachments[0].info;
  const { viewport } = pass;
  const projection = call.camera.projectionMatrix.toArray();
  const viewToWorld = call.camera.matrixWorldInverse.clone().invert().toArray();
  const isPerspective = projection[15] === 0;
  const shift = projection.slice(isPerspective ? 8 : 12, isPerspective ? 12 : 16);
  const view = floatBits([...viewport, projection[0], projection[5], projection[10], 0, ...shift]);

  const readLayer = (layerLights: ShadowLight[]): Promise<ArrayBuffer> => {
    const replays = draws.map((command, index) => {
      const marked = lightsMarkedIn(command.owner);
      const marks = Array.from({ length: LIGHTS_PER_LAYER }, (_, slot) => marked.indexOf(layerLights[slot]));
      const flags = [index + 1, Number(keepsFaintFragments(command)), Number(isPerspective), 0];
      return { command, words: [...marks, ...flags, ...view] };
    });
    return redrawView(replayerFor(device), call, pass, 'rgba32uint', replays);
  };

  const layerCount = Math.max(1, Math.ceil(lights.length / LIGHTS_PER_LAYER));
  const layers = await probe(device, () =>
    Promise.all(Array.from({ length: layerCount }, (_, layer) => readLayer(lights.slice(layer * LIGHTS_PER_LAYER)))),
  );
  return {
    data: { width, height, layers: layers.map((bytes) => new Uint32Array(bytes)), viewport, projection, viewToWorld },
    draws,
  };
}
