import { inVersion3 } from '../glsl-version.ts';
import { GL, type Gl, invoke } from './context.ts';

/** The extensions of WebGL 1 whose members WebGL 2 has itself, without the vendor's suffix. */
const CORE_EXTENSION =
  /^(ANGLE_instanced_arrays|EXT_(blend_minmax|frag_depth|shader_texture_lod)|WEBGL_(color_buffer_float|depth_texture)|OES_(element_index_uint|standard_derivatives|texture_float|texture_half_float(_linear)?|vertex_array_object))$/;
const VENDOR_SUFFIX = /_?(ANGLE|EXT|OES|WEBGL)$/;

const underlying = new WeakMap<object, Gl>();

/** The context that does the work of the one that a renderer holds. */
export const contextBehind = (context: Gl): Gl => underlying.get(context) ?? context;

/** WebGL 1 takes a texture's size of texel from its type. */
function sizedFormat(format: number, type: number): number {
  if (format === GL.DEPTH_STENCIL) return GL.DEPTH24_STENCIL8;
  if (format === GL.DEPTH_COMPONENT) return type === GL.UNSIGNED_SHORT ? GL.DEPTH_COMPONENT16 : GL.DEPTH_COMPONENT24;
  const channels = { [GL.RGB]: 'RGB', [GL.RGBA]: 'RGBA' }[format];
  const bits = { [GL.HALF_FLOAT]: 16, [GL.FLOAT]: 32 }[type];
  return Reflect.get(GL, `${channels}${bits}F`) ?? format;
}

/** A context of WebGL 1 that draws with one of WebGL 2, which the probes can follow and replay. */
export function asWebGl1(gl: Gl): WebGLRenderingContext {
  // A method is looked up at each call, since the probes wrap them later.
  const memberOf = (name: string): unknown => {
    const member = Reflect.get(gl, name);
    return typeof member === 'function' ? (...args: unknown[]) => invoke(gl, name, args) : member;
  };
  const core = new Proxy({}, { get: (_, name) => memberOf(String(name).replace(VENDOR_SUFFIX, '')) });
  const own: Record<string | symbol, unknown> = {
    constructor: WebGLRenderingContext,
    getExtension: (name: string) => (CORE_EXTENSION.test(name) ? core : gl.getExtension(name)),
    shaderSource(shader: WebGLShader, source: string) {
      const isVertex = gl.getShaderParameter(shader, GL.SHADER_TYPE) === GL.VERTEX_SHADER;
      gl.shaderSource(shader, inVersion3(source, isVertex ? 'vertex' : 'fragment'));
    },
    texImage2D: (...args: number[]) =>
      invoke(gl, 'texImage2D', args.with(2, sizedFormat(args[2], args[args.length === 6 ? 4 : 7]))),
  };
  const context = Object.create(WebGLRenderingContext.prototype);
  for (const [name, { value, get }] of Object.entries(
    Object.getOwnPropertyDescriptors(WebGLRenderingContext.prototype),
  )) {
    if (get) Object.defineProperty(context, name, { get: () => memberOf(name) });
    else if (typeof value === 'function') context[name] = own[name] ?? memberOf(name);
  }
  gl.getExtension('EXT_color_buffer_float');
  underlying.set(context, gl);
  return context;
}
