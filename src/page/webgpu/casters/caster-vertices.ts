import { DISCARDED, OPACITY_QUERY_WORDS } from '../../../model/evidence/truth-sample.ts';
import {
  batchesOf,
  type CasterVertices,
  ditherPixelOf,
  type PlacedRange,
  placeRanges,
  pointsOf,
  tooLarge,
} from '../../renderer/caster-geometry.ts';
import { perDevice, probe } from '../api/device.ts';
import type { GpuCommand } from '../api/draws.ts';
import { readBuffer, readTexture } from '../api/readback.ts';
import { type Replay, Replayer, upload } from '../replay/replayer.ts';
import { cellsPerVertex, opacityVariant, ROW_POINTS, vertexVariant } from './caster-shaders.ts';
import { readDrawRanges } from './draw-ranges.ts';

const CELL_BYTES = 16;
/** 64 MiB of positions, which every device can bind. */
const BATCH_POINTS = 2 ** 22;

const vertexReplayer = perDevice((device) => new Replayer(device, ['storage', 'storage'], vertexVariant));
const opacityReplayer = perDevice(
  (device) => new Replayer(device, ['read-only-storage', 'read-only-storage'], opacityVariant),
);

interface Placed extends PlacedRange {
  command: GpuCommand;
  /** The cells of a point begin at this plus its number times the stride. */
  cellShift: number;
  /** 0 for a caster whose fragment shader is never asked. */
  cellStride: number;
}

const cellOf = ({ cellShift, cellStride }: Placed, point: number): number => cellShift + point * cellStride;

function pointTarget(
  device: GPUDevice,
  points: number,
  format: GPUTextureFormat,
): { texture: GPUTexture; pass: GPURenderPassDescriptor } {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({
    size: [ROW_POINTS, Math.max(1, Math.ceil(points / ROW_POINTS))],
    format,
    usage,
  });
  const clearValue = [DISCARDED, 0, 0, 0];
  return {
    texture,
    pass: { colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store', clearValue }] },
  };
}

async function readOpacities(
  device: GPUDevice,
  placed: Placed[],
  cells: GPUBuffer,
  questions: Uint32Array,
): Promise<Float32Array> {
  const count = questions.length / OPACITY_QUERY_WORDS;
  const queries = new Uint32Array(count * 8);
  const runs: { draw: Placed; first: number; count: number }[] = [];
  for (let query = 0, word = 0; query < count; query++, word += OPACITY_QUERY_WORDS) {
    const draw = placed[questions[word]];
    for (let corner = 0; corner < 3; corner++) queries[query * 8 + corner] = cellOf(draw, questions[word + 1 + corner]);
    queries[query * 8 + 3] = ditherPixelOf(questions, word);
    queries[query * 8 + 4] = questions[word + 4];
    queries[query * 8 + 5] = questions[word + 5];
    if (runs.at(-1)?.draw !== draw) runs.push({ draw, first: query, count: 0 });
    runs[runs.length - 1].count++;
  }
  const answers = await probe(device, () => {
    const { texture, pass } = pointTarget(device, count, 'r32float');
    const queryBuffer = upload(device, queries, GPUBufferUsage.STORAGE);
    const replays = runs.map(
      (run): Replay => ({
        command: { ...run.draw.command, vertexBuffers: [], indexBuffer: undefined },
        words: [0, 0, 0, 0, 0, 0, texture.height],
        issue: (encoder) => encoder.draw(run.count, 1, run.first),
      }),
    );
    opacityReplayer(device).run(pass, replays, [queryBuffer, cells]);
    const bytes = readTexture(device, texture);
    for (const resource of [queryBuffer, texture]) resource.destroy();
    return bytes;
  });
  return new Float32Array(answers, 0, count);
}

/** Four floats for each point of a batch. Call it within `probe`. */
function runVertices(device: GPUDevice, batch: Placed[], cells: GPUBuffer): Promise<ArrayBuffer> {
  const points = pointsOf(batch);
  const clips = device.createBuffer({
    size: points * CELL_BYTES,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
  });
  const { texture, pass } = pointTarget(device, points, 'r8unorm');
  const replays = batch.map((draw): Replay => {
    const { command, firstPoint, firstVertex, vertexCount, firstInstance, cellStride } = draw;
    const range = [firstPoint - batch[0].firstPoint, firstVertex, vertexCount, firstInstance];
    return {
      command,
      words: [...range, cellOf(draw, firstPoint), Number(cellStride > 0), texture.height],
      issue: (encoder) => encoder.draw(vertexCount, draw.instanceCount, firstVertex, firstInstance),
    };
  });
  vertexReplayer(device).run(pass, replays, [clips, cells]);
  const bytes = readBuffer(device, clips);
  for (const resource of [clips, texture]) resource.destroy();
  return bytes;
}

/** The commands' uniforms must not change until this resolves. */
export async function readCasters(
  device: GPUDevice,
  commands: GpuCommand[],
  needsShader: boolean[],
): Promise<CasterVertices> {
  let cellCount = 0;
  const strides = new Map<object, number>();
  const placed = placeRanges(await readDrawRanges(device, commands)).map((range, index): Placed => {
    const command = commands[index];
    if (needsShader[index] && !strides.has(command.pipeline))
      strides.set(command.pipeline, cellsPerVertex(command.pipeline));
    const cellStride = needsShader[index] ? (strides.get(command.pipeline) ?? 0) : 0;
    const cellShift = cellCount - range.firstPoint * cellStride;
    cellCount += pointsOf([range]) * cellStride;
    return { ...range, command, cellShift, cellStride };
  });
  const size = Math.max(1, cellCount) * CELL_BYTES;
  if (size > device.limits.maxStorageBufferBindingSize)
    throw tooLarge(`${pointsOf(placed.filter(({ cellStride }) => cellStride > 0))} vertices with cut-outs`);

  const cells = await probe(device, () => device.createBuffer({ size, usage: GPUBufferUsage.STORAGE }));
  const clips = new Float32Array(pointsOf(placed) * 4);
  for (const batch of batchesOf(placed, BATCH_POINTS)) {
    clips.set(new Float32Array(await probe(device, () => runVertices(device, batch, cells))), batch[0].firstPoint * 4);
  }
  return {
    placed,
    clips,
    opacities: (questions: Uint32Array) => readOpacities(device, placed, cells, questions),
    dispose: () => cells.destroy(),
  };
}
