import type { Image } from '../../../model/evidence/image.ts';
import type { MapPreview } from '../../../model/evidence/resources.ts';
import { probe } from '../api/device.ts';
import { readBuffer } from '../api/readback.ts';
import { isDepthFormat, liveTargets, type ShadowTarget } from './targets.ts';

const MAX_PREVIEWS = 24;
const MAX_SIDE = 256;
const GROUP_SIDE = 8;
const FARTHEST_GREY = 215;

const shader = (width: number, height: number): string => `
@group(0) @binding(0) var map: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> depths: array<f32>;
const size = vec2u(${width}, ${height});

@compute @workgroup_size(${GROUP_SIDE}, ${GROUP_SIDE})
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= size)) { return; }
  depths[id.y * size.x + id.x] = textureLoad(map, (2 * id.xy + 1) * textureDimensions(map) / (2 * size), 0).r;
}`;

/** Dark is near the light, over the range of depths that the map holds; white is where nothing was drawn. */
function shade(depths: Float32Array, width: number, height: number, isReversed: boolean): Image {
  const distances = isReversed ? depths.map((depth) => 1 - depth) : depths;
  const drawn = distances.filter((distance) => distance < 1);
  const nearest = drawn.reduce((a, b) => Math.min(a, b), 1);
  const range = drawn.reduce((a, b) => Math.max(a, b), 0) - nearest || 1;
  const data = new Uint8Array(width * height * 4).fill(255);
  for (const [texel, distance] of distances.entries()) {
    if (distance < 1) data.fill(((distance - nearest) / range) * FARTHEST_GREY, texel * 4, texel * 4 + 3);
  }
  return { width, height, data };
}

async function readLayer(
  device: GPUDevice,
  { texture }: ShadowTarget,
  layer: number,
  isReversed: boolean,
): Promise<Image> {
  const scale = Math.min(1, MAX_SIDE / Math.max(texture.width, texture.height));
  const [width, height] = [Math.ceil(texture.width * scale), Math.ceil(texture.height * scale)];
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
    const view = texture.createView({ dimension: '2d', aspect: 'depth-only', baseArrayLayer: layer });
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
  return shade(new Float32Array(bytes), width, height, isReversed);
}

const isReadable = ({ role, info, texture }: ShadowTarget): boolean =>
  role === 'shadow' &&
  isDepthFormat(info.format) &&
  info.samples === 1 &&
  (texture.usage & GPUTextureUsage.TEXTURE_BINDING) !== 0;

/** A small picture of each layer of each depth map, as it stands now. */
export async function previewMaps(device: GPUDevice, isReversed: boolean): Promise<MapPreview[]> {
  const layers = liveTargets()
    .filter(isReadable)
    .flatMap((target) => Array.from({ length: target.info.layers }, (_, layer) => ({ target, layer })));
  const results = await Promise.allSettled(
    layers.slice(0, MAX_PREVIEWS).map(async ({ target, layer }) => ({
      name: target.info.layers > 1 ? `${target.name}, layer ${layer + 1}` : target.name,
      light: target.light,
      image: await readLayer(device, target, layer, isReversed),
    })),
  );
  // A compatibility-mode device cannot view one layer of an array. No verdict rests on a preview, so it is left out.
  return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
}
