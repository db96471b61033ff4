import { type DrawCommand, drawing, Tally } from '../../renderer/passes.ts';
import { drawThroughStencil } from '../../renderer/stencil.ts';
import { type PipelineInfo, pipelineInfo } from './pipelines.ts';

/** One draw with all the state that it ran under: enough to run it again. */
export interface GpuCommand extends DrawCommand {
  pipeline: PipelineInfo;
  bindGroups: unknown[][];
  vertexBuffers: unknown[][];
  indexBuffer?: [buffer: GPUBuffer, format: GPUIndexFormat, offset?: number];
  stencilReference?: number;
  method: 'draw' | 'drawIndexed' | 'drawIndirect' | 'drawIndexedIndirect';
}

/** A draw whose size is in a buffer: its vertices and instances are the first two words at `offset`. */
export interface IndirectDraw {
  buffer: GPUBuffer;
  offset: number;
  pipeline: PipelineInfo | null;
}

/** What was encoded into a pass or a bundle. An indirect draw's vertices and triangles are not known here. */
export class DrawTally extends Tally<GpuCommand> {
  readonly indirect: IndirectDraw[] = [];
  pipeline: PipelineInfo | null = null;
  bindGroups: unknown[][] = [];
  vertexBuffers: unknown[][] = [];
  indexBuffer?: GpuCommand['indexBuffer'];
  /** A bundle has none. */
  viewport?: GpuCommand['viewport'];
  /** Of a pass that has one. */
  stencilBuffer?: object;
  stencilReference = 0;

  keep(command: GpuCommand): void {
    const { stencilBuffer, stencilReference } = this;
    const { stencilFront, stencilWriteMask } = command.pipeline.depthStencil ?? {};
    if (!stencilBuffer || !stencilFront) return void this.commands.push(command);
    // A bundle's command is run many times, under another stencil each time.
    const tested = { ...command, stencilReference };
    const { failOp, depthFailOp, passOp } = stencilFront;
    const writes = stencilWriteMask !== 0 && [failOp, depthFailOp, passOp].some((op) => op && op !== 'keep');
    drawThroughStencil(stencilBuffer, tested, writes);
    this.commands.push(tested);
  }

  addBundle(bundle: DrawTally): void {
    this.bundles++;
    this.draws += bundle.draws;
    this.instancedDraws += bundle.instancedDraws;
    this.indirectDraws += bundle.indirectDraws;
    this.alphaDraws += bundle.alphaDraws;
    this.triangles += bundle.triangles;
    this.alphaTriangles += bundle.alphaTriangles;
    this.vertices += bundle.vertices;
    for (const draw of bundle.indirect) this.indirect.push(draw);
    for (const pipeline of bundle.pipelines) this.pipelines.add(pipeline);
    if (!drawing.keepsCommands) return;
    for (const command of bundle.commands) this.keep(command);
    for (const [object, { draws, sizedDraws, triangles }] of bundle.byObject) {
      const work = this.workOf(object);
      work.draws += draws;
      work.sizedDraws += sizedDraws;
      work.triangles += triangles;
    }
  }
}

const TALLY = Symbol('tally');
type Tallied = { [TALLY]?: DrawTally };
type Encoder = Tallied & Record<string, (...args: unknown[]) => unknown>;

export function attachTally(carrier: object, tally: DrawTally | undefined): void {
  (carrier as Tallied)[TALLY] = tally;
}

export const tallyOf = (carrier: object): DrawTally | undefined => (carrier as Tallied)[TALLY];

/** What keeping commands puts on the encoders' prototypes, and what it replaces there. */
const stateWatchers: { encoder: Encoder; name: string; plain: Encoder[string]; watching: Encoder[string] }[] = [];

/** Timed frames turn this off, which leaves the calls that set a draw's state exactly as the browser has them. */
export function keepCommands(keep: boolean): void {
  drawing.keepsCommands = keep;
  for (const { encoder, name, plain, watching } of stateWatchers) encoder[name] = keep ? watching : plain;
}

function keepCommand(tally: DrawTally, method: GpuCommand['method'], args: unknown[]): void {
  const { pipeline, bindGroups, vertexBuffers, indexBuffer, viewport } = tally;
  if (!pipeline) return;
  const state = { bindGroups: bindGroups.slice(), vertexBuffers: vertexBuffers.slice(), indexBuffer };
  tally.keep({ owner: drawing.owner, pipeline, ...state, viewport, method, args });
}

/** This runs for every draw of a timed frame, so it is one plain function that allocates nothing. */
function watchDirectDraws(encoder: Encoder, method: 'draw' | 'drawIndexed'): void {
  const original = encoder[method];
  encoder[method] = function (this: Encoder, count, instances, third, fourth, fifth) {
    const tally = this[TALLY];
    if (tally) {
      tally.addDraw(tally.pipeline);
      tally.addVertices(tally.pipeline, count as number, (instances as number | undefined) ?? 1);
      if (drawing.keepsCommands) keepCommand(tally, method, [count, instances, third, fourth, fifth]);
    }
    if (!tally?.skipped) original.call(this, count, instances, third, fourth, fifth);
    else if (drawing.encodesSkipped) original.call(this, count, 0, third, fourth, fifth);
  };
}

export function watchDraws(prototype: object): void {
  const encoder = prototype as Encoder;
  const observer = (name: string, note: (tally: DrawTally, args: unknown[]) => void): Encoder[string] => {
    const original = encoder[name];
    return function (this: Encoder, ...args) {
      const tally = this[TALLY];
      if (tally) note(tally, args);
      if (!tally?.skipped || drawing.encodesSkipped) original.apply(this, args);
    };
  };
  const watchState = (name: string, note: (tally: DrawTally, args: unknown[]) => void): void => {
    stateWatchers.push({ encoder, name, plain: encoder[name], watching: observer(name, note) });
  };

  encoder.setPipeline = observer('setPipeline', (tally, args) => {
    tally.pipeline = pipelineInfo(args[0] as GPURenderPipeline);
    if (tally.pipeline) tally.pipelines.add(tally.pipeline);
  });
  watchDirectDraws(encoder, 'draw');
  watchDirectDraws(encoder, 'drawIndexed');
  for (const method of ['drawIndirect', 'drawIndexedIndirect'] as const) {
    encoder[method] = observer(method, (tally, args) => {
      tally.addDraw(tally.pipeline);
      tally.indirectDraws++;
      tally.indirect.push({ buffer: args[0] as GPUBuffer, offset: args[1] as number, pipeline: tally.pipeline });
      if (drawing.keepsCommands) keepCommand(tally, method, args);
    });
  }
  watchState('setBindGroup', (tally, args) => {
    tally.bindGroups[args[0] as number] = args;
  });
  watchState('setVertexBuffer', (tally, args) => {
    tally.vertexBuffers[args[0] as number] = args;
  });
  watchState('setIndexBuffer', (tally, args) => {
    tally.indexBuffer = args as GpuCommand['indexBuffer'];
  });
}
