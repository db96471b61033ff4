import type { ReceiverWork } from '../../../model/evidence/trace.ts';
import type { OwnedCommand } from '../../renderer/passes.ts';
import { sceneDrawsOf } from '../../renderer/read-surface.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { TERM_END, TERM_START } from '../../renderer/shadow-terms.ts';
import { targetOf } from '../../renderer/workload/targets.ts';
import { backendOf } from '../../three/internals.ts';
import { textureBoundAt } from '../api/bind-groups.ts';
import { perDevice, probe } from '../api/device.ts';
import type { GpuCommand } from '../api/draws.ts';
import type { PipelineInfo } from '../api/pipelines.ts';
import { readTexture } from '../api/readback.ts';
import { redrawView, replayDepthStencil } from '../replay/redraw-view.ts';
import { Replayer, type Variant } from '../replay/replayer.ts';
import { callMain, openShader } from '../replay/wgsl.ts';
import { type BoundTexture, boundTexturesOf, countReads } from './map-reads.ts';
import { countOperations } from './operations.ts';

const FORMAT = 'rgba16float';
const ADD: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one' };

/** A draw's uniform holds a word for each texture, which says what to count its reads as. */
const MAX_TEXTURES = 64;
const [NO_MAP, DEPTH_MAP, COLOUR_MAP] = [0, 1, 2];

/** The material's own shader, made to write whether it evaluated a shadow, its reads of each kind of map, and its operations. */
function countingCode(code: string, group: number): string {
  if (code.search(TERM_START) < 0) return '@fragment fn main() -> @location(0) vec4f { return vec4f(0.0); }';
  const shader = openShader(code);
  const factorFor = (place: number | null): string =>
    `sc_read(${place === null ? DEPTH_MAP : `sc_kinds[${place >> 2}][${place & 3}]`})`;
  return `${countReads(countOperations(shader.code, 'sc_work.w'), factorFor).replace(TERM_START, '(sc_term() * (').replace(TERM_END, '))')}
@group(${group}) @binding(0) var<uniform> sc_kinds: array<vec4u, ${MAX_TEXTURES / 4}>;
var<private> sc_work: vec4f;
fn sc_term() -> f32 { sc_work.x = 1.0; return 1.0; }
fn sc_read(kind: u32) -> f32 { sc_work += vec4f(0.0, f32(kind == ${DEPTH_MAP}), f32(kind == ${COLOUR_MAP}), 0.0); return 1.0; }
@fragment fn main(${shader.parameters.map(({ declaration }) => declaration).join(', ')}) -> @location(0) vec4f {
  _ = ${callMain(shader)};
  return sc_work * sc_work.x;
}`;
}

const boundTextures = new WeakMap<PipelineInfo, BoundTexture[]>();

/** A map is a texture that shadow work wrote, whatever its format. The view's own depth is none. */
function textureKindsOf(command: GpuCommand): number[] {
  const { pipeline } = command;
  const textures = boundTextures.get(pipeline) ?? boundTexturesOf(pipeline.fragmentCode);
  boundTextures.set(pipeline, textures);
  return textures.map(({ group, binding, isDepth }) => {
    const info = textureBoundAt(command, group, binding);
    return info && targetOf(info) ? (isDepth ? DEPTH_MAP : COLOUR_MAP) : NO_MAP;
  });
}

/** An opaque surface replaces the work of what it hides; a blended one adds to it. */
function receiverVariant(pipeline: PipelineInfo, group: number): Variant {
  const { vertexCode, vertexBuffers, primitive, blends, writesColour } = pipeline;
  const { depthWriteEnabled = false, depthCompare = 'always' } = pipeline.depthStencil ?? {};
  const blend = blends ? { color: ADD, alpha: ADD } : undefined;
  return {
    vertexCode,
    vertexBuffers,
    primitive,
    fragmentCode: countingCode(pipeline.fragmentCode, group),
    targets: [{ format: FORMAT, blend, writeMask: writesColour ? GPUColorWrite.ALL : 0 }],
    depthStencil: { ...replayDepthStencil(pipeline), depthWriteEnabled, depthCompare },
  };
}

const replayerFor = perDevice((device) => new Replayer(device, [], receiverVariant));

/** Counts the receiver pixels of a picture's render call, and their reads. Call it as the call ends. */
export async function readReceiverWork(call: RenderCall): Promise<Required<ReceiverWork>> {
  const { device } = backendOf(call.renderer);
  const drawn = sceneDrawsOf(call) as OwnedCommand<GpuCommand>[];
  const pass = call.passes.find(({ commands }) => commands.includes(drawn[0]));
  const total = { receiverPixels: 0, depthReads: 0, colourReads: 0, operations: 0 };
  if (!pass) return total;
  const draws = drawn.map((command) => ({ command, words: textureKindsOf(command) }));
  const read = (): Promise<ArrayBuffer> =>
    readTexture(device, redrawView(replayerFor(device), call, pass, [FORMAT], draws)[0]);
  const work = new Float16Array(await probe(device, read));
  for (let at = 0; at < work.length; at += 4) {
    if (work[at] > 0) total.receiverPixels++;
    total.depthReads += work[at + 1];
    total.colourReads += work[at + 2];
    total.operations += work[at + 3];
  }
  return total;
}

declare const Float16Array: Float32ArrayConstructor;
