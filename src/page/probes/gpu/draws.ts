import type { RenderObject } from '../three/internals.ts';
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

/** What was encoded into a pass or a bundle. An indirect draw's vertices and triangles are not known here. */
export class DrawTally {
  draws = 0;
  indirectDraws = 0;
  triangles = 0;
  vertices = 0;
  bundles = 0;
  /** Kept only on pages that ask for `replay`. */
  readonly commands: DrawCommand[] = [];
  /** Draws are counted but not sent to the GPU. */
  skipped = false;
  pipeline: PipelineInfo | null = null;
  bindGroups: unknown[][] = [];
  vertexBuffers: unknown[][] = [];
  indexBuffer?: DrawCommand['indexBuffer'];

  addVertices(count: number, instances: number): void {
    const topology = this.pipeline?.primitive.topology ?? 'triangle-list';
    this.vertices += count * instances;
    if (topology === 'triangle-list') this.triangles += Math.floor(count / 3) * instances;
    if (topology === 'triangle-strip') this.triangles += Math.max(0, count - 2) * instances;
  }

  addBundle(bundle: DrawTally): void {
    this.bundles++;
    this.draws += bundle.draws;
    this.indirectDraws += bundle.indirectDraws;
    this.triangles += bundle.triangles;
    this.vertices += bundle.vertices;
    for (const command of bundle.commands) this.commands.push(command);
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

/** These run for every draw of a timed frame, so they are plain functions that allocate nothing of their own. */
export function watchDraws(prototype: object, keepCommands: boolean): void {
  const encoder = prototype as Encoder;
  const observe = (name: string, note: (tally: DrawTally, args: unknown[]) => void): void => {
    const original = encoder[name];
    encoder[name] = function (this: Encoder, ...args) {
      const tally = this[TALLY];
      if (tally) note(tally, args);
      if (!tally?.skipped) original.apply(this, args);
    };
  };

  observe('setPipeline', (tally, args) => {
    tally.pipeline = pipelineInfo(args[0] as GPURenderPipeline);
  });
  for (const method of ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect'] as const) {
    const isIndirect = method.endsWith('Indirect');
    observe(method, (tally, args) => {
      tally.draws++;
      if (isIndirect) tally.indirectDraws++;
      else tally.addVertices(args[0] as number, (args[1] as number | undefined) ?? 1);
      if (!keepCommands || !tally.pipeline) return;
      const { pipeline, bindGroups, vertexBuffers, indexBuffer } = tally;
      const state = { bindGroups: bindGroups.slice(), vertexBuffers: vertexBuffers.slice(), indexBuffer };
      tally.commands.push({ owner: drawing.owner, pipeline, ...state, method, args });
    });
  }
  if (!keepCommands) return;
  observe('setBindGroup', (tally, args) => {
    tally.bindGroups[args[0] as number] = args;
  });
  observe('setVertexBuffer', (tally, args) => {
    tally.vertexBuffers[args[0] as number] = args;
  });
  observe('setIndexBuffer', (tally, args) => {
    tally.indexBuffer = args as DrawCommand['indexBuffer'];
  });
}
