import { freeOrPostpone } from '../../renderer/postponed-frees.ts';
import { intercept } from '../../runtime/intercept.ts';
import { after, GL, type Gl, invoke, isProbing } from './context.ts';

/** Each setter of the state that a draw runs under, and the parameters that it sets. */
const SETTERS = {
  depthFunc: ['DEPTH_FUNC'],
  depthMask: ['DEPTH_WRITEMASK'],
  colorMask: ['COLOR_WRITEMASK'],
  cullFace: ['CULL_FACE_MODE'],
  frontFace: ['FRONT_FACE'],
  polygonOffset: ['POLYGON_OFFSET_FACTOR', 'POLYGON_OFFSET_UNITS'],
  stencilFunc: ['STENCIL_FUNC', 'STENCIL_REF', 'STENCIL_VALUE_MASK'],
  stencilOp: ['STENCIL_FAIL', 'STENCIL_PASS_DEPTH_FAIL', 'STENCIL_PASS_DEPTH_PASS'],
  stencilMask: ['STENCIL_WRITEMASK'],
  clearStencil: ['STENCIL_CLEAR_VALUE'],
  viewport: ['VIEWPORT'],
  scissor: ['SCISSOR_BOX'],
} as const;

const SWITCHES = [
  'BLEND',
  'CULL_FACE',
  'DEPTH_TEST',
  'POLYGON_OFFSET_FILL',
  'RASTERIZER_DISCARD',
  'SAMPLE_ALPHA_TO_COVERAGE',
  'SCISSOR_TEST',
  'STENCIL_TEST',
] as const;

const TEXTURE_TARGETS = ['TEXTURE_2D', 'TEXTURE_CUBE_MAP', 'TEXTURE_2D_ARRAY', 'TEXTURE_3D'] as const;
export const textureTargets = (): number[] => TEXTURE_TARGETS.map((name) => GL[name]);

export interface Attribute {
  isEnabled?: boolean;
  divisor?: number;
  buffer?: WebGLBuffer | null;
  pointer?: [method: string, args: unknown[]];
}

export interface VertexArray {
  /** An entry is replaced, never changed, so a shallow copy keeps them. */
  attributes: Attribute[];
  elements: WebGLBuffer | null;
}

/** What a draw runs under, but for its program and its vertex array. */
export interface Bindings {
  settings: Record<keyof typeof SETTERS, number[]>;
  switches: Record<(typeof SWITCHES)[number], boolean>;
  /** Four for each unit, in the order of `textureTargets`. */
  textures: (WebGLTexture | null)[];
  /** For each index of uniform buffers, the call that bound it. */
  blocks: [method: string, args: unknown[]][];
}

export const parametersOf = (gl: Gl, names: readonly (keyof typeof GL)[]): number[] =>
  names.flatMap((name) => {
    const value = gl.getParameter(GL[name] as number);
    return typeof value === 'object' ? [...value] : value;
  });

/** A copy of a context's state, kept as the page changes it: asking WebGL would wait for the GPU each time. */
export class GlState implements Bindings {
  readonly settings = {} as Bindings['settings'];
  readonly switches = {} as Bindings['switches'];
  readonly textures: Bindings['textures'] = [];
  readonly blocks: Bindings['blocks'] = [];
  vertexArray: VertexArray = { attributes: [], elements: null };
  program: WebGLProgram | null = null;
  private readonly gl: Gl;
  private readonly targets = textureTargets();
  private readonly deleted = new WeakSet<object>();

  constructor(gl: Gl, forReplay: boolean) {
    this.gl = gl;
    for (const name of Object.keys(SETTERS) as (keyof typeof SETTERS)[]) {
      this.settings[name] = parametersOf(gl, SETTERS[name]);
      after(gl, name, (args: number[]) => {
        this.settings[name] = args;
      });
    }
    const names = new Map(SWITCHES.map((name) => [GL[name] as number, name]));
    for (const name of SWITCHES) this.switches[name] = gl.isEnabled(GL[name]);
    for (const method of ['enable', 'disable'] as const) {
      after(gl, method, ([capability]: [number]) => {
        const name = names.get(capability);
        if (name) this.switches[name] = method === 'enable';
      });
    }
    after(gl, 'useProgram', ([program]: [WebGLProgram | null]) => {
      this.program = program;
    });
    if (!forReplay) return;
    this.watchTextures();
    this.watchBuffers();
  }

