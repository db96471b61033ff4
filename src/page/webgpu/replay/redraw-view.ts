import type { Pass } from '../../renderer/passes.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { backendOf } from '../../three/internals.ts';
import { perDevice } from '../api/device.ts';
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

/**
 * Runs draws of a picture's pass again, over a depth buffer of their own, into a target of each format. Call it within
 * `probe`, and ask for their contents before the next.
 */
export function redrawView(
  replayer: Replayer,
  { renderer }: RenderCall,
  pass: Pass,
  formats: GPUTextureFormat[],
  draws: Omit<Replay, 'issue'>[],
): GPUTexture[] {
  const { device } = backendOf(renderer);
  const { width, height } = pass.attachments[0].info;
  const targets = formats.map((format) => targetOf(device, width, height, format));
  const replays = draws.map((draw, index) => ({
    ...draw,
    issue(encoder: GPURenderPassEncoder): void {
      if (index === 0) encoder.setViewport(...pass.viewport, 0, 1);
      issueAsRecorded(draw.command)(encoder);
    },
  }));
  replayer.run(
    {
      colorAttachments: targets.map((target) => ({ view: target.createView(), loadOp: 'clear', storeOp: 'store' })),
      depthStencilAttachment: {
        view: targetOf(device, width, height, 'depth32float').createView(),
        depthClearValue: renderer.reversedDepthBuffer ? 0 : 1,
        depthLoadOp: 'clear',
        depthStoreOp: 'store',
      },
    },
    replays,
  );
  return targets;
}
