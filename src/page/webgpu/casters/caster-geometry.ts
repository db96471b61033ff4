import { DISCARDED, OPACITY_QUERY_WORDS } from '../../../model/evidence/truth-sample.ts';
import { type Matrix, rotated } from '../../../model/geometry/vector.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import { probe } from '../api/device.ts';
import { readBuffer, readTexture } from '../api/readback.ts';
import type { OwnedCommand } from '../replay/read-surface.ts';
import { perDevice, type Replay, Replayer, upload } from '../replay/replayer.ts';
import { cellsPerVertex, opacityVariant, ROW_POINTS, vertexVariant } from './caster-shaders.ts';
import { type DrawRange, readDrawRanges } from './draw-ranges.ts';

const CELL_BYTES = 16;
const MAX_TRIANGLES = 8_000_000;

const vertexReplayer = perDevice((device) => new Replayer(device, ['storage', 'storage'], vertexVariant));
const opacityReplayer = perDevice(
  (device) => new Replayer(device, ['read-only-storage', 'read-only-storage'], opacityVariant),
);

interface Placed extends DrawRange {
  command: OwnedCommand;
  firstPoint: number;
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

function worldOffsets(clips: Float32Array, count: number, projection: Matrix, viewToWorld: Matrix): Float32Array {
  const positions = new Float32Array(count * 3);
  const p = projection;
  for (let vertex = 0; vertex < count; vertex++) {
    const [x, y, z, w] = [clips[vertex * 4], clips[vertex * 4 + 1], clips[vertex * 4 + 2], clips[vertex * 4 + 3]];
    // In perspective, w holds the depth far more precisely than z does.
    const offset =
      p[15] === 0
        ? rotated(viewToWorld, [(x + p[8] * w) / p[0], (y + p[9] * w) / p[5], -w])
        : rotated(viewToWorld, [(x - p[12]) / p[0], (y - p[13]) / p[5], (z - p[14]) / p[10]]);
    positions.set(offset, vertex * 3);
  }
  return positions;
}

/** The casters exactly as the visible pass's shaders shape them: skinned, morphed, instanced, displaced and cut out. */
export class CasterGeometry {
  positions: Float32Array = new Float32Array();
  indices = new Uint32Array();
  readonly placed: Placed[] = [];
  private readonly device: GPUDevice;
  private cells?: GPUBuffer;

  constructor(device: GPUDevice) {
    this.device = device;
  }

  /** The commands' uniforms must not change until this resolves. */
  async read(commands: OwnedCommand[], needsShader: boolean[], projection: Matrix, viewToWorld: Matrix): Promise<void> {
    const { device, placed } = this;
    let [points, cells, corners] = [0, 0, 0];
    const strides = new Map<object, number>();
    for (const [index, range] of (await readDrawRanges(device, commands)).entries()) {
      const command = commands[index];
      if (needsShader[index] && !strides.has(command.pipeline))
        strides.set(command.pipeline, cellsPerVertex(command.pipeline));
      const cellStride = needsShader[index] ? (strides.get(command.pipeline) ?? 0) : 0;
      placed.push({ ...range, command, firstPoint: points, firstCell: cells, cellStride });
      points += range.vertexCount * range.instanceCount;
      cells += range.vertexCount * range.instanceCount * cellStride;
      corners += range.corners.length * range.instanceCount;
    }
    if (
      corners / 3 > MAX_TRIANGLES ||
      Math.max(points, cells) * CELL_BYTES > device.limits.maxStorageBufferBindingSize
    ) {
      const message = `The casters have ${corners / 3} triangles and ${points} vertices, more than can be traced at once.`;
      throw new PageProblem(
        'unobservable',
        message,
        'Check a smaller part of the scene, or leave out `truth` with --check.',
      );
    }

    const clips = await probe(device, () => {
      const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC;
      const clipBuffer = device.createBuffer({ size: Math.max(1, points) * CELL_BYTES, usage });
      this.cells = device.createBuffer({ size: Math.max(1, cells) * CELL_BYTES, usage });
      const { texture, pass } = pointTarget(device, points, 'r8unorm');
      const replays = placed.map(
        ({
          command,
          firstPoint,
          firstVertex,
          vertexCount,
          firstInstance,
          instanceCount,
          firstCell,
          cellStride,
        }): Replay => ({
          command,
          words: [
            firstPoint,
            firstVertex,
            vertexCount,
            firstInstance,
            firstCell,
            Number(cellStride > 0),
            texture.height,
          ],
          issue: (encoder) => encoder.draw(vertexCount, instanceCount, firstVertex, firstInstance),
        }),
      );
      vertexReplayer(device).run(pass, replays, [clipBuffer, this.cells]);
      const bytes = readBuffer(device, clipBuffer);
      for (const resource of [clipBuffer, texture]) resource.destroy();
      return bytes;
    });
    this.positions = worldOffsets(new Float32Array(clips), points, projection, viewToWorld);
    this.indices = this.triangles(corners);
  }

  /** Asks the fragment shaders about points on their triangles. Questions about one draw should lie together. */
  async opacities(questions: Uint32Array): Promise<Float32Array> {
    const { device, placed, cells } = this;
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
      opacityReplayer(device).run(pass, replays, [queryBuffer, cells as GPUBuffer]);
      const bytes = readTexture(device, texture, 4);
      for (const resource of [queryBuffer, texture]) resource.destroy();
      return bytes;
    });
    return new Float32Array(answers, 0, count);
  }

  dispose(): void {
    this.cells?.destroy();
  }

  /** Shaders hide a vertex by making it not a number; such triangles draw nothing, and would poison the BVH. */
  private triangles(cornerCount: number): Uint32Array<ArrayBuffer> {
    const { positions } = this;
    const indices = new Uint32Array(cornerCount);
    const sumAt = (vertex: number): number =>
      positions[vertex * 3] + positions[vertex * 3 + 1] + positions[vertex * 3 + 2];
    let length = 0;
    for (const { corners, firstPoint, vertexCount, instanceCount } of this.placed) {
      for (let first = firstPoint; first < firstPoint + vertexCount * instanceCount; first += vertexCount) {
        for (let corner = 0; corner < corners.length; corner += 3) {
          const [a, b, c] = [first + corners[corner], first + corners[corner + 1], first + corners[corner + 2]];
          if (!Number.isFinite(sumAt(a) + sumAt(b) + sumAt(c))) continue;
          indices[length++] = a;
          indices[length++] = b;
          indices[length++] = c;
        }
      }
    }
    return indices.subarray(0, length);
  }
}
