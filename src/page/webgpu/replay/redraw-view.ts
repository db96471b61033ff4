import type { Pass } from '../../renderer/passes.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { withStencilMasks } from '../../renderer/stencil.ts';
import { backendOf } from '../../three/internals.ts';
import { perDevice } from '../api/device.ts';
import type { PipelineInfo } from '../api/pipelines.ts';
import { issueAsRecorded, type Replay, type Replayer } from './replayer.ts';

const targetsOf = perDevice(() => new Map<GPUTextureFormat, GPUTexture>());

/** One of each format is kept, since fresh memory costs a software adapter more than clearing it does. */
function targetOf(device: GPUDevice, width: number, height: number, format: GPUTextureFormat): GPUTexture {
  const known = targetsOf(device).get(format);
  if (known?.width === width && known.height === height) return known;
  known?.destroy();
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const target = device.createTexture({ size: [width, height], format, usage });
  targetsOf(device).set(format, target);
  return target;
}

/** The depth buffer that a pipeline's draws are run again over, and its own stencil test. */
export function replayDepthStencil({ depthStencil: own }: PipelineInfo): GPUDepthStencilState {
  if (!own?.format.includes('stencil')) return { format: 'depth32float' };
  const { format, stencilFront, stencilBack, stencilReadMask, stencilWriteMask } = own;
  return { format, stencilFront, stencilBack, stencilReadMask, stencilWriteMask };
}

/**
 * Runs draws of a picture's pass again, over a depth buffer of their own, into a target of each format. Call it within
 * `probe`, and ask for their contents before the next. The stencil masks that they need are drawn with `maskWords`.
 */
export function redrawView(
  replayer: Replayer,
  { renderer }: RenderCall,
  pass: Pass,
  formats: GPUTextureFormat[],
  draws: Omit<Replay, 'issue'>[],
  maskWords: Replay['words'] = [],
): GPUTexture[] {
  const { device } = backendOf(renderer);
  const { width, height } = pass.attachments[0].info;
  const targets = formats.map((format) => targetOf(device, width, height, format));
  const steps = withStencilMasks(draws.map(({ command }) => command));
  const masked = steps.flatMap((step) =>
    'command' in step ? (draws[step.index] ?? { command: step.command, words: maskWords }) : [],
  );
  const { format } = replayDepthStencil(draws[0].command.pipeline);
  const stencilClearValue = steps.find((step) => 'clearedTo' in step)?.clearedTo;
  const replays = masked.map((draw, index) => ({
    ...draw,
    issue(encoder: GPURenderPassEncoder): void {
      if (index === 0) encoder.setViewport(...pass.viewport, 0, 1);
      if (draw.command.stencil) encoder.setStencilReference(draw.command.stencilReference ?? 0);
      issueAsRecorded(draw.command)(encoder);
    },
  }));
  replayer.run(
    {
      colorAttachments: targets.map((target) => ({ view: target.createView(), loadOp: 'clear', storeOp: 'store' })),
      depthStencilAttachment: {
        view: targetOf(device, width, height, format).createView(),
        depthClearValue: renderer.reversedDepthBuffer ? 0 : 1,
        depthLoadOp: 'clear',
        depthStoreOp: 'store',
        ...(format.includes('stencil') && { stencilClearValue, stencilLoadOp: 'clear', stencilStoreOp: 'store' }),
      },
    },
    replays,
  );
  return targets;
}
