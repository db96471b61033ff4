import { PageProblem } from '../../runtime/page-problem.ts';
import { GL, type Gl, invoke, unobserved } from '../api/context.ts';
import { collectErrors, isSuspect, refusalOf } from '../api/errors.ts';
import type { GlCommand } from '../api/passes.ts';
import { blockNamesOf, logOf, type ProgramInfo } from '../api/programs.ts';
import { type Bindings, type GlState, parametersOf } from '../api/state.ts';

export interface Shaders {
  vertexCode: string;
  fragmentCode: string;
  /** The output of the vertex shader that transform feedback stores. */
  feedback?: string;
}

/** Rewrites a program's shaders. The function is its own key, so make it once. */
export type Vary = (program: ProgramInfo) => Shaders;

export interface Variant {
  program: WebGLProgram;
  blockNames: string[];
  locate(uniform: string): WebGLUniformLocation | null;
}

/** State that only `add` changes: its setter, and the parameters that it takes. Asking for one waits for the GPU's process. */
const BLEND_SETTERS = {
  blendFuncSeparate: ['BLEND_SRC_RGB', 'BLEND_DST_RGB', 'BLEND_SRC_ALPHA', 'BLEND_DST_ALPHA'],
  blendEquationSeparate: ['BLEND_EQUATION_RGB', 'BLEND_EQUATION_ALPHA'],
} as const;

export const unreadable = (cause: string): PageProblem =>
  new PageProblem('unobservable', `A probe could not read this scene: ${cause}`);

/** Runs recorded draws again, with the scene's own buffers, textures and uniforms, under rewritten shaders. */
export class Replayer {
  readonly gl: Gl;
  private readonly state: GlState;
  private readonly variants = new Map<Vary, WeakMap<ProgramInfo, () => Variant>>();
  private readonly attributeCount: number;
  private bound: Bindings;
  private cleanUps: (() => void)[] = [];
  /** The calls that put back the page's way of blending, once a probe has changed it. */
  private blending?: [string, unknown[]][];

  constructor(gl: Gl, state: GlState) {
    this.gl = gl;
    this.state = state;
    this.bound = state;
    this.attributeCount = gl.getParameter(GL.MAX_VERTEX_ATTRIBS);
  }

  /**
   * Runs a probe's own WebGL calls unobserved, and puts all state back, since three believes that it knows it. An
   * error in them is ours, so it must never fail the scene.
   */
  probe<Result>(work: () => Result): Result {
    const { gl, state } = this;
    return unobserved(() => {
      collectErrors(gl);
      const restoreBindings = this.saveBindings();
      this.bound = state;
      try {
        gl.bindVertexArray(this.scratch(gl.createVertexArray(), 'deleteVertexArray'));
        gl.bindBuffer(GL.PIXEL_PACK_BUFFER, null);
        const result = work();
        const error = gl.getError();
        if (error !== GL.NO_ERROR) throw unreadable(`WebGL error 0x${error.toString(16)}`);
        return result;
      } finally {
        for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
        state.apply(state, this.bound);
        restoreBindings();
      }
    });
  }

  /** Deletes it when the probe ends. */
  scratch<Resource>(resource: Resource, deleter: keyof Gl): Resource {
    this.cleanUps.push(() => invoke(this.gl, deleter, [resource]));
    return resource;
  }

  /** Binds a new framebuffer, for drawing and reading, with a renderbuffer of each format: those of the outputs, then depth. */
  target(width: number, height: number, ...formats: number[]): void {
    const { gl } = this;
    gl.bindFramebuffer(GL.FRAMEBUFFER, this.scratch(gl.createFramebuffer(), 'deleteFramebuffer'));
    const depths: Record<number, number> = {
      [GL.DEPTH32F_STENCIL8]: GL.DEPTH_STENCIL_ATTACHMENT,
      [GL.DEPTH_COMPONENT32F]: GL.DEPTH_ATTACHMENT,
    };
    const outputs: number[] = [];
    for (const [index, format] of formats.entries()) {
      const buffer = this.scratch(gl.createRenderbuffer(), 'deleteRenderbuffer');
      const attachment = depths[format] ?? GL.COLOR_ATTACHMENT0 + index;
      gl.bindRenderbuffer(GL.RENDERBUFFER, buffer);
      gl.renderbufferStorage(GL.RENDERBUFFER, format, width, height);
      gl.framebufferRenderbuffer(GL.FRAMEBUFFER, attachment, GL.RENDERBUFFER, buffer);
      if (!depths[format]) outputs.push(attachment);
    }
    if (outputs.length > 1) gl.drawBuffers(outputs);
    this.openUp();
  }

  /** Lets every fragment be written as it is. */
  openUp(): void {
    const { gl } = this;
    for (const name of [GL.BLEND, GL.SCISSOR_TEST, GL.STENCIL_TEST, GL.SAMPLE_ALPHA_TO_COVERAGE, GL.RASTERIZER_DISCARD])
      gl.disable(name);
    gl.colorMask(true, true, true, true);
    gl.depthMask(true);
  }

  /** Adds each fragment to what is there. */
  add(): void {
    const { gl } = this;
    this.blending ??= Object.entries(BLEND_SETTERS).map(([setter, names]) => [setter, parametersOf(gl, names)]);
    gl.enable(GL.BLEND);
    gl.blendEquation(GL.FUNC_ADD);
    gl.blendFunc(GL.ONE, GL.ONE);
  }

