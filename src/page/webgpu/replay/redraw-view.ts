import type { Pass } from '../../renderer/passes.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { bytesPerTexel } from '../../renderer/texel-bytes.ts';
import { backendOf } from '../../three/internals.ts';
import { readTexture } from '../api/readback.ts';
import { issueAsRecorded, type Replay, type Replayer } from './replayer.ts';

/** Runs draws of a picture's pass again, over a depth buffer of their own, and reads what they write. Call it within `probe`. */
export function redrawView(
  replayer: Replayer,
  { renderer }: RenderCall,
  pass: Pass,
  format: GPUTextureFormat,
  draws: Omit<Replay, 'issue'>[],
): Promise<ArrayBuffer> {
  const { device } = backendOf(renderer);
  const { width, height } = pass.attachments[0].info;
  const { RENDER_ATTACHMENT, COPY_SRC } = GPUTextureUsage;
  const colour = device.createTexture({ size: [width, height], format, usage: RENDER_ATTACHMENT | COPY_SRC });
  const depth = device.createTexture({ size: [width, height], format: 'depth32float', usage: RENDER_ATTACHMENT });
  const replays = draws.map((draw, index) => ({
    ...draw,
    issue(encoder: GPURenderPassEncoder): void {
      if (index === 0) encoder.setViewport(...pass.viewport, 0, 1);
      issueAsRecorded(draw.command)(encoder);
    },
  }));
  replayer.run(
    {
      colorAttachments: [{ view: colour.createView(), loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: {
        view: depth.createView(),
        depthClearValue: renderer.reversedDepthBuffer ? 0 : 1,
        depthLoadOp: 'clear',
        depthStoreOp: 'discard',
      },
    },
    replays,
  );
  const bytes = readTexture(device, colour, bytesPerTexel(format));
  colour.destroy();
  depth.destroy();
  return bytes;
}
