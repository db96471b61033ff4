import type { Renderer, Texture } from 'three/webgpu';
import type { Rect } from './rect.ts';

/** What three has no call for, on either of its back ends. The same on r185 to r188. */
interface Backend {
  /** Only the WebGL 2 fallback has these three. */
  gl?: WebGL2RenderingContext;
  state: {
    setScissorTest(on: boolean): void;
    bindTexture(type: number, texture: WebGLTexture): void;
    pixelStorei(name: number, value: boolean): void;
  };
  utils: { _clientWaitAsync(): Promise<void> };
  device: GPUDevice;
  compatibilityMode?: boolean;
  get(texture: Texture): { texture: GPUTexture; textureGPU: WebGLTexture };
  updateViewport(context: unknown): void;
  updateScissor(context: unknown): void;
}

export const backendOf = (renderer: Renderer): Backend => renderer.backend as unknown as Backend;

const textureLimits = new WeakMap<Renderer, number>();

/** The most texels along a texture's side. */
export function maxTextureSize(renderer: Renderer): number {
  const { gl, device } = backendOf(renderer);
  // A lost context answers null.
  const ask = (): number => (gl ? (gl.getParameter(gl.MAX_TEXTURE_SIZE) ?? 2048) : device.limits.maxTextureDimension2D);
  if (!textureLimits.has(renderer)) textureLimits.set(renderer, ask());
  return textureLimits.get(renderer) as number;
}

/** Settles when the device is lost. three's own `onDeviceLost` stays silent for `device.destroy()`. */
export function deviceLost(renderer: Renderer): Promise<unknown> {
  const { gl, device } = backendOf(renderer);
  if (!gl) return device.lost;
  return new Promise((lost) => (gl.isContextLost() ? lost(gl) : gl.canvas.addEventListener('webglcontextlost', lost)));
}

/** Settles when the GPU has run all that is submitted by now. It may be rejected if the device is lost. */
export function submittedWorkDone(renderer: Renderer): Promise<void> {
  const { gl, utils, device } = backendOf(renderer);
  return gl ? utils._clientWaitAsync() : device.queue.onSubmittedWorkDone();
}

/** Runs `work` with WebGL's scissor test on or off. WebGPU has no such switch. */
export function withScissorTest(renderer: Renderer, on: boolean, work: () => void): void {
  const { gl, state } = backendOf(renderer);
  const found = gl?.isEnabled(gl.SCISSOR_TEST) ?? false;
  if (gl) state.setScissorTest(on);
  work();
  if (gl) state.setScissorTest(found);
}

/** Sends a part of an RGBA float texture, where three would send all of it. */
export function uploadTexels(renderer: Renderer, texture: Texture, to: Rect, floats: Float32Array<ArrayBuffer>): void {
  renderer.initTexture(texture);
  const backend = backendOf(renderer);
  const { gl, state, device } = backend;
  const [width, rows] = [to.x1 - to.x0, to.y1 - to.y0];
  if (gl) {
    state.bindTexture(gl.TEXTURE_2D, backend.get(texture).textureGPU);
    state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    state.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, to.x0, to.y0, width, rows, gl.RGBA, gl.FLOAT, floats);
  } else {
    const destination = { texture: backend.get(texture).texture, origin: [to.x0, to.y0] };
    device.queue.writeTexture(destination, floats.subarray(0, 4 * width * rows), { bytesPerRow: 16 * width }, [
      width,
      rows,
    ]);
  }
}

/** Copies one layer between two like depth textures. three's own copy fails for a layer of depth on WebGL. */
export function copyDepthLayer(renderer: Renderer, source: Texture, destination: Texture, layer: number): void {
  renderer.initTexture(destination);
  const backend = backendOf(renderer);
  const { gl, device } = backend;
  const { width, height } = source;
  if (!gl) {
    const [from, to] = [source, destination].map((each) => ({
      texture: backend.get(each).texture,
      origin: [0, 0, layer],
    }));
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToTexture(from, to, [width, height]);
    device.queue.submit([encoder.finish()]);
    return;
  }
  const attach = (texture: Texture, target: number, binding: number): (() => void) => {
    const [found, framebuffer] = [gl.getParameter(binding), gl.createFramebuffer()];
    const { textureGPU } = backend.get(texture);
    gl.bindFramebuffer(target, framebuffer);
    if (texture.isArrayTexture) gl.framebufferTextureLayer(target, gl.DEPTH_ATTACHMENT, textureGPU, 0, layer);
    else gl.framebufferTexture2D(target, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, textureGPU, 0);
    return () => {
      gl.bindFramebuffer(target, found);
      gl.deleteFramebuffer(framebuffer);
    };
  };
  const detachers = [
    attach(source, gl.READ_FRAMEBUFFER, gl.READ_FRAMEBUFFER_BINDING),
    attach(destination, gl.DRAW_FRAMEBUFFER, gl.DRAW_FRAMEBUFFER_BINDING),
  ];
  withScissorTest(renderer, false, () =>
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.DEPTH_BUFFER_BIT, gl.NEAREST),
  );
  for (const detach of detachers) detach();
}
