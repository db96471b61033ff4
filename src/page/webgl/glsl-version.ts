import { withoutComments } from './stock-glsl.ts';

export type ShaderStage = 'vertex' | 'fragment';

/** A function and no macro, since a shader of version 1 may call a variable `texture`. */
const reader = (name: string, builtIn: string, ...types: string[]): string =>
  `highp vec4 ${name}(${types.map((type, at) => `highp ${type} a${at}`)}) { return ${builtIn}(${types.map((_, at) => `a${at}`)}); }`;

const readersWith = (...bias: string[]): string[] => [
  reader('texture2D', 'texture', 'sampler2D', 'vec2', ...bias),
  reader('textureCube', 'texture', 'samplerCube', 'vec3', ...bias),
];

const COMMON = [
  ...readersWith(),
  '#define texture2DProj textureProj',
  '#define texture2DGradEXT textureGrad',
  ...['2DLod', '2DLodEXT', 'CubeLod', 'CubeLodEXT'].map((name) => `#define texture${name} textureLod`),
];

const PRELUDES = {
  vertex: ['#define attribute in', '#define varying out', ...COMMON],
  fragment: [
    '#define varying in',
    '#define gl_FragDepthEXT gl_FragDepth',
    ...COMMON,
    ...readersWith('float'),
    'out highp vec4 sc_oldColour;',
  ],
};

/** Names that were free in version 1, and are keywords or built-in functions in version 3. */
const TAKEN =
  /\b(sample|filter|smooth|centroid|layout|common|partition|active|patch|resource|uint)\b|\b(inverse|transpose|determinant|outerProduct|round|trunc|modf|isnan|isinf|a?(sin|cos|tan)h|texture(Size|Offset)?|texelFetch)(?=\s*\()/g;

/** A shader in GLSL ES 3.00, whichever version it was written in. */
export function inVersion3(source: string, stage: ShaderStage): string {
  if (/^\s*#version 300/.test(source)) return source;
  const code = withoutComments(source)
    .replace(/^\s*#\s*(version|extension).*/gm, '')
    .replace(/\b__VERSION__\b/g, '100')
    .replace(/\bgl_Frag(Color\b|Data\s*\[\s*0\s*\])/g, 'sc_oldColour')
    .replace(TAKEN, 'sc_old_$&');
  return ['#version 300 es', ...PRELUDES[stage], code].join('\n');
}

const SAMPLERS = ['sampler2D', 'samplerCube', 'sampler3D', 'sampler2DArray', 'sampler2DShadow'];

/** As three writes it from r161. With the default of `lowp`, NVIDIA's Vulkan driver loses the context. */
export function withPreciseSamplers(source: string): string {
  if (!/^\s*#version 300/.test(source) || /\bprecision \w+ sampler2D;/.test(source)) return source;
  return source.replace(/\bprecision \w+ int;/, `$&${SAMPLERS.map((type) => ` precision highp ${type};`).join('')}`);
}
