import { validationErrors } from '../../renderer/probe.ts';
import type { GlslTraits } from '../../three/glsl-traits.ts';
import { bendsView, discardsOfItsOwn, movesVertices } from '../stock-glsl.ts';
import { after, GL, type Gl } from './context.ts';

/** A uniform's name, and the call that last set it, without its location. */
export type UniformValue = [name: string, method: string, args: unknown[]];

interface Uniform {
  name: string;
  method: string;
  args: unknown[];
  /** three passes the same array for every matrix, so its numbers are copied here. */
  numbers: number[];
  /** Shared by all draws since the last write. */
  kept?: UniformValue;
}

export interface Sampler {
  name: string;
  count: number;
  /** Its place in `textureTargets`. */
  target: number;
  compares: boolean;
}

export const sourceOf = (gl: Gl, program: WebGLProgram, type: number): string => {
  const shader = gl.getAttachedShaders(program)?.find((each) => gl.getShaderParameter(each, GL.SHADER_TYPE) === type);
  return (shader && gl.getShaderSource(shader)) ?? '';
};

export const activeUniformsOf = (gl: Gl, program: WebGLProgram): WebGLActiveInfo[] =>
  Array.from(
    { length: gl.getProgramParameter(program, GL.ACTIVE_UNIFORMS) },
    (_, at) => gl.getActiveUniform(program, at) ?? [],
  ).flat();

export const blockNamesOf = (gl: Gl, program: WebGLProgram): string[] =>
  Array.from(
    { length: gl.getProgramParameter(program, GL.ACTIVE_UNIFORM_BLOCKS) },
    (_, at) => gl.getActiveUniformBlockName(program, at) ?? '',
  );

/** What the linker said, and the compiler before it. */
export const logOf = (gl: Gl, program: WebGLProgram): string =>
  [gl.getProgramInfoLog(program), ...(gl.getAttachedShaders(program) ?? []).map((each) => gl.getShaderInfoLog(each))]
    .join(' ')
    .replaceAll('\0', '')
    .trim();

function samplerOf({ name, size, type }: WebGLActiveInfo): Sampler[] {
  const kind = Object.keys(GL).find((key) => key.includes('SAMPLER_') && Reflect.get(GL, key) === type);
  if (!kind) return [];
  const target = ['CUBE', '2D_ARRAY', '3D'].findIndex((shape) => kind.includes(shape)) + 1;
  return [{ name, count: size, target, compares: kind.endsWith('SHADOW') }];
}

/** A linked program as the page made it. */
export class ProgramInfo {
  readonly vertexCode: string;
  readonly fragmentCode: string;
  readonly uniforms = new Map<string, Uniform>();
  readonly blockBindings: number[] = [];
  // The rest is known from its first draw on: asking earlier would wait for the compiler.
  isLinked?: boolean;
  attributes = new Map<string, number>();
  blockNames: string[] = [];
  samplers: Sampler[] = [];
  discards = false;
  isClipped = false;
  private knownTraits?: GlslTraits;

  constructor(gl: Gl, program: WebGLProgram) {
    this.vertexCode = sourceOf(gl, program, GL.VERTEX_SHADER);
    this.fragmentCode = sourceOf(gl, program, GL.FRAGMENT_SHADER);
  }

  get label(): string {
    const names = [...this.fragmentCode.matchAll(/#define SHADER_(?:TYPE|NAME) (.+)/g)];
    return names.at(-1)?.[1] ?? 'node material';
  }

  get traits(): GlslTraits {
    this.knownTraits ??= {
      movesVertices: movesVertices(this.vertexCode),
      bendsView: bendsView(this.vertexCode),
      discards: discardsOfItsOwn(this.fragmentCode),
    };
    return this.knownTraits;
  }

  inspect(gl: Gl, program: WebGLProgram): void {
    this.isLinked = gl.getProgramParameter(program, GL.LINK_STATUS) === true;
    if (gl.isContextLost()) return;
    if (!this.isLinked) validationErrors.add(`The shader of ${this.label} does not link: ${logOf(gl, program)}`);
    for (let at = 0; at < gl.getProgramParameter(program, GL.ACTIVE_ATTRIBUTES); at++) {
      const name = gl.getActiveAttrib(program, at)?.name ?? 'gl_';
      if (!name.startsWith('gl_')) this.attributes.set(name, gl.getAttribLocation(program, name));
    }
    const uniforms = activeUniformsOf(gl, program);
    const uses = (name: string): boolean => uniforms.some((uniform) => uniform.name === name);
    this.blockNames = blockNamesOf(gl, program);
    this.samplers = uniforms.flatMap(samplerOf);
    const code = this.fragmentCode;
    this.isClipped = uses('clippingPlanes[0]') || /\bclipped = \(|\bnode\w+\[ \w+ \]\.w.*\s+discard/.test(code);
    this.discards =
      this.isClipped || uses('alphaTest') || /#define (USE_ALPHAHASH|ALPHATEST)/.test(code) || this.traits.discards;
  }

  keepUniforms(): UniformValue[] {
    return Array.from(this.uniforms.values(), (uniform) => {
      const { name, method, args, numbers } = uniform;
      uniform.kept ??= [name, method, args.slice(1).map((arg) => (typeof arg === 'object' ? numbers.slice() : arg))];
      return uniform.kept;
    }).filter(([, method]) => method);
  }
}

const programs = new WeakMap<WebGLProgram, ProgramInfo>();

export function programInfo(gl: Gl, program: WebGLProgram): ProgramInfo | undefined {
  const info = programs.get(program);
  if (info && info.isLinked === undefined) info.inspect(gl, program);
  return info;
}

export function watchPrograms(gl: Gl, forReplay: boolean): void {
  after(gl, 'linkProgram', ([program]: [WebGLProgram]) => programs.set(program, new ProgramInfo(gl, program)));
  if (!forReplay) return;

  const uniforms = new WeakMap<object, Uniform>();
  after(gl, 'getUniformLocation', ([program, name]: [WebGLProgram, string], location) => {
    const known = programs.get(program)?.uniforms;
    if (!known || !location) return;
    const uniform = known.get(name) ?? { name, method: '', args: [], numbers: [] };
    known.set(name, uniform);
    uniforms.set(location, uniform);
  });
  after(gl, 'uniformBlockBinding', ([program, index, binding]: [WebGLProgram, number, number]) => {
    const bindings = programs.get(program)?.blockBindings;
    if (bindings && index !== GL.INVALID_INDEX) bindings[index] = binding;
  });
  for (const method of Object.keys(GL.prototype).filter((name) => /^uniform(Matrix)?\d/.test(name))) {
    const listAt = method.includes('Matrix') ? 2 : 1;
    const takesList = method.endsWith('v');
    after(gl, method as keyof Gl, (args) => {
      const uniform = uniforms.get(args[0] as object);
      if (!uniform) return;
      uniform.method = method;
      uniform.args = args;
      uniform.kept = undefined;
      if (!takesList) return;
      const list = args[listAt] as ArrayLike<number>;
      uniform.numbers.length = list.length;
      for (let at = 0; at < list.length; at++) uniform.numbers[at] = list[at];
    });
  }
}
