import type { GpuCommand } from '../api/draws.ts';
import type { PipelineInfo } from '../api/pipelines.ts';

/** The uniform offset alignment that every device accepts. */
const DRAW_STRIDE_WORDS = 64;

export type Variant = Omit<GPURenderPipelineDescriptor, 'layout' | 'vertex' | 'fragment'> & {
  vertexCode: string;
  fragmentCode: string;
  vertexBuffers: PipelineInfo['vertexBuffers'];
  targets: GPUColorTargetState[];
};

/** One draw to run again: its uniform words, and how to issue it once its state is set. */
export interface Replay {
  command: GpuCommand;
  words: ArrayLike<number>;
  issue(pass: GPURenderPassEncoder): void;
}

const invoke = (pass: GPURenderPassEncoder, method: keyof GPURenderPassEncoder, args: unknown[]): void =>
  Reflect.apply(pass[method] as () => void, pass, args);

/** In the stage that binds more of them. */
function uniformBuffersOf({ groups }: PipelineInfo): number {
  const uniforms = groups
    .flatMap(({ entries }) => entries)
    .filter(({ buffer }) => buffer && (buffer.type ?? 'uniform') === 'uniform');
  const countIn = (stage: number): number => uniforms.filter(({ visibility }) => visibility & stage).length;
  return Math.max(countIn(GPUShaderStage.VERTEX), countIn(GPUShaderStage.FRAGMENT));
}

export const issueAsRecorded =
  (command: GpuCommand): Replay['issue'] =>
  (pass) =>
    invoke(pass, command.method, command.args);

/**
 * Runs recorded draws again, with the scene's own buffers and textures, under rewritten shaders. These get one more
 * bind group: a uniform for each draw at binding 0, then `storage` buffers for the fragment stage. Where a material has
 * taken every uniform buffer, ours is bound as storage.
 */
export class Replayer {
  private readonly device: GPUDevice;
  private readonly layouts: GPUBindGroupLayout[];
  private readonly vary: (pipeline: PipelineInfo, group: number) => Variant;
  private readonly pipelines = new WeakMap<PipelineInfo, { pipeline: GPURenderPipeline; layoutIndex: number }>();

  constructor(device: GPUDevice, storage: GPUBufferBindingType[], vary: Replayer['vary']) {
    this.device = device;
    this.vary = vary;
    const { VERTEX, FRAGMENT } = GPUShaderStage;
    this.layouts = (['uniform', 'read-only-storage'] as const).map((type) =>
      device.createBindGroupLayout({
        entries: [
          { binding: 0, visibility: VERTEX | FRAGMENT, buffer: { type, hasDynamicOffset: true } },
          ...storage.map((type, index) => ({ binding: index + 1, visibility: FRAGMENT, buffer: { type } })),
        ],
      }),
    );
  }

  run(descriptor: GPURenderPassDescriptor, replays: Replay[], storage: GPUBuffer[] = []): void {
    const { device } = this;
    const words = new Uint32Array(Math.max(1, replays.length) * DRAW_STRIDE_WORDS);
    for (const [index, replay] of replays.entries()) words.set(replay.words, index * DRAW_STRIDE_WORDS);
    const uniforms = upload(device, words, GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE);
    const resources = [{ buffer: uniforms, size: DRAW_STRIDE_WORDS * 4 }, ...storage.map((buffer) => ({ buffer }))];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const ours = this.layouts.map((layout) => device.createBindGroup({ layout, entries }));

    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass(descriptor);
    for (const [index, { command, issue }] of replays.entries()) {
      const { groups, vertexBuffers } = command.pipeline;
      const { pipeline, layoutIndex } = this.pipelineFor(command.pipeline);
      pass.setPipeline(pipeline);
      for (const args of command.bindGroups.slice(0, groups.length)) invoke(pass, 'setBindGroup', args);
      for (const args of command.vertexBuffers.slice(0, vertexBuffers.length)) invoke(pass, 'setVertexBuffer', args);
      if (command.indexBuffer) pass.setIndexBuffer(...command.indexBuffer);
      pass.setBindGroup(groups.length, ours[layoutIndex], [index * DRAW_STRIDE_WORDS * 4]);
      issue(pass);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
    uniforms.destroy();
  }

  private pipelineFor(original: PipelineInfo): { pipeline: GPURenderPipeline; layoutIndex: number } {
    const known = this.pipelines.get(original);
    if (known) return known;
    const { device } = this;
    const { vertexCode, fragmentCode, vertexBuffers, targets, ...rest } = this.vary(original, original.groups.length);
    const isFull = uniformBuffersOf(original) >= device.limits.maxUniformBuffersPerShaderStage;
    const layoutIndex = Number(isFull);
    const moduleOf = (code: string): GPUShaderModule =>
      device.createShaderModule({ code: isFull ? code.replace('var<uniform> sc_', 'var<storage> sc_') : code });
    const bindGroupLayouts = [...original.groups.map(({ layout }) => layout), this.layouts[layoutIndex]];
    const pipeline = device.createRenderPipeline({
      ...rest,
      layout: device.createPipelineLayout({ bindGroupLayouts }),
      vertex: { module: moduleOf(vertexCode), buffers: vertexBuffers },
      fragment: { module: moduleOf(fragmentCode), targets },
    });
    this.pipelines.set(original, { pipeline, layoutIndex });
    return { pipeline, layoutIndex };
  }
}

export function upload(device: GPUDevice, data: Uint32Array<ArrayBuffer>, usage: number): GPUBuffer {
  const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}
