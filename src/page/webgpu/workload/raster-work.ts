import type { RasterWork } from '../../../model/evidence/trace.ts';
import { perDevice, probe } from '../api/device.ts';
import type { GpuCommand } from '../api/draws.ts';
import type { GpuPass } from '../api/passes.ts';
import type { PipelineInfo } from '../api/pipelines.ts';
import { readBuffer } from '../api/readback.ts';
import { issueAsRecorded, Replayer, type Variant } from '../replay/replayer.ts';

const COUNTERS: (keyof RasterWork)[] = ['fragments', 'coveredSamples', 'alphaFragments', 'discardedFragments'];
/** Each counter is spread over this many words, so that fragments do not queue for one and it does not overflow. */
const LANES = 256;
const SCRATCH_FORMAT = 'depth16unorm';

const counterCode = (group: number): string => `
@group(${group}) @binding(0) var<uniform> sc_width: u32;
@group(${group}) @binding(1) var<storage, read_write> sc_counts: array<atomic<u32>>;
@group(${group}) @binding(2) var<storage, read_write> sc_covered: array<atomic<u32>>;
fn sc_count(counter: u32, lane: u32) { atomicAdd(&sc_counts[counter * ${LANES} + lane % ${LANES}], 1u); }
`;

const COUNT_COVERAGE = `
@fragment fn main(@builtin(position) position: vec4f) {
  let row = u32(position.y);
  let texel = row * sc_width + u32(position.x);
  let bit = 1u << (texel % 32u);
  sc_count(0u, row);
  if ((atomicOr(&sc_covered[texel / 32u], bit) & bit) == 0u) { sc_count(1u, row); }
}`;

/** A discarded fragment runs on but can no longer write, so it is counted once however many tests it fails. */
const countDiscards = (code: string): string =>
  code
    .replace(/@fragment\s+fn main[^{]*\{/, '$& sc_count(2u, 0u);')
    .replaceAll(/\bdiscard\s*;/g, '{ sc_count(3u, 0u); discard; }');

const variantWith =
  (fragmentOf: (pipeline: PipelineInfo) => string) =>
  (pipeline: PipelineInfo, group: number): Variant => ({
    vertexCode: pipeline.vertexCode,
    vertexBuffers: pipeline.vertexBuffers,
    primitive: pipeline.primitive,
    fragmentCode: fragmentOf(pipeline) + counterCode(group),
    targets: [],
    depthStencil: { format: SCRATCH_FORMAT, depthWriteEnabled: false, depthCompare: 'always' },
  });

const replayersFor = perDevice((device) => ({
  coverage: new Replayer(
    device,
    ['storage', 'storage'],
    variantWith(() => COUNT_COVERAGE),
  ),
  alpha: new Replayer(
    device,
    ['storage', 'storage'],
    variantWith(({ fragmentCode }) => countDiscards(fragmentCode)),
  ),
}));

/**
 * Runs a depth pass's draws again with no depth test, and counts their fragments. Call it as the pass's render call
 * ends, while its uniforms are on the GPU.
 */
export async function readRasterWork(device: GPUDevice, pass: GpuPass): Promise<RasterWork> {
  const { width, height } = pass.attachments[0].info;
  const bytes = await probe(device, () => {
    const { STORAGE, COPY_SRC } = GPUBufferUsage;
    const counts = device.createBuffer({ size: COUNTERS.length * LANES * 4, usage: STORAGE | COPY_SRC });
    const covered = device.createBuffer({ size: Math.ceil((width * height) / 32) * 4, usage: STORAGE });
    const scratch = device.createTexture({
      size: [width, height],
      format: SCRATCH_FORMAT,
      usage: GPUTextureUsage.RENDER_ATTACHMENT,
    });
    const run = (replayer: Replayer, commands: GpuCommand[]): void => {
      if (commands.length === 0) return;
      const replays = commands.map((command) => ({
        command,
        words: [width],
        issue(encoder: GPURenderPassEncoder): void {
          if (command === commands[0]) {
            encoder.setViewport(...pass.viewport, 0, 1);
            encoder.setScissorRect(...pass.scissor);
          }
          issueAsRecorded(command)(encoder);
        },
      }));
      const depthStencilAttachment = { view: scratch.createView(), depthReadOnly: true };
      replayer.run({ colorAttachments: [], depthStencilAttachment }, replays, [counts, covered]);
    };
    const { coverage, alpha } = replayersFor(device);
    run(coverage, pass.commands);
    run(
      alpha,
      pass.commands.filter(({ pipeline }) => pipeline.discards),
    );
    const read = readBuffer(device, counts);
    for (const resource of [counts, covered, scratch]) resource.destroy();
    return read;
  });
  const totalOf = (counter: number): number =>
    new Uint32Array(bytes, counter * LANES * 4, LANES).reduce((a, b) => a + b, 0);
  return Object.fromEntries(COUNTERS.map((name, counter) => [name, totalOf(counter)])) as RasterWork;
}
