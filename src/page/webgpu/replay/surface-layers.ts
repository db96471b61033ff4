import { LIGHTS_PER_LAYER } from '../../../model/geometry/surface.ts';
import type { Shading, ShadingRequest, SurfaceRequest } from '../../renderer/probe.ts';
import { lightsMarkedIn } from '../../renderer/shadow-terms.ts';
import { withStencilMasks } from '../../renderer/stencil.ts';
import { rememberReadings } from '../../shortcuts/repeated-passes/drop-repeats.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { perDevice, probe } from '../api/device.ts';
import type { GpuCommand } from '../api/draws.ts';
import { readTexture } from '../api/readback.ts';
import { redrawView } from './redraw-view.ts';
import { type Replay, Replayer } from './replayer.ts';
import { SURFACE_FORMATS, surfaceVariant } from './surface-shader.ts';

type Request = Omit<SurfaceRequest<GpuCommand>, 'layers'>;
type Replays = Omit<Replay, 'issue'>[];

/** A larger reading is not kept to know its repeats by, since a page's memory counts against the scene's limit. */
const MOST_REMEMBERED_BYTES = 2 ** 27;
/** No light, no draw, and every fragment kept. */
const MASK_WORDS = [...Array(LIGHTS_PER_LAYER).fill(-1), 0, 0];

const replayerFor = perDevice((device) => new Replayer(device, [], surfaceVariant));
const knownLayers = rememberReadings<Promise<Uint32Array[]>>();
const knownShading = rememberReadings<Promise<Shading>>();
const callsOf = ({ pipeline, bindGroups, vertexBuffers, indexBuffer, method, args }: GpuCommand): unknown[] => [
  pipeline,
  bindGroups,
  vertexBuffers,
  indexBuffer,
  method,
  args,
];
const floatBits = (values: number[]): Uint32Array => new Uint32Array(new Float32Array(values).buffer);

/** With a `darkest`, the first of `lights` is flipped. */
function replaysOf({ call, pass, draws, leastAlphaOf }: Request, lights: ShadowLight[], darkest = -1): Replays {
  const projection = call.camera.projectionMatrix.elements;
  const isPerspective = projection[15] === 0;
  const shift = projection.slice(isPerspective ? 8 : 12, isPerspective ? 12 : 16);
  const view = floatBits([darkest, ...pass.viewport, projection[0], projection[5], projection[10], 0, ...shift]);
  return draws.map((command, index) => {
    const marked = lightsMarkedIn(command.owner);
    const marks = Array.from({ length: LIGHTS_PER_LAYER }, (_, slot) => marked.indexOf(lights[slot]));
    const flags = [index + 1, ...floatBits([leastAlphaOf(command)]), Number(isPerspective)];
    return { command, words: [...marks, ...flags, ...view] };
  });
}

const redraw = (device: GPUDevice, { call, pass }: Request, replays: Replays): GPUTexture[] =>
  redrawView(replayerFor(device), call, pass, SURFACE_FORMATS, replays, MASK_WORDS);

const read = async (device: GPUDevice, target: GPUTexture): Promise<Uint32Array> =>
  new Uint32Array(await readTexture(device, target));

function callsFor({ pass, draws }: Request, replays: Replays[]): unknown[] {
  const { width, height } = pass.attachments[0].info;
  const masks = withStencilMasks(draws).map((step) =>
    'command' in step ? [step.index < 0 && callsOf(step.command), step.command.stencilReference] : step.clearedTo,
  );
  return [width, height, masks, replays.flat().map(({ command, words }) => [callsOf(command), words])];
}

export function readSurfaceLayers(device: GPUDevice, request: SurfaceRequest<GpuCommand>): Promise<Uint32Array[]> {
  const layers = request.layers.map((lights) => replaysOf(request, lights));
  return knownLayers(
    () => callsFor(request, layers),
    () => probe(device, () => Promise.all(layers.map((replays) => read(device, redraw(device, request, replays)[0])))),
  );
}

export function readShading(device: GPUDevice, request: ShadingRequest<GpuCommand>): Promise<Shading> {
  const plain = request.layers.map((lights) => replaysOf(request, lights));
  const flipped = request.flips.map(({ light, darkest }) => replaysOf(request, [light], darkest));
  const readAll = async (): Promise<Shading> => {
    const [layers, colours, lookups]: Promise<Uint32Array>[][] = [[], [], []];
    for (const replays of plain) {
      const [texels, colour] = redraw(device, request, replays);
      layers.push(read(device, texels));
      colours[0] ??= read(device, colour);
    }
    for (const replays of flipped) {
      const [texels, colour] = redraw(device, request, replays);
      lookups[0] ??= read(device, texels);
      colours.push(read(device, colour));
    }
    const words = await Promise.all([layers, colours, lookups].map((readings) => Promise.all(readings)));
    const lookupFloats = words[2][0] && new Float32Array(words[2][0].buffer);
    return { layers: words[0], colours: words[1], lookups: lookupFloats, isToneMapped: false };
  };
  const { width, height } = request.pass.attachments[0].info;
  const pixelBytes = 16 * (plain.length + 1) + 4 * (flipped.length + 1);
  if (width * height * pixelBytes > MOST_REMEMBERED_BYTES) return probe(device, readAll);
  return knownShading(
    () => callsFor(request, [...plain, ...flipped]),
    () => probe(device, readAll),
  );
}
