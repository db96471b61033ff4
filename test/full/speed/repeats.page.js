// Draws one pixel from a uniform, a vertex buffer, a storage buffer and a texture, and changes each in every way.
import { dropRepeats } from '../../../src/page/shortcuts/repeated-passes/drop-repeats.ts';

globalThis.shortcutsTaken = ['repeated-passes'];

const CODE = `
@group(0) @binding(0) var<uniform> red: f32;
@group(0) @binding(1) var<storage> green: f32;
@group(0) @binding(2) var blue: texture_2d<f32>;
struct Corner { @builtin(position) at: vec4f, @location(0) alpha: f32 }
@vertex fn place(@builtin(vertex_index) i: u32, @location(0) alpha: f32) -> Corner {
  return Corner(vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1), alpha);
}
@fragment fn shade(corner: Corner) -> @location(0) vec4f {
  return vec4f(red, green, textureLoad(blue, vec2u(0), 0).r, corner.alpha);
}`;
const COMPUTE =
  '@group(0) @binding(0) var<storage, read_write> green: f32; @compute @workgroup_size(1) fn main() { green = 1; }';

export async function changes() {
  let submitted = 0;
  const { submit } = GPUQueue.prototype;
  GPUQueue.prototype.submit = function (buffers) {
    submitted += buffers.length;
    return submit.call(this, buffers);
  };
  dropRepeats();
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const { queue } = device;
  const { UNIFORM, STORAGE, VERTEX, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const [red, green, alpha, spare, staging] = [UNIFORM, STORAGE, VERTEX, COPY_SRC, MAP_READ].map((usage) =>
    device.createBuffer({ size: 4, usage: usage | COPY_DST }),
  );
  const [blue, target] = [0, 1].map(() => device.createTexture({ size: [1, 1], format: 'rgba8unorm', usage: 0x17 }));
  const kinds = [{ buffer: {} }, { buffer: { type: 'read-only-storage' } }, { texture: {} }];
  const layout = device.createBindGroupLayout({
    entries: kinds.map((kind, binding) => ({ binding, visibility: GPUShaderStage.FRAGMENT, ...kind })),
  });
  const groupOf = (layout, ...resources) =>
    device.createBindGroup({ layout, entries: resources.map((resource, binding) => ({ binding, resource })) });
  const group = groupOf(layout, { buffer: red }, { buffer: green }, blue.createView());
  const module = device.createShaderModule({ code: CODE });
  const pipeline = device.createRenderPipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    vertex: {
      module,
      buffers: [{ arrayStride: 0, attributes: [{ format: 'float32', offset: 0, shaderLocation: 0 }] }],
    },
    fragment: { module, targets: [{ format: 'rgba8unorm' }] },
  });

  const write = (buffer, value) => queue.writeBuffer(buffer, 0, new Float32Array([9, value, 9]), 1, 1);
  const run = (work) => {
    const encoder = device.createCommandEncoder();
    work(encoder);
    queue.submit([encoder.finish()]);
  };
  const paint = (texture, clearValue, draw) =>
    run((encoder) => {
      const colorAttachments = [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store', clearValue }];
      const pass = encoder.beginRenderPass({ colorAttachments });
      draw?.(pass);
      pass.end();
    });
  let vertices = 3;
  const steps = {
    first() {},
    nothing() {},
    uniform: () => write(red, 1),
    'uniform, there and back': () => [write(red, 0), write(red, 1)],
    vertices: () => write(alpha, 1),
    compute: () =>
      run((encoder) => {
        const compute = { module: device.createShaderModule({ code: COMPUTE }) };
        const filler = device.createComputePipeline({ layout: 'auto', compute });
        const pass = encoder.beginComputePass();
        pass.setPipeline(filler);
        pass.setBindGroup(0, groupOf(filler.getBindGroupLayout(0), { buffer: green }));
        pass.dispatchWorkgroups(1);
        pass.end();
      }),
    upload: () => queue.writeTexture({ texture: blue }, new Uint8Array([255, 0, 0, 0]), {}, [1, 1]),
    'drawn texture': () => paint(blue, [0, 0, 0, 0]),
    'drawn texture, the same': () => paint(blue, [0, 0, 0, 0]),
    copy: () => run((encoder) => encoder.copyBufferToBuffer(spare, 0, red, 0, 4)),
    'target overwritten': () => paint(target, [1, 1, 1, 1]),
    'target copied over': () =>
      run((encoder) => encoder.copyTextureToTexture({ texture: blue }, { texture: target }, [1, 1])),
    'other draw': () => vertices--,
  };
  const seen = {};
  for (const [name, change] of Object.entries(steps)) {
    change();
    submitted = 0;
    paint(target, [0, 0, 0, 0], (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.setVertexBuffer(0, alpha);
      pass.draw(vertices);
    });
    const fate = submitted ? 'drawn' : 'dropped';
    run((encoder) => encoder.copyTextureToBuffer({ texture: target }, { buffer: staging }, [1, 1]));
    await staging.mapAsync(GPUMapMode.READ);
    seen[name] = `${new Uint8Array(staging.getMappedRange()).map((byte) => byte / 255).join('')} ${fate}`;
    staging.unmap();
  }
  return seen;
}
