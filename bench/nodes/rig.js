// Runs in the page: a renderer whose draws into shadow maps are counted at the WebGPU API.
import * as THREE from 'three/webgpu';

let shadowDraws = 0;
const ofShadows = new WeakSet();

function after(prototype, name, hook) {
  const original = prototype[name];
  prototype[name] = function (...args) {
    const result = original.apply(this, args);
    hook(this, result, args[0]);
    return result;
  };
}
after(GPUTexture.prototype, 'createView', ({ label }, view) => /shadow|contact/i.test(label) && ofShadows.add(view));
after(GPUCommandEncoder.prototype, 'beginRenderPass', (_, pass, { depthStencilAttachment }) => {
  if (ofShadows.has(depthStencilAttachment?.view)) ofShadows.add(pass);
});
for (const draw of ['draw', 'drawIndexed']) {
  after(GPURenderPassEncoder.prototype, draw, (pass) => ofShadows.has(pass) && shadowDraws++);
}

export function seededRandom() {
  let seed = 1;
  return () => {
    seed = (seed * 16807) % 2147483647;
    return seed / 2147483647;
  };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function createRig({ width, height, forceWebGL = false }) {
  const renderer = await new THREE.WebGPURenderer({ forceWebGL }).init();
  renderer.shadowMap.enabled = true;
  const target = new THREE.RenderTarget(width, height);
  renderer.setRenderTarget(target);

  /** Renders `times` within one animation frame, in which three updates its own maps once, and waits for the GPU. */
  async function frame({ scene, camera }, times = 1) {
    await new Promise(requestAnimationFrame);
    const [drawsBefore, startMs] = [shadowDraws, performance.now()];
    for (let count = 0; count < times; count++) renderer.render(scene, camera);
    const cpuMs = performance.now() - startMs;
    const { gl, device } = renderer.backend;
    // WebGL tells of a fence only in a later task, but a read waits for the GPU at once.
    if (gl) gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    else await device.queue.onSubmittedWorkDone();
    return { draws: shadowDraws - drawsBefore, cpuMs, wallMs: performance.now() - startMs };
  }
  return { frame, read: () => renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height) };
}
