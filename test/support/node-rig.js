// Runs in the page: a renderer whose shadow passes are counted at the WebGPU API.
import * as THREE from 'three/webgpu';

export const gpu = { passes: 0, draws: 0, live: new Set() };

function after(prototype, name, hook) {
  const original = prototype[name];
  prototype[name] = function (...args) {
    const result = original.apply(this, args);
    hook(this, result, ...args);
    return result;
  };
}
const ofShadows = new WeakSet();
after(GPUDevice.prototype, 'createTexture', (_, made, { label }) => /shadow/i.test(label) && gpu.live.add(made));
after(GPUTexture.prototype, 'destroy', (texture) => gpu.live.delete(texture));
after(GPUTexture.prototype, 'createView', (texture, view) => gpu.live.has(texture) && ofShadows.add(view));
after(GPUCommandEncoder.prototype, 'beginRenderPass', (_, pass, { depthStencilAttachment }) => {
  if (!ofShadows.has(depthStencilAttachment?.view)) return;
  ofShadows.add(pass);
  gpu.passes++;
});
for (const draw of ['draw', 'drawIndexed']) {
  after(GPURenderPassEncoder.prototype, draw, (pass) => ofShadows.has(pass) && gpu.draws++);
}

export async function createRig({ reversed = false, width = 128, height = 72 } = {}) {
  const renderer = new THREE.WebGPURenderer({ reversedDepthBuffer: reversed });
  await renderer.init();
  renderer.shadowMap.enabled = true;
  const target = new THREE.RenderTarget(width, height);
  renderer.setRenderTarget(target);

  /** Draws one frame, and returns its shadow draws. */
  function draw({ scene, camera }) {
    const before = gpu.draws;
    renderer._nodes.nodeFrame.update();
    renderer.info.frame++;
    renderer.render(scene, camera);
    return gpu.draws - before;
  }
  /** The red channel of the last frame. */
  async function read() {
    const rgba = await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
    return rgba.filter((_, index) => index % 4 === 0);
  }
  function picture(world) {
    draw(world);
    return read();
  }
  return { renderer, draw, read, picture, width, height };
}

export const differing = (a, b, by = 24) => a.filter((value, index) => Math.abs(value - b[index]) > by).length;

export function seeded(seed) {
  let state = seed * 7919 + 13;
  return () => {
    state = (state * 16807) % 2147483647;
    return state / 2147483647;
  };
}
