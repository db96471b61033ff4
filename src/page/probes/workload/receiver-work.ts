import type { ReceiverWork } from '../../../model/evidence/trace.ts';
import { probe } from '../gpu/device.ts';
import type { PipelineInfo } from '../gpu/pipelines.ts';
import { blankView, sceneDrawsOf } from '../replay/read-surface.ts';
import { redrawView } from '../replay/redraw-view.ts';
import { perDevice, Replayer, type Variant } from '../replay/replayer.ts';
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

/** Counts the receiver pixels of the picture's render call, and their reads. Call it as the call ends. */
export async function readReceiverWork(call: RenderCall): Promise<ReceiverWork> {
  const { device } = backendOf(call.renderer);
  const drawn = sceneDrawsOf(call);
  const pass = call.passes.find(({ commands }) => commands.includes(drawn[0]));
  if (!pass) throw blankView();
  const draws = drawn.map((command) => ({ command, words: [] }));
  const work = new Float16Array(await probe(device, () => redrawView(replayerFor(device), call, pass, FORMAT, draws)));
  const total = { receiverPixels: 0, depthReads: 0 };
  for (let at = 0; at < work.length; at += 2) {
    if (work[at] > 0) total.receiverPixels++;
    total.depthReads += work[at + 1];
  }
  return total;
}

declare const Float16Array: Float32ArrayConstructor;
