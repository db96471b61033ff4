import { adapterTypeOf } from '../../../model/evidence/adapter-type.ts';
import type { Environment } from '../../../model/evidence/case.ts';
import { nextTask, realPause } from '../../runtime/clock.ts';
import { intercept } from '../../runtime/intercept.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import { withPreciseSamplers } from '../glsl-version.ts';

export type Gl = WebGL2RenderingContext;
export const GL = globalThis.WebGL2RenderingContext;

type Methods = Record<string, (...args: unknown[]) => unknown>;

let probing = false;

/** Whether the WebGL call in progress is a probe's own, and so no part of the scene's workload. */
export const isProbing = (): boolean => probing;

export function unobserved<Result>(work: () => Result): Result {
  const wasProbing = probing;
  probing = true;
  try {
    return work();
  } finally {
    probing = wasProbing;
  }
}

export const invoke = (owner: object, method: string, args: unknown[]): unknown => (owner as Methods)[method](...args);

/** Has `note` follow each of the page's own calls of a method. It runs many times for each draw of a timed frame. */
export function after<Args extends unknown[]>(
  gl: Gl,
  method: keyof Gl,
  note: (args: Args, result: unknown) => void,
): void {
  const methods = gl as unknown as Methods;
  const original = methods[method];
  methods[method] = (...args) => {
    const result = original.apply(gl, args);
    if (!probing) note(args as Args, result);
    return result;
  };
}

export const TIMER_EXTENSION = 'EXT_disjoint_timer_query_webgl2';

/** The limits go by their WebGPU names, as profiles do. */
export function describeAdapter(gl: Gl): Environment['adapter'] {
  const names = gl.getExtension('WEBGL_debug_renderer_info');
  const description = gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? GL.RENDERER);
  const units = gl.getParameter(GL.MAX_TEXTURE_IMAGE_UNITS);
  return {
    type: adapterTypeOf({ architecture: '', description }),
    vendor: gl.getParameter(names?.UNMASKED_VENDOR_WEBGL ?? GL.VENDOR),
    architecture: '',
    description,
    features: (gl.getSupportedExtensions() ?? []).toSorted(),
    limits: {
      maxSampledTexturesPerShaderStage: units,
      maxSamplersPerShaderStage: units,
      maxTextureArrayLayers: gl.getParameter(GL.MAX_ARRAY_TEXTURE_LAYERS),
      maxTextureDimension2D: gl.getParameter(GL.MAX_TEXTURE_SIZE),
    },
  };
}

/** Returns what throws once the context has been lost. One that was restored has lost its maps, so it counts too. */
export function watchLoss(gl: Gl): () => void {
  let wasLost = false;
  gl.canvas.addEventListener('webglcontextlost', () => {
    wasLost = true;
  });
  return () => {
    if (wasLost || gl.isContextLost()) throw new PageProblem('device-lost', 'The WebGL context was lost.');
  };
}

/** A fence or a query changes its state only between tasks. A browser makes timers that follow timers wait for 4 ms. */
export async function pollUntil(gl: Gl, isDone: () => boolean): Promise<void> {
  gl.flush();
  await nextTask();
  while (!gl.isContextLost() && !unobserved(isDone)) await realPause(1);
}

export async function finish(gl: Gl): Promise<void> {
  const fence = unobserved(() => gl.fenceSync(GL.SYNC_GPU_COMMANDS_COMPLETE, 0));
  if (!fence) return;
  await pollUntil(gl, () => gl.getSyncParameter(fence, GL.SYNC_STATUS) === GL.SIGNALED);
  gl.deleteSync(fence);
}

/** With this extension three draws an object only once its shader happens to be ready, which no two runs agree on. */
export function compileInTurn(): void {
  const contexts = GL.prototype as { getExtension(name: string): unknown };
  intercept(contexts, 'getExtension', (original, [name]) =>
    name === 'KHR_parallel_shader_compile' ? null : original(name),
  );
}

export function keepSamplersPrecise(): void {
  intercept(GL.prototype, 'shaderSource', (original, [shader, source]) =>
    original(shader, withPreciseSamplers(source)),
  );
}