  /** Begins to link a program, and returns what waits for it. */
  link({ vertexCode, fragmentCode, feedback }: Shaders, attributes = new Map<string, number>()): () => Variant {
    const { gl } = this;
    const program = gl.createProgram();
    for (const [type, code] of [
      [GL.VERTEX_SHADER, vertexCode],
      [GL.FRAGMENT_SHADER, fragmentCode],
    ] as const) {
      const shader = this.scratch(gl.createShader(type) as WebGLShader, 'deleteShader');
      gl.shaderSource(shader, code);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    for (const [name, location] of attributes) gl.bindAttribLocation(program, location, name);
    if (feedback) gl.transformFeedbackVaryings(program, [feedback], GL.INTERLEAVED_ATTRIBS);
    gl.linkProgram(program);
    const locations = new Map<string, WebGLUniformLocation | null>();
    const locate = (name: string): WebGLUniformLocation | null => {
      if (!locations.has(name)) locations.set(name, gl.getUniformLocation(program, name));
      return locations.get(name) ?? null;
    };
    let linked: Variant | undefined;
    return () => {
      if (!linked && !gl.getProgramParameter(program, GL.LINK_STATUS)) throw unreadable(logOf(gl, program));
      linked ??= { program, blockNames: blockNamesOf(gl, program), locate };
      return linked;
    };
  }

  activate({ program }: Variant): void {
    // biome-ignore lint/correctness/useHookAtTopLevel: WebGL's method is no React hook.
    this.gl.useProgram(program);
  }

  /** As `link`, for each command. The browser compiles side by side those that are begun before any is waited for. */
  linkAll(commands: GlCommand[], vary: Vary): (() => Variant)[] {
    const known = this.variants.get(vary) ?? new WeakMap();
    this.variants.set(vary, known);
    return commands.map(({ pipeline: { program } }) => {
      if (!known.has(program)) known.set(program, this.link(vary(program), program.attributes));
      return known.get(program) as () => Variant;
    });
  }

  /** Sets all that the command ran under, but for what `openUp` lifts. */
  prepare(command: GlCommand, vary: Vary): Variant {
    const { gl } = this;
    const { program } = command.pipeline;
    const variant = this.linkAll([command], vary)[0]();
    this.activate(variant);
    this.state.apply(command.bindings, this.bound);
    this.bound = command.bindings;
    this.openUp();
    for (const [name, method, args] of command.uniforms) {
      const location = variant.locate(name);
      if (location) invoke(gl, method, [location, ...args]);
    }
    gl.uniform1i(variant.locate('sc_drawId'), command.args[5]);
    for (const [index, name] of variant.blockNames.entries())
      gl.uniformBlockBinding(variant.program, index, command.blockBindings[program.blockNames.indexOf(name)] ?? 0);
    gl.bindBuffer(GL.ELEMENT_ARRAY_BUFFER, command.elements);
    for (let index = 0; index < this.attributeCount; index++) {
      const { isEnabled, buffer = null, pointer, divisor = 0 } = command.attributes[index] ?? {};
      gl[isEnabled ? 'enableVertexAttribArray' : 'disableVertexAttribArray'](index);
      if (!isEnabled || !pointer) continue;
      gl.bindBuffer(GL.ARRAY_BUFFER, buffer);
      invoke(gl, ...pointer);
      gl.vertexAttribDivisor(index, divisor);
    }
    return variant;
  }

  issue({ args: [mode, first, count, instances, indexType], pipeline, owner }: GlCommand): void {
    if (indexType) this.gl.drawElementsInstanced(mode, count, indexType, first, instances);
    else this.gl.drawArraysInstanced(mode, first, count, instances);
    // Where the page has errors of its own, a draw that is refused here was refused there too.
    const refusal = isSuspect(this.gl) && refusalOf(this.gl, pipeline.program, owner);
    if (refusal) throw new PageProblem('validation', refusal);
  }

  /** Four values for each pixel of the bound framebuffer, from the top row. */
  read<Values extends Uint8Array | Uint32Array | Float32Array>(values: Values, width: number, height: number): Values {
    const isWords = values instanceof Uint32Array;
    const type = isWords ? GL.UNSIGNED_INT : values instanceof Uint8Array ? GL.UNSIGNED_BYTE : GL.FLOAT;
    this.gl.readPixels(0, 0, width, height, isWords ? GL.RGBA_INTEGER : GL.RGBA, type, values);
    const upwards = values.slice();
    for (let row = 0; row < height; row++)
      values.set(upwards.subarray(row * width * 4, (row + 1) * width * 4), (height - 1 - row) * width * 4);
    return values;
  }

  private saveBindings(): () => void {
    const { gl } = this;
    const bound = (name: number): object | null => gl.getParameter(name);
    const calls: [string, unknown[]][] = [
      ['bindVertexArray', [bound(GL.VERTEX_ARRAY_BINDING)]],
      ['useProgram', [bound(GL.CURRENT_PROGRAM)]],
      ['activeTexture', [bound(GL.ACTIVE_TEXTURE)]],
      ['bindRenderbuffer', [GL.RENDERBUFFER, bound(GL.RENDERBUFFER_BINDING)]],
      ['bindTransformFeedback', [GL.TRANSFORM_FEEDBACK, bound(GL.TRANSFORM_FEEDBACK_BINDING)]],
    ];
    for (const name of ['DRAW_FRAMEBUFFER', 'READ_FRAMEBUFFER'] as const)
      calls.push(['bindFramebuffer', [GL[name], bound(GL[`${name}_BINDING`])]]);
    for (const name of ['ARRAY_BUFFER', 'UNIFORM_BUFFER', 'COPY_READ_BUFFER', 'PIXEL_PACK_BUFFER'] as const)
      calls.push(['bindBuffer', [GL[name], bound(GL[`${name}_BINDING`])]]);
    return () => {
      for (const call of [...calls, ...(this.blending ?? [])]) invoke(gl, ...call);
      this.blending = undefined;
    };
  }
}
