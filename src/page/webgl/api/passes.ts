import {
  type Attachment,
  type DrawCommand,
  drawing,
  type Pass,
  type Pipeline,
  passBegun,
  passEnded,
  type Rectangle,
  Tally,
} from '../../renderer/passes.ts';
import { callBegun, callEnded } from '../../renderer/render-calls.ts';
import { clearStencil, drawThroughStencil } from '../../renderer/stencil.ts';
import { Signal } from '../../runtime/intercept.ts';
import { timeline } from '../../runtime/records.ts';
import { after, GL, type Gl, isProbing } from './context.ts';
import { isSuspect, testDraw } from './errors.ts';
import { Framebuffers } from './framebuffers.ts';
import { type ProgramInfo, programInfo, type UniformValue } from './programs.ts';
import type { Bindings, GlState, VertexArray } from './state.ts';

export type GlPipeline = Pipeline & { program: ProgramInfo };

/** `first` is a vertex, or with an `indexType` a byte of the index buffer. `drawId` is its place in a multi-draw. */
export type DrawArgs = [
  mode: number,
  first: number,
  count: number,
  instances: number,
  indexType: number,
  drawId: number,
];

export interface GlCommand extends DrawCommand, VertexArray {
  pipeline: GlPipeline;
  args: DrawArgs;
  bindings: Bindings;
  uniforms: UniformValue[];
  blockBindings: number[];
}

export class GlPass extends Tally<GlCommand> implements Pass {
  readonly index = timeline.passesBegun++;
  readonly resolves = [];
  queriesOcclusion = false;
  readonly gl: Gl;
  readonly attachments: Attachment[];
  viewport: Rectangle = [0, 0, 0, 0];
  scissor: Rectangle = [0, 0, 0, 0];
  /** As WebGL has it, from the bottom left corner. */
  glViewport: number[] = [];

  constructor(gl: Gl, attachments: Attachment[]) {
    super();
    this.gl = gl;
    this.attachments = attachments;
  }

  frame({ settings: { viewport, scissor }, switches }: Bindings): void {
    const { width = 0, height = 0 } = this.attachments[0]?.info ?? {};
    const fromTop = ([x, y, across, up]: number[]): Rectangle => [x, height - y - up, across, up];
    this.glViewport = viewport;
    this.viewport = fromTop(viewport);
    this.scissor = switches.SCISSOR_TEST ? fromTop(scissor) : [0, 0, width, height];
  }
}

/** WebGL has no passes. One begins with a clear or a draw, and lasts while target, viewport and render call stay. */
export class PassRecorder {
  /** Sent before the first command of a pass that goes to the canvas. */
  readonly canvasEntered = new Signal<[]>();
  /** three gives the targets of its blur a depth buffer that they never use. */
  isBlurring?: () => boolean;
  private readonly gl: Gl;
  private readonly state: GlState;
  private readonly framebuffers: Framebuffers;
  private readonly pipelines = new WeakMap<ProgramInfo, GlPipeline[]>();
  private readonly nameTarget: () => string;
  private pass: GlPass | null = null;

  /** WebGL has no labels, so `nameTarget` gives three's name for what is being drawn to. */
  constructor(gl: Gl, state: GlState, nameTarget: () => string) {
    this.gl = gl;
    this.nameTarget = nameTarget;
    this.state = state;
    const end = (): void => this.end();
    this.framebuffers = new Framebuffers(gl, end);
    callBegun.listen(end);
    callEnded.listen(end);

    this.guard(gl, 'clear', ([mask]: number[]) => {
      if (mask & GL.STENCIL_BUFFER_BIT) this.clearStencil(state.settings.clearStencil[0]);
      return this.clear(mask & GL.COLOR_BUFFER_BIT, mask & GL.DEPTH_BUFFER_BIT);
    });
    for (const method of ['clearBufferfv', 'clearBufferiv', 'clearBufferuiv', 'clearBufferfi'])
      this.guard(gl, method, ([buffer, , values, stencil]: [number, number, number[], number]) => {
        if (buffer === GL.STENCIL || buffer === GL.DEPTH_STENCIL)
          this.clearStencil(buffer === GL.STENCIL ? values[0] : stencil);
        return this.clear(buffer === GL.COLOR, buffer !== GL.COLOR);
      });
    for (const suffix of ['', 'Instanced']) {
      this.guard(
        gl,
        `drawArrays${suffix}`,
        ([mode, first, count, copies = 1]: number[]) => this.draw([mode, first, count, copies, 0, 0]),
        2,
      );
      this.guard(
        gl,
        `drawElements${suffix}`,
        ([mode, count, type, first, copies = 1]: number[]) => this.draw([mode, first, count, copies, type, 0]),
        1,
      );
    }
    this.watchMultiDraws();
    after(gl, 'beginQuery', ([target]: number[]) => {
      if (target === GL.ANY_SAMPLES_PASSED || target === GL.ANY_SAMPLES_PASSED_CONSERVATIVE)
        this.open().queriesOcclusion = true;
    });
  }

  end(): void {
    const { pass } = this;
    this.pass = null;
    if (pass) passEnded.send(pass);
  }

