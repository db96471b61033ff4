import type { Texture, WebGPURenderer } from 'three/webgpu';
import type { ProbeNeeds } from '../../model/protocol/probe.ts';
import { nodeRendererParts, watchNodeRenderer } from '../renderer/node-renderer.ts';
import { drawing, type OwnedCommand } from '../renderer/passes.ts';
import type { RendererProbe, ShadingRequest, SurfaceRequest } from '../renderer/probe.ts';
import { currentPurpose } from '../renderer/render-calls.ts';
import { lightsMarkedIn } from '../renderer/shadow-terms.ts';
import { PageProblem } from '../runtime/page-problem.ts';
import { backendOf } from '../three/internals.ts';
import { glTextureOf } from '../three/private-names.ts';
import { describeLayout, texturesBoundBy } from './api/bindings.ts';
import { preserveCanvases, readCanvas, wipeEachFrame } from './api/canvas.ts';
import {
  compileInTurn,
  describeAdapter,
  finish,
  GL,
  type Gl,
  keepSamplersPrecise,
  TIMER_EXTENSION,
  watchLoss,
} from './api/context.ts';
import { collectErrors } from './api/errors.ts';
import { type GlCommand, type GlPass, type GlPipeline, PassRecorder } from './api/passes.ts';
import { watchPrograms } from './api/programs.ts';
import { watchCompletions, watchReadback } from './api/readback.ts';
import { textureInfo, watchResources } from './api/resources.ts';
import { GlState } from './api/state.ts';
import { contextBehind } from './api/webgl1.ts';
import {
  type ClassicRenderer,
  classicMarksOf,
  classicRendererParts,
  watchClassicRenderer,
} from './classic/renderer.ts';
import { watchWebGl1Renderers } from './classic/webgl1-renderers.ts';
import { readCasters } from './replay/casters.ts';
import { Replayer } from './replay/replayer.ts';
import { type MarksOf, readShading, readSurfaceLayers } from './replay/surface-layers.ts';
import { passMeter, type TimerExtension } from './workload/meter-passes.ts';
import { readRasterWork } from './workload/raster-work.ts';
import { readDepths } from './workload/read-depths.ts';
import { readReceiverWork } from './workload/receiver-work.ts';

/** Call it before the page's scripts run. A live page is both shown and read. */
export function watchWebGl(needs: ProbeNeeds, isLive: boolean): void {
  compileInTurn();
  keepSamplersPrecise();
  watchWebGl1Renderers();
  if (!needs.present || isLive) preserveCanvases();
  drawing.keepsCommands = needs.replay === true;
}

/** Starts to follow a context. `parts` are those of a probe that do not depend on which renderer draws with it. */
function watchContext(
  gl: Gl,
  renderer: WebGPURenderer,
  needs: ProbeNeeds,
  marksOf: MarksOf,
  findTexture: (source: Texture) => object | undefined,
) {
  watchResources(gl, needs.stacks === true);
  watchPrograms(gl, needs.replay === true);
  const state = new GlState(gl, needs.replay === true);
  const nameTarget = (): string =>
    String((currentPurpose().role === 'picture' && renderer.getRenderTarget()?.texture?.name) || '');
  const recorder = new PassRecorder(gl, state, nameTarget);
  const replayer = new Replayer(gl, state);
  wipeEachFrame(replayer, recorder);
  const timer: TimerExtension | null = gl.getExtension(TIMER_EXTENSION);
  const adapter = describeAdapter(gl);
  const parts = {
    capabilities: { timesPasses: timer !== null },
    describeAdapter: () => adapter,
    assertAlive: watchLoss(gl),
    finish: () => finish(gl).then(() => collectErrors(gl)),
    isOnScreen: ({ attachments }) => attachments[0]?.texture === gl.canvas,
    readCanvas: async () => readCanvas(replayer),
    readSurfaceLayers: async (request: SurfaceRequest<GlCommand>) => readSurfaceLayers(replayer, marksOf, request),
    readShading: async (request: ShadingRequest<GlCommand>) => readShading(replayer, marksOf, request),
    readCasters: async (commands: OwnedCommand<GlCommand>[]) => readCasters(replayer, commands),
    texturesBoundBy: (command: OwnedCommand<GlCommand>) => texturesBoundBy(command),
    keepCommands(keep) {
      drawing.keepsCommands = keep;
    },
    meterPasses: passMeter(gl, recorder, timer),
    readRasterWork: async (pass: GlPass) => readRasterWork(replayer, pass),
    readReceiverWork: async (call) => readReceiverWork(replayer, call),
    viewOfTexture(source) {
      const texture = findTexture(source);
      const info = textureInfo(texture);
      return texture && info && { texture, info, layer: 0 };
    },
    readDepths: async (view, width, height) => readDepths(replayer, view, width, height),
    layoutsOf: (pipelines: GlPipeline[]) => pipelines.filter(({ program }) => program).map(describeLayout),
    watchReadback: (listener) => watchReadback(gl, listener),
    watchCompletions: (onWait) => watchCompletions(gl, onWait),
  } satisfies Partial<RendererProbe>;
  return { parts, state, recorder };
}

/** Starts to follow a `WebGLRenderer` that has drawn nothing yet. */
export function webGlProbe(renderer: WebGPURenderer, needs: ProbeNeeds): RendererProbe {
  const classic = renderer as unknown as ClassicRenderer;
  const gl = contextBehind(classic.getContext());
  if (!(gl instanceof GL))
    throw new PageProblem(
      'scene',
      'The app gives its renderer a WebGL 1 context of its own; shadowcheck needs WebGL 2.',
      "Ask for a 'webgl2' context, or let the renderer make one.",
    );
  const findTexture = (source: Texture): object | undefined => glTextureOf(classic.properties.get(source));
  const { parts, state, recorder } = watchContext(gl, renderer, needs, classicMarksOf, findTexture);
  watchClassicRenderer(classic, gl, state, recorder);
  return { kind: 'webgl', ...parts, ...classicRendererParts(classic) };
}

/** Starts to follow an initialised `WebGPURenderer` on its WebGL 2 back end. */
export function fallbackProbe(renderer: WebGPURenderer, needs: ProbeNeeds): RendererProbe {
  watchNodeRenderer(renderer, needs);
  const backend = backendOf(renderer);
  const marksOf: MarksOf = (owner, light) => {
    const mark = lightsMarkedIn(owner).indexOf(light);
    return [mark, mark + 1];
  };
  const findTexture = (source: Texture): object | undefined =>
    backend.has(source) ? backend.get(source).textureGPU : undefined;
  const { parts } = watchContext(backend.gl, renderer, needs, marksOf, findTexture);
  return { kind: 'webgl-fallback', ...parts, ...nodeRendererParts(renderer) };
}
