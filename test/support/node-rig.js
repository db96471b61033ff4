// Runs in the page: a renderer whose shadow passes are counted at the WebGPU API, or at three's WebGL back end.
import * as THREE from 'three/webgpu';

export const gpu = { passes: 0, draws: 0, live: new Set(), stores: new Set() };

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
after(GPUDevice.prototype, 'createTexture', (_, made, { label }) => label === 'Merged casters' && gpu.stores.add(made));
after(GPUTexture.prototype, 'destroy', (texture) => gpu.live.delete(texture) || gpu.stores.delete(texture));
after(GPUTexture.prototype, 'createView', (texture, view) => gpu.live.has(texture) && ofShadows.add(view));
after(GPUCommandEncoder.prototype, 'beginRenderPass', (_, pass, { depthStencilAttachment }) => {
  if (!ofShadows.has(depthStencilAttachment?.view)) return;
  ofShadows.add(pass);
  gpu.passes++;
});
for (const draw of ['draw', 'drawIndexed']) {
  after(GPURenderPassEncoder.prototype, draw, (pass) => ofShadows.has(pass) && gpu.draws++);
}

function countWebGL({ backend }) {
  const isMap = (texture) => texture?.isDepthTexture && /shadow/i.test(texture.name);
  after(backend, 'createTexture', (_, __, texture) => isMap(texture) && gpu.live.add(texture));
  after(backend, 'destroyTexture', (_, __, texture) => gpu.live.delete(texture));
  after(backend, 'beginRender', (_, __, { depthTexture }) => isMap(depthTexture) && gpu.passes++);
  after(
    backend,
    'draw',
    (_, __, { context, object }) => isMap(context.depthTexture) && object.count !== 0 && gpu.draws++,
  );
}

/** `device` is `webgpu`, `webgl` or `compatibility`. With `android` in it, three makes no comparison samplers. */
async function createRenderer(device, reversedDepthBuffer) {
  Object.defineProperty(navigator, 'userAgent', { value: device.replace('android', 'Android'), configurable: true });
  const parameters = { reversedDepthBuffer, forceWebGL: device === 'webgl' };
  if (device.includes('compatibility')) {
    parameters.device = await (await navigator.gpu.requestAdapter({ featureLevel: 'compatibility' })).requestDevice();
  }
  const renderer = await new THREE.WebGPURenderer(parameters).init();
  if (device.includes('compatibility') && !renderer.backend.compatibilityMode)
    throw new Error('This is a core device.');
  if (device === 'webgl') countWebGL(renderer);
  return renderer;
}

export async function createRig({ reversed = false, width = 128, height = 72, device = location.hash.slice(1) } = {}) {
  const renderer = await createRenderer(device, reversed);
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
  /** The last frame, from the top row down. */
  async function readRgba() {
    const rgba = await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
    const row = 4 * width;
    return device === 'webgl'
      ? rgba.map((_, at) => rgba[(height - 1 - Math.floor(at / row)) * row + (at % row)])
      : rgba;
  }
  /** Its red channel. */
  const read = async () => (await readRgba()).filter((_, index) => index % 4 === 0);
  function picture(world) {
    draw(world);
    return read();
  }
  return { renderer, draw, read, readRgba, picture, width, height };
}

export const differing = (a, b, by = 24) => a.filter((value, index) => Math.abs(value - b[index]) > by).length;

export function seeded(seed) {
  let state = seed * 7919 + 13;
  return () => {
    state = (state * 16807) % 2147483647;
    return state / 2147483647;
  };
}