  /** Drops those of the page's own calls of a method for which `mayRun` is false. `countAt` is the argument that can empty a draw. */
  private guard(owner: object, method: string, mayRun: (args: never) => boolean, countAt?: number): void {
    const { gl, state } = this;
    const original = Reflect.get(owner, method);
    const isDraw = /draw/i.test(method);
    Reflect.set(owner, method, (...args: unknown[]) => {
      if (isProbing()) return original.apply(owner, args);
      const runs = mayRun(args as never);
      const program = runs && isDraw && isSuspect(gl) && state.program ? programInfo(gl, state.program) : undefined;
      if (program?.isLinked) testDraw(gl, program, () => original.apply(owner, args));
      else if (runs) original.apply(owner, args);
      else if (drawing.encodesSkipped && countAt) original.apply(owner, args.with(countAt, 0));
    });
  }

  private watchMultiDraws(): void {
    const extension = this.gl.getExtension('WEBGL_multi_draw');
    for (const kind of extension ? ['Arrays', 'Elements', 'ArraysInstanced', 'ElementsInstanced'] : []) {
      this.guard(extension as object, `multiDraw${kind}WEBGL`, ([mode, ...rest]: [number, ...unknown[]]) => {
        const list = (): ((at: number) => number) => {
          const [values, offset] = rest.splice(0, 2) as [ArrayLike<number>, number];
          return (at) => values[offset + at];
        };
        const leading = list();
        const type = kind.startsWith('Elements') ? (rest.shift() as number) : 0;
        const [first, count] = type ? [list(), leading] : [leading, list()];
        const copies = kind.endsWith('Instanced') ? list() : () => 1;
        let mayRun = true;
        for (let at = 0; at < (rest[0] as number); at++)
          mayRun = this.draw([mode, first(at), count(at), copies(at), type, at]);
        return mayRun;
      });
    }
  }

  private open(): GlPass {
    const { viewport } = this.state.settings;
    if (this.pass?.draws && this.pass.glViewport.some((value, at) => value !== viewport[at])) this.end();
    if (this.pass) return this.pass;
    const attachments = this.framebuffers.attachments();
    for (const { info, isDepth } of attachments) if (!isDepth) info.label ||= this.nameTarget();
    const pass = new GlPass(
      this.gl,
      this.isBlurring?.() ? attachments.map((each) => ({ ...each, isDepth: false })) : attachments,
    );
    this.pass = pass;
    pass.frame(this.state);
    passBegun.send(pass);
    if (!pass.skipped && !this.framebuffers.drawing) this.canvasEntered.send();
    return pass;
  }

  private clearStencil(value: number): void {
    const target = drawing.keepsCommands && this.state.settings.stencilMask[0] && this.framebuffers.stencilBuffer();
    if (target) clearStencil(target, value);
  }

  private clear(colour: unknown, depth: unknown): boolean {
    if (this.pass?.draws) this.end();
    const pass = this.open();
    for (const each of pass.attachments) each.cleared ||= Boolean(each.isDepth ? depth : colour);
    return !pass.skipped;
  }

  private draw(args: DrawArgs): boolean {
    const { state } = this;
    const program = state.program && programInfo(this.gl, state.program);
    // What rasterises nothing is a computation by transform feedback, and what did not link draws nothing.
    if (state.switches.RASTERIZER_DISCARD || !program?.isLinked) return true;
    const pass = this.open();
    if (pass.draws === 0) pass.frame(state);
    const pipeline = this.pipelineOf(program, args[0]);
    pass.pipelines.add(pipeline);
    pass.addDraw(pipeline);
    pass.addVertices(pipeline, args[2], args[3]);
    if (drawing.keepsCommands) {
      const { attributes, elements } = state.vertexArray;
      const inputs = {
        attributes: attributes.slice(),
        elements,
        uniforms: program.keepUniforms(),
        blockBindings: program.blockBindings.slice(),
      };
      const command = {
        owner: drawing.owner,
        pipeline,
        args,
        viewport: pass.viewport,
        bindings: state.copy(),
        ...inputs,
      };
      pass.commands.push(command);
      const { stencilMask, stencilOp } = state.settings;
      const target = state.switches.STENCIL_TEST && this.framebuffers.stencilBuffer();
      if (target) drawThroughStencil(target, command, stencilMask[0] !== 0 && stencilOp.some((op) => op !== GL.KEEP));
    }
    return !pass.skipped;
  }

  private pipelineOf(program: ProgramInfo, mode: number): GlPipeline {
    const { settings, switches } = this.state;
    const [compare] = settings.depthFunc;
    const blends = switches.BLEND;
    const writesColour = settings.colorMask.some(Boolean);
    const writesDepth = switches.DEPTH_TEST && Boolean(settings.depthMask[0]);
    const testsDepth = switches.DEPTH_TEST && compare !== GL.ALWAYS && compare !== GL.NEVER;
    const key = (mode << 4) | (+blends << 3) | (+writesColour << 2) | (+writesDepth << 1) | +testsDepth;
    const known = this.pipelines.get(program) ?? [];
    if (known[key]) return known[key];
    const topology = mode === GL.TRIANGLES ? 'triangle-list' : mode === GL.TRIANGLE_STRIP ? 'triangle-strip' : 'other';
    const { discards, isClipped } = program;
    known[key] = { program, topology, blends, writesColour, writesDepth, testsDepth, discards, isClipped };
    this.pipelines.set(program, known);
    return known[key];
  }
}
