import type { RenderObject } from '../../three/internals.ts';
import { type PipelineInfo, pipelineInfo } from './pipelines.ts';

export type Rectangle = [x: number, y: number, width: number, height: number];

/** One draw with all the state that it ran under: enough to run it again. */
export interface DrawCommand {
  owner: RenderObject | null;
  pipeline: PipelineInfo;
  bindGroups: unknown[][];
  vertexBuffers: unknown[][];
  indexBuffer?: [buffer: GPUBuffer, format: GPUIndexFormat, offset?: number];
  method: 'draw' | 'drawIndexed' | 'drawIndirect' | 'drawIndexedIndirect';
  args: unknown[];
}

/** A draw whose size is in a buffer: its vertices and instances are the first two words at `offset`. */
export interface IndirectDraw {
  buffer: GPUBuffer;
  offset: number;
  pipeline: PipelineInfo | null;
}

const alphaTests = new WeakMap<PipelineInfo, boolean>();

/** Whether the pipeline's fragments may be discarded, by an alpha test, a mask or a clipping plane. */
export function isAlphaTested(pipeline: PipelineInfo | null): boolean {
  if (!pipeline) return false;
  if (!alphaTests.has(pipeline)) alphaTests.set(pipeline, /\bdiscard\s*;/.test(pipeline.fragmentCode));
  return alphaTests.get(pipeline) === true;
}

/** What was encoded into a pass or a bundle. An indirect draw's vertices and triangles are not known here. */
export class DrawTally {
  draws = 0;
  instancedDraws = 0;
  alphaDraws = 0;
  triangles = 0;
  alphaTriangles = 0;
  vertices = 0;
  bundles = 0;
  readonly indirect: IndirectDraw[] = [];
  readonly pipelines = new Set<PipelineInfo>();
  /** Kept only on pages that ask for `replay`. */
  readonly commands: DrawCommand[] = [];
  /** Draws are counted but not sent to the GPU. */
  skipped = false;
  pipeline: PipelineInfo | null = null;
  bindGroups: unknown[][] = [];
  vertexBuffers: unknown[][] = [];
  indexBuffer?: DrawCommand['indexBuffer'];
  private discards = false;

  get indirectDraws(): number {
    return this.indirect.length;
  }

  setPipeline(pipeline: PipelineInfo | null): void {
    this.pipeline = pipeline;
    this.discards = isAlphaTested(pipeline);
    if (pipeline) this.pipelines.add(pipeline);
  }

  addDraw(): void {
    this.draws++;
    if (this.discards) this.alphaDraws++;
  }

  addVertices(count: number, instances: number): void {
    const topology = this.pipeline?.primitive.topology ?? 'triangle-list';
    let triangles = 0;
    if (topology === 'triangle-list') triangles = Math.floor(count / 3) * instances;
    if (topology === 'triangle-strip') triangles = Math.max(0, count - 2) * instances;
    this.vertices += count * instances;
    this.triangles += triangles;
    if (this.discards) this.alphaTriangles += triangles;
    if (instances > 1) this.instancedDraws++;
  }

  addBundle(bundle: DrawTally): void {
    this.bundles++;
    this.draws += bundle.draws;
    this.instancedDraws += bundle.instancedDraws;
    this.alphaDraws += bundle.alphaDraws;
    this.triangles += bundle.triangles;
    this.alphaTriangles += bundle.alphaTriangles;
    this.vertices += bundle.vertices;
    for (const draw of bundle.indirect) this.indirect.push(draw);
    for (const pipeline of bundle.pipelines) this.pipelines.add(pipeline);
    if (keepsCommands) for (const command of bundle.commands) this.commands.push(command);
  }
}

/** The object that three is drawing now. */
export const drawing: { owner: RenderObject | null } = { owner: null };

const TALLY = Symbol('tally');
type Tallied = { [TALLY]?: DrawTally };
type Encoder = Tallied & Record<string, (...args: unknown[]) => unknown>;

export function attachTally(carrier: object, tally: DrawTally | undefined): void {
  (carrier as Tallied)[TALLY] = tally;
}

export const tallyOf = (carrier: object): DrawTally | undefined => (carrier as Tallied)[TALLY];

/** What keeping commands puts on the encoders' prototypes, and what it replaces there. */
const stateWatchers: { encoder: Encoder; name: string; plain: Encoder[string]; watching: Encoder[string] }[] = [];
let keepsCommands = false;

/** Timed frames turn this off, which leaves the calls that set a draw's state exactly as the browser has them. */
export function keepCommands(keep: boolean): void {
  keepsCommands = keep;
  for (const { encoder, name, plain, watching } of stateWatchers) encoder[name] = keep ? watching : plain;
}

function keepCommand(tally: DrawTally, method: DrawCommand['method'], args: unknown[]): void {
  const { pipeline, bindGroups, vertexBuffers, indexBuffer } = tally;
  if (!pipeline) return;
  const state = { bindGroups: bindGroups.slice(), vertexBuffers: vertexBuffers.slice(), indexBuffer };
  tally.commands.push({ owner: drawing.owner, pipeline, ...state, method, args });
}

/** These run for every draw of a timed frame, so they are plain functions that allocate nothing of their own. */
export function watchDraws(prototype: object): void {
  const encoder = prototype as Encoder;
  const observer = (name: string, note: (tally: DrawTally, args: unknown[]) => void): Encoder[string] => {
    const original = encoder[name];
    return function (this: Encoder, ...args) {
      const tally = this[TALLY];
      if (tally) note(tally, args);
      if (!tally?.skipped) original.apply(this, args);
    };
  };
  const watchState = (name: string, note: (tally: DrawTally, args: unknown[]) => void): void => {
    stateWatchers.push({ encoder, name, plain: encoder[name], watching: observer(name, note) });
  };

  encoder.setPipeline = observer('setPipeline', (tally, args) =>
    tally.setPipeline(pipelineInfo(args[0] as GPURenderPipeline)),
  );
  for (const method of ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect'] as const) {
    const isIndirect = method.endsWith('Indirect');
    encoder[method] = observer(method, (tally, args) => {
      tally.addDraw();
      if (isIndirect)
        tally.indirect.push({ buffer: args[0] as GPUBuffer, offset: args[1] as number, pipeline: tally.pipeline });
      else tally.addVertices(args[0] as number, (args[1] as number | undefined) ?? 1);
      if (keepsCommands) keepCommand(tally, method, args);
    });
  }
  watchState('setBindGroup', (tally, args) => {
    tally.bindGroups[args[0] as number] = args;
  });
  watchState('setVertexBuffer', (tally, args) => {
    tally.vertexBuffers[args[0] as number] = args;
  });
  watchState('setIndexBuffer', (tally, args) => {
    tally.indexBuffer = args as DrawCommand['indexBuffer'];
  });
}
