import type { WebGPURenderer } from 'three/webgpu';
import type { ProbeNeeds } from '../../model/protocol/probe.ts';
import { nodeRendererParts, watchNodeRenderer } from '../renderer/node-renderer.ts';
import type { OwnedCommand } from '../renderer/passes.ts';
import type { RendererProbe, ShadingRequest, SurfaceRequest } from '../renderer/probe.ts';
import { intercept } from '../runtime/intercept.ts';
import { dropRepeats } from '../shortcuts/repeated-passes/drop-repeats.ts';
import { backendOf } from '../three/internals.ts';
import { texturesBoundBy, watchBindGroups } from './api/bind-groups.ts';
import { canvasTexture, drawCanvasesOffscreen, readCanvas } from './api/canvas.ts';
import { assertAlive, describeAdapter, watchDevices } from './api/device.ts';
import { type GpuCommand, keepCommands } from './api/draws.ts';
import { describeLayout } from './api/layouts.ts';
import { type GpuPass, watchPasses } from './api/passes.ts';
import { computeLayouts, type PipelineInfo, watchPipelines } from './api/pipelines.ts';
import { watchReadback } from './api/readback.ts';
import { viewInfo, watchResources } from './api/resources.ts';
import { readCasters } from './casters/caster-vertices.ts';
import { readShading, readSurfaceLayers } from './replay/surface-layers.ts';
import { passMeter } from './workload/meter-passes.ts';
import { PassTimer } from './workload/pass-timer.ts';
import { readRasterWork } from './workload/raster-work.ts';
import { readDepths } from './workload/read-depths.ts';
import { readReceiverWork } from './workload/receiver-work.ts';

/** Call it before the page's scripts run. */
export function watchWebGpu(needs: ProbeNeeds): void {
  // Frames that are presented are timed, or a user's own.
  if (!needs.present) dropRepeats();
  watchDevices();
  watchResources(needs.stacks === true);
  watchPipelines();
  watchPasses(needs.replay === true);
  if (needs.replay) watchBindGroups();
  if (!needs.present) drawCanvasesOffscreen();
}

/** Starts to follow an initialised `WebGPURenderer` on its WebGPU back end. */
export function webGpuProbe(renderer: WebGPURenderer, needs: ProbeNeeds): RendererProbe {
  watchNodeRenderer(renderer, needs);
  const backend = backendOf(renderer);
  const { device } = backend;
  const timesPasses = device.features.has('timestamp-query');
  return {
    ...nodeRendererParts(renderer),
    kind: 'webgpu',
    capabilities: { timesPasses },
    describeAdapter: () => describeAdapter(device),
    assertAlive: () => assertAlive(device),
    finish: () => device.queue.onSubmittedWorkDone(),
    isOnScreen: ({ attachments }) => attachments[0]?.texture === canvasTexture(renderer.domElement),
    readCanvas: () => readCanvas(device, renderer.domElement),
    readSurfaceLayers: (request: SurfaceRequest<GpuCommand>) => readSurfaceLayers(device, request),
    readShading: (request: ShadingRequest<GpuCommand>) => readShading(device, request),
    readCasters: (commands: OwnedCommand<GpuCommand>[], needsShader) => readCasters(device, commands, needsShader),
    texturesBoundBy: (command: OwnedCommand<GpuCommand>) => texturesBoundBy(command),
    keepCommands,
    meterPasses: passMeter(device, timesPasses ? new PassTimer(device) : null),
    readRasterWork: (pass: GpuPass) => readRasterWork(device, pass),
    readReceiverWork,
    viewOfTexture(source) {
      const texture = backend.has(source) ? backend.get(source).texture : undefined;
      return texture && viewInfo(texture);
    },
    readDepths: (view, width, height) => readDepths(device, view, width, height),
    layoutsOf: (pipelines: PipelineInfo[]) =>
      [...pipelines.filter(({ groups }) => groups), ...computeLayouts].map(describeLayout),
    watchReadback,
    watchCompletions: (onWait) =>
      intercept(GPUQueue.prototype, 'onSubmittedWorkDone', async (original) => {
        const onDone = onWait();
        await original();
        onDone();
        return undefined;
      }),
  };
}
