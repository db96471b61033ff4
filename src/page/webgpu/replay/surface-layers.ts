import { LIGHTS_PER_LAYER } from '../../../model/geometry/surface.ts';
import type { Shading, ShadingRequest, SurfaceRequest } from '../../renderer/probe.ts';
import { keepsFaintFragments } from '../../renderer/read-surface.ts';
import { shadingOf } from '../../renderer/shading-texels.ts';
import { lightsMarkedIn } from '../../renderer/shadow-terms.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { probe } from '../api/device.ts';
import type { GpuCommand } from '../api/draws.ts';
import { rememberLast } from '../repeats/drop-repeats.ts';
import { redrawView } from './redraw-view.ts';
import { perDevice, type Replay, Replayer } from './replayer.ts';
import { surfaceVariant } from './surface-shader.ts';

type Request = Omit<SurfaceRequest<GpuCommand>, 'layers'>;
type Replays = Omit<Replay, 'issue'>[];

const replayerFor = perDevice((device) => new Replayer(device, [], surfaceVariant));
const unlessJustRead = rememberLast<Promise<Uint32Array[]>>();
const callsOf = ({ pipeline, bindGroups, vertexBuffers, indexBuffer, method, args }: GpuCommand): unknown[] => [
  pipeline,
  bindGroups,
  vertexBuffers,
  indexBuffer,
  method,
  args,
];
const floatBits = (values: number[]): Uint32Array => new Uint32Array(new Float32Array(values).buffer);

/** Without a `darkest`, the texels of a surface; with one, colours, for which the first of `lights` is flipped. */
function replaysOf({ call, pass, draws }: Request, lights: ShadowLight[], darkest = -1): Replays {
  const projection = call.camera.projectionMatrix.elements;
  const isPerspective = projection[15] === 0;
  const shift = projection.slice(isPerspective ? 8 : 12, isPerspective ? 12 : 16);
  const view = floatBits([darkest, ...pass.viewport, projection[0], projection[5], projection[10], 0, ...shift]);
  return draws.map((command, index) => {
    const marked = lightsMarkedIn(command.owner);
    const marks = Array.from({ length: LIGHTS_PER_LAYER }, (_, slot) => marked.indexOf(lights[slot]));
    const flags = [index + 1, Number(keepsFaintFragments(command)), Number(isPerspective)];
    return { command, words: [...marks, ...flags, ...view] };
  });
}

const redraw = async (device: GPUDevice, { call, pass }: Request, replays: Replays): Promise<Uint32Array> =>
  new Uint32Array(await redrawView(replayerFor(device), call, pass, 'rgba32uint', replays));

export function readSurfaceLayers(device: GPUDevice, request: SurfaceRequest<GpuCommand>): Promise<Uint32Array[]> {
  const layers = request.layers.map((lights) => replaysOf(request, lights));
  const { width, height } = request.pass.attachments[0].info;
  return unlessJustRead(
    () => [width, height, layers.flat().map(({ command, words }) => [callsOf(command), words])],
    () => probe(device, () => Promise.all(layers.map((replays) => redraw(device, request, replays)))),
  );
}

export async function readShading(device: GPUDevice, request: ShadingRequest<GpuCommand>): Promise<Shading> {
  const texels = await probe(device, () =>
    Promise.all([
      redraw(device, request, replaysOf(request, [], 0)),
      ...request.flips.map(({ light, darkest }) => redraw(device, request, replaysOf(request, [light], darkest))),
    ]),
  );
  return shadingOf(texels, false);
}
