import { LIGHTS_PER_LAYER } from '../../../model/geometry/surface.ts';
import type { SurfaceRequest } from '../../renderer/probe.ts';
import { keepsFaintFragments } from '../../renderer/read-surface.ts';
import { lightsMarkedIn } from '../../renderer/shadow-terms.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { probe } from '../api/device.ts';
import type { GpuCommand } from '../api/draws.ts';
import { redrawView } from './redraw-view.ts';
import { perDevice, Replayer } from './replayer.ts';
import { surfaceVariant } from './surface-shader.ts';

const replayerFor = perDevice((device) => new Replayer(device, [], surfaceVariant));
const floatBits = (values: number[]): Uint32Array => new Uint32Array(new Float32Array(values).buffer);

export function readSurfaceLayers(device: GPUDevice, request: SurfaceRequest<GpuCommand>): Promise<Uint32Array[]> {
  const { call, pass, draws, layers } = request;
  const projection = call.camera.projectionMatrix.elements;
  const isPerspective = projection[15] === 0;
  const shift = projection.slice(isPerspective ? 8 : 12, isPerspective ? 12 : 16);
  const view = floatBits([...pass.viewport, projection[0], projection[5], projection[10], 0, ...shift]);

  const readLayer = async (lights: ShadowLight[]): Promise<Uint32Array> => {
    const replays = draws.map((command, index) => {
      const marked = lightsMarkedIn(command.owner);
      const marks = Array.from({ length: LIGHTS_PER_LAYER }, (_, slot) => marked.indexOf(lights[slot]));
      const flags = [index + 1, Number(keepsFaintFragments(command)), Number(isPerspective), 0];
      return { command, words: [...marks, ...flags, ...view] };
    });
    return new Uint32Array(await redrawView(replayerFor(device), call, pass, 'rgba32uint', replays));
  };
  return probe(device, () => Promise.all(layers.map(readLayer)));
}
