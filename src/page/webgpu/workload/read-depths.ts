import type { ViewInfo } from '../../renderer/resources.ts';
import { probe } from '../api/device.ts';
import { readBuffer } from '../api/readback.ts';

const GROUP_SIDE = 8;

const shader = (width: number, height: number): string => `
@group(0) @binding(0) var map: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> depths: array<f32>;
const size = vec2u(${width}, ${height});

@compute @workgroup_size(${GROUP_SIDE}, ${GROUP_SIDE})
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= size)) { return; }
  depths[id.y * size.x + id.x] = textureLoad(map, (2 * id.xy + 1) * textureDimensions(map) / (2 * size), 0).r;
}`;

export async function readDepths(
  device: GPUDevice,
  { texture, layer }: ViewInfo,
  width: number,
  height: number,
): Promise<Float32Array> {
  const bytes = await probe(device, () => {
    const visibility = GPUShaderStage.COMPUTE;
    const layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility, texture: { sampleType: 'unfilterable-float' } },
        { binding: 1, visibility, buffer: { type: 'storage' } },
      ],
    });
    const pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: device.createShaderModule({ code: shader(width, height) }) },
    });
    const buffer = device.createBuffer({
      size: width * height * 4,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
    });
    const view = (texture as GPUTexture).createView({ dimension: '2d', aspect: 'depth-only', baseArrayLayer: layer });
    const entries = [view, { buffer }].map((resource, binding) => ({ binding, resource }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
    pass.dispatchWorkgroups(Math.ceil(width / GROUP_SIDE), Math.ceil(height / GROUP_SIDE));
    pass.end();
    device.queue.submit([encoder.finish()]);
    return readBuffer(device, buffer).finally(() => buffer.destroy());
  });
  return new Float32Array(bytes);
}
