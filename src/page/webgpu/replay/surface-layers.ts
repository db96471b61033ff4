import { LIGHTS_PER_LAYER } from '../../../model/geometry/surface.ts';
import type { Shading, ShadingRequest, SurfaceRequest } from '../../renderer/probe.ts';
import { keepsFaintFragments } from '../../renderer/read-surface.ts';
import { shadingOf } from '../../renderer/shading-texels.ts';
import { lightsMarkedIn } from '../../renderer/shadow-terms.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { probe } from '../api/device.ts';
import type { GpuCommand } from '../api/draws.ts';
import { redrawView } from './redraw-view.ts';
import { perDevice, Replayer } from './replayer.ts';
import { surfaceVariant } from './surface-shader.ts';

const replayerFor = perDevice((device) => new Replayer(device, [], surfaceVariant));
const floatBits = (values: number[]): Uint32Array => new Uint32Array(new Float32Array(values).buffer);

/** Without a `darkest`, the texels of a surface; with one, colours, for which the first of `lights` is flipped. */
async function redraw(
  device: GPUDevice,
  { call, pass, draws }: Omit<SurfaceRequest<GpuCommand>, 'layers'>,
  lights: ShadowLight[],
  darkest = -1,
): Promise<Uint32Array> {
  const projection = call.camera.projectionMatrix.elements;
  const isPerspective = projection[15] === 0;
  const shift = projection.slice(isPerspective ? 8 : 12, isPerspective ? 12 : 16);
  const view = floatBits([darkest, ...pass.viewport, projection[0], projection[5], projection[10], 0, ...shift]);
  const replays = draws.map((command, index) => {
    const marked = lightsMarkedIn(command.owner);
    const marks = Array.from({ length: LIGHTS_PER_LAYER }, (_, slot) => marked.indexOf(lights[slot]));
    const flags = [index + 1, Number(keepsFaintFragments(command)), Number(isPerspective)];
    return { command, words: [...marks, ...flags, ...view] };
  });
  return new Uint32Array(await redrawView(replayerFor(device), call, pass, 'rgba32uint', replays));
}

export const readSurfaceLayers = (device: GPUDevice, request: SurfaceRequest<GpuCommand>): Promise<Uint32Array[]> =>
  probe(device, () => Promise.all(request.layers.map((lights) => redraw(device, request, lights))));

export async function readShading(device: GPUDevice, request: ShadingRequest<GpuCommand>): Promise<Shading> {
  const texels = await probe(device, () =>
    Promise.all([
      redraw(device, request, [], 0),
      ...request.flips.map(({ light, darkest }) => redraw(device, request, [light], darkest)),
    ]),
  );
  return shadingOf(texels, false);
}