  copy(): Bindings {
    const { settings, switches, textures, blocks } = this;
    return { settings: { ...settings }, switches: { ...switches }, textures: textures.slice(), blocks: blocks.slice() };
  }

  /** Takes the context from one set of bindings to another. Call it within a probe. */
  apply({ settings, switches, textures, blocks }: Bindings, from: Bindings): void {
    const { gl, targets, deleted } = this;
    for (const [method, args] of Object.entries(settings)) invoke(gl, method, args);
    for (const name of SWITCHES) gl[switches[name] ? 'enable' : 'disable'](GL[name]);
    for (let slot = 0; slot < Math.max(textures.length, from.textures.length); slot++) {
      const texture = textures[slot];
      if (texture === from.textures[slot]) continue;
      gl.activeTexture(GL.TEXTURE0 + (slot >> 2));
      gl.bindTexture(targets[slot & 3], texture && !deleted.has(texture) ? texture : null);
    }
    blocks.forEach((call, index) => {
      if (call !== from.blocks[index] && !deleted.has(call[1][2] as WebGLBuffer)) invoke(gl, ...call);
    });
  }

  private watchTextures(): void {
    const { gl, targets } = this;
    let unit = gl.getParameter(GL.ACTIVE_TEXTURE) - GL.TEXTURE0;
    after(gl, 'activeTexture', ([active]: [number]) => {
      unit = active - GL.TEXTURE0;
    });
    after(gl, 'bindTexture', ([target, texture]: [number, WebGLTexture | null]) => {
      this.textures[unit * 4 + targets.indexOf(target)] = texture;
    });
    for (const method of ['deleteTexture', 'deleteBuffer'] as const) {
      after(gl, method, ([resource]: [object | null]) => resource && this.deleted.add(resource));
      intercept(gl, method, (free: (resource: object | null) => void, [resource]: [object | null]) =>
        isProbing() ? free(resource) : freeOrPostpone(() => free(resource)),
      );
    }
  }

  private watchBuffers(): void {
    const { gl } = this;
    const arrays = new WeakMap<object, VertexArray>([[gl, this.vertexArray]]);
    let vertexBuffer: WebGLBuffer | null = null;
    const change = (index: unknown, fields: Attribute): void => {
      const { attributes } = this.vertexArray;
      attributes[index as number] = { ...attributes[index as number], ...fields };
    };
    after(gl, 'bindVertexArray', ([array]: [object | null]) => {
      this.vertexArray = arrays.get(array ?? gl) ?? { attributes: [], elements: null };
      arrays.set(array ?? gl, this.vertexArray);
    });
    after(gl, 'bindBuffer', ([target, buffer]: [number, WebGLBuffer | null]) => {
      if (target === GL.ARRAY_BUFFER) vertexBuffer = buffer;
      if (target === GL.ELEMENT_ARRAY_BUFFER) this.vertexArray.elements = buffer;
    });
    after(gl, 'enableVertexAttribArray', ([index]) => change(index, { isEnabled: true }));
    after(gl, 'disableVertexAttribArray', ([index]) => change(index, { isEnabled: false }));
    after(gl, 'vertexAttribDivisor', ([index, divisor]: number[]) => change(index, { divisor }));
    for (const method of ['vertexAttribPointer', 'vertexAttribIPointer'] as const)
      after(gl, method, (args) => change(args[0], { buffer: vertexBuffer, pointer: [method, args] }));
    for (const method of ['bindBufferBase', 'bindBufferRange'] as const) {
      after(gl, method, (args) => {
        if (args[0] === GL.UNIFORM_BUFFER) this.blocks[args[1] as number] = [method, args];
      });
    }
  }
}
