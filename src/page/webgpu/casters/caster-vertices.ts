import { DISCARDED, OPACITY_QUERY_WORDS } from '../../../model/evidence/truth-sample.ts';
import { type CasterVertices, type PlacedRange, placeRanges, pointsOf } from '../../renderer/caster-geometry.ts';
import { probe } from '../api/device.ts';
import type { GpuCommand } from '../api/draws.ts';
import { readBuffer, readTexture } from '../api/readback.ts';
import { perDevice, type Replay, Replayer, upload } from '../replay/replayer.ts';
import { cellsPerVertex, opacityVariant, ROW_POINTS, vertexVariant } from './caster-shaders.ts';
import { readDrawRanges } from './draw-ranges.ts';

const CELL_BYTES = 16;

const vertexReplayer = perDevice((device) => new Replayer(device, ['storage', 'storage'], vertexVariant));
const opacityReplayer = perDevice(
  (device) => new Replayer(device, ['read-only-storage', 'read-only-storage'], opacityVariant),
);

interface Placed extends PlacedRange {
  command: GpuCommand;
  firstCell: number;
  /** 0 for a caster whose fragment shader is never asked. */
  cellStride: number;
}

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
  for (let query = 0; query < count; query++) {
    const [index, a, b, c, u, v] = questions.subarray(query * OPACITY_QUERY_WORDS, (query + 1) * OPACITY_QUERY_WORDS);
    const draw = placed[index];
    const cellOf = (vertex: number): number => draw.firstCell + (vertex - draw.firstPoint) * draw.cellStride;
    queries.set([cellOf(a), cellOf(b), cellOf(c), 0, u, v], query * 8);
    if (runs.at(-1)?.draw !== draw) runs.push({ draw, first: query, count: 0 });
    runs[runs.length - 1].count++;
  }
  const answers = await probe(device, () => {
    const { texture, pass } = pointTarget(device, count, 'r32float');
    const queryBuffer = upload(device, queries, GPUBufferUsage.STORAGE);
    const replays = runs.map(
      (run): Replay => ({
        command: run.draw.command,
        words: [0, 0, 0, 0, 0, 0, texture.height],
        issue: (encoder) => encoder.draw(run.count, 1, run.first),
      }),
    );
    opacityReplayer(device).run(pass, replays, [queryBuffer, cells]);
    const bytes = readTexture(device, texture, 4);
    for (const resource of [queryBuffer, texture]) resource.destroy();
    return bytes;
  });
  return new Float32Array(answers, 0, count);
}

/** The commands' uniforms must not change until this resolves. */
export async function readCasters(
  device: GPUDevice,
  commands: GpuCommand[],
  needsShader: boolean[],
): Promise<CasterVertices> {
  let cells = 0;
  const strides = new Map<object, number>();
  const ranges = (await readDrawRanges(device, commands)).map((range, index) => {
    const command = commands[index];
    if (needsShader[index] && !strides.has(command.pipeline))
      strides.set(command.pipeline, cellsPerVertex(command.pipeline));
    const cellStride = needsShader[index] ? (strides.get(command.pipeline) ?? 0) : 0;
    const firstCell = cells;
    cells += pointsOf([range]) * cellStride;
    return { ...range, command, firstCell, cellStride };
  });
  const points = pointsOf(ranges);
  const placed = placeRanges(ranges, Math.max(points, cells) * CELL_BYTES <= device.limits.maxStorageBufferBindingSize);

  return probe(device, async () => {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC;
    const [clipBuffer, cellBuffer] = [points, cells].map((count) =>
      device.createBuffer({ size: Math.max(1, count) * CELL_BYTES, usage }),
    );
    const { texture, pass } = pointTarget(device, points, 'r8unorm');
    const replays = placed.map((draw): Replay => {
      const { command, firstPoint, firstVertex, vertexCount, firstInstance, firstCell, cellStride } = draw;
      return {
        command,
        words: [firstPoint, firstVertex, vertexCount, firstInstance, firstCell, Number(cellStride > 0), texture.height],
        issue: (encoder) => encoder.draw(vertexCount, draw.instanceCount, firstVertex, firstInstance),
      };
    });
    vertexReplayer(device).run(pass, replays, [clipBuffer, cellBuffer]);
    const bytes = readBuffer(device, clipBuffer);
    for (const resource of [clipBuffer, texture]) resource.destroy();
    return {
      placed,
      clips: new Float32Array(await bytes),
      opacities: (questions: Uint32Array) => readOpacities(device, placed, cellBuffer, questions),
      dispose: () => cellBuffer.destroy(),
    };
  });
}
