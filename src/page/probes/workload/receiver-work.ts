import type { ReceiverWork } from '../../../model/evidence/trace.ts';
import { probe } from '../gpu/device.ts';
import type { Pass } from '../gpu/passes.ts';
import type { PipelineInfo } from '../gpu/pipelines.ts';
import { readTexture } from '../gpu/readback.ts';
import { blankView, sceneDrawsOf } from '../replay/read-surface.ts';
import { issueAsRecorded, perDevice, Replayer, type Variant } from '../replay/replayer.ts';
import { callMain, openShader } from '../replay/wgsl.ts';
import { backendOf } from '../three/internals.ts';
import type { RenderCall } from '../three/render-calls.ts';
import { TERM_END, TERM_START } from '../three/shadow-terms.ts';
import { countDepthReads } from './depth-reads.ts';

const FORMAT = 'rg16float';
const ADD: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one' };

/** The material's own shader, made to write whether it evaluated a shadow and how often it read a depth texture. */
function countingCode(code: string): string {
  if (code.search(TERM_START) < 0) return '@fragment fn main() -> @location(0) vec2f { return vec2f(0.0); }';
  const shader = openShader(code);
  return `${countDepthReads(shader.code, 'sc_read()').replace(TERM_START, '(sc_term() * (').replace(TERM_END, '))')}
var<private> sc_work: vec2f;
fn sc_term() -> f32 { sc_work.x = 1.0; return 1.0; }
fn sc_read() -> f32 { sc_work.y += 1.0; return 1.0; }
@fragment fn main(${shader.parameters.map(({ declaration }) => declaration).join(', ')}) -> @location(0) vec2f {
  _ = ${callMain(shader)};
  return sc_work * sc_work.x;
}`;
}

/** An opaque surface replaces the work of what it hides; a blended one adds to it. */
function receiverVariant(pipeline: PipelineInfo): Variant {
  const { vertexCode, vertexBuffers, primitive, blends, writesColour } = pipeline;
  const { depthWriteEnabled = false, depthCompare = 'always' } = pipeline.depthStencil ?? {};
  const blend = blends ? { color: ADD, alpha: ADD } : undefined;
  return {
    vertexCode,
    vertexBuffers,
    primitive,
    fragmentCode: countingCode(pipeline.fragmentCode),
    targets: [{ format: FORMAT, blend, writeMask: writesColour ? GPUColorWrite.ALL : 0 }],
    depthStencil: { format: 'depth32float', depthWriteEnabled, depthCompare },
  };
}

const replayerFor = perDevice((device) => new Replayer(device, [], receiverVariant));

function replay(device: GPUDevice, call: RenderCall, pass: Pass): Promise<ArrayBuffer> {
  const { width, height } = pass.attachments[0].info;
  const { RENDER_ATTACHMENT, COPY_SRC } = GPUTextureUsage;
  const work = device.createTexture({ size: [width, height], format: FORMAT, usage: RENDER_ATTACHMENT | COPY_SRC });
  const depth = device.createTexture({ size: [width, height], format: 'depth32float', usage: RENDER_ATTACHMENT });
  const replays = sceneDrawsOf(call).map((command, index) => ({
    command,
    words: [],
    issue(encoder: GPURenderPassEncoder): void {
      if (index === 0) encoder.setViewport(...pass.viewport, 0, 1);
      issueAsRecorded(command)(encoder);
    },
  }));
  const depthClearValue = call.renderer.reversedDepthBuffer ? 0 : 1;
  replayerFor(device).run(
    {
      colorAttachments: [{ view: work.createView(), loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: {
        view: depth.createView(),
        depthClearValue,
        depthLoadOp: 'clear',
        depthStoreOp: 'discard',
      },
    },
    replays,
  );
  const bytes = readTexture(device, work, 4);
  work.destroy();
  depth.destroy();
  return bytes;
}

/** Counts the receiver pixels of the picture's render call, and their reads. Call it as the call ends. */
export async function readReceiverWork(call: RenderCall): Promise<ReceiverWork> {
  const { device } = backendOf(call.renderer);
  const [first] = sceneDrawsOf(call);
  const pass = call.passes.find(({ commands }) => commands.includes(first));
  if (!pass) throw blankView();
  const work = new Float16Array(await probe(device, () => replay(device, call, pass)));
  const total = { receiverPixels: 0, depthReads: 0 };
  for (let at = 0; at < work.length; at += 2) {
    if (work[at] > 0) total.receiverPixels++;
    total.depthReads += work[at + 1];
  }
  return total;
}

declare const Float16Array: Float32ArrayConstructor;
