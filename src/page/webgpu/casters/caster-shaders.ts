import { DITHER_SIDE } from '../../renderer/caster-geometry.ts';
import type { PipelineInfo } from '../api/pipelines.ts';
import type { Variant } from '../replay/replayer.ts';
import { callMain, opacityOf, openShader, type Parameter, withBuiltins } from '../replay/wgsl.ts';

/** Each vertex, or each question, is one point on a target this wide. */
export const ROW_POINTS = 2048;

const SWIZZLES = ['x', 'xy', 'xyz', 'xyzw'];
const componentsOf = (type: string): number => Number(/^vec(\d)/.exec(type)?.[1] ?? 1);
const varyingsOf = (pipeline: PipelineInfo): Parameter[] =>
  openShader(pipeline.fragmentCode).parameters.filter(({ builtin }) => !builtin);

/** Clipping planes may be applied by the rasteriser, from distances that only the vertex shader writes. */
function clipDistancesOf({ vertexCode }: PipelineInfo): { member: string; type: string; count: number } | null {
  const found = /@builtin\s*\(\s*clip_distances\s*\)\s*(\w+)\s*:\s*(array<\s*f32\s*,\s*(\d+)\s*>)/.exec(vertexCode);
  return found && { member: found[1], type: found[2], count: Number(found[3]) };
}

const cutsOf = (pipeline: PipelineInfo): number[] =>
  [0, 1].slice(0, Math.ceil((clipDistancesOf(pipeline)?.count ?? 0) / 4));

/** How many 16-byte cells one vertex's varyings take. */
export const cellsPerVertex = (pipeline: PipelineInfo): number => varyingsOf(pipeline).length + cutsOf(pipeline).length;

const pointCode = (group: number): string => `
struct ScDraw { firstPoint: u32, firstVertex: u32, vertexCount: u32, firstInstance: u32, firstCell: u32, keepsCells: u32, rows: u32 }
@group(${group}) @binding(0) var<uniform> sc_draw: ScDraw;
fn sc_place(point: u32) -> vec4f {
  let pixel = vec2f(vec2u(point % ${ROW_POINTS}u, point / ${ROW_POINTS}u)) + 0.5;
  return vec4f((pixel / vec2f(${ROW_POINTS}.0, f32(sc_draw.rows)) - 0.5) * vec2f(2.0, -2.0), 0.5, 1.0);
}`;

function asCell({ name, type }: Parameter): string {
  const count = componentsOf(type);
  return `vec4u(bitcast<${count === 1 ? 'u32' : `vec${count}u`}>(${name})${', 0u'.repeat(4 - count)})`;
}

/** The caster's own vertex shader, drawn as points that store where each vertex went and what it hands on. */
export function vertexVariant(pipeline: PipelineInfo, group: number): Variant {
  const shader = openShader(pipeline.vertexCode);
  const { declarations, names } = withBuiltins(shader, { vertex_index: 'u32', instance_index: 'u32' });
  const struct = new RegExp(`struct ${shader.returnType} \\{([^}]*)`);
  const members = struct.exec(shader.code)?.[1] ?? '';
  const position = /@builtin\s*\(\s*position\s*\)\s*(\w+)/.exec(members)?.[1];
  const firstFree = Math.max(-1, ...[...members.matchAll(/@location\s*\(\s*(\d+)/g)].map(([, at]) => Number(at))) + 1;
  const distances = clipDistancesOf(pipeline);
  const cuts = cutsOf(pipeline);
  const extras = ['sc_clip', ...cuts.map((cut) => `sc_cut${cut}`)]
    .map((name, index) => `@location(${firstFree + index}) @interpolate(flat, either) ${name}: vec4f,`)
    .join(' ');
  const distance = (index: number): string =>
    distances && index < distances.count ? `sc_out.${distances.member}[${index}]` : '1.0';
  const vertexCode = `${shader.code.replace(struct, `struct ${shader.returnType} { ${extras} $1`)}
${pointCode(group)}
@vertex fn main(${declarations}) -> ${shader.returnType} {
  var sc_out = ${callMain(shader)};
  ${cuts.map((cut) => `sc_out.sc_cut${cut} = vec4f(${[0, 1, 2, 3].map((lane) => distance(cut * 4 + lane))});`).join('\n')}
  ${distances ? `sc_out.${distances.member} = ${distances.type}();` : ''}
  sc_out.sc_clip = sc_out.${position};
  let sc_instance = ${names.instance_index} - sc_draw.firstInstance;
  sc_out.${position} = sc_place(sc_draw.firstPoint + sc_instance * sc_draw.vertexCount + ${names.vertex_index} - sc_draw.firstVertex);
  return sc_out;
}`;
  const varyings = varyingsOf(pipeline);
  const cells = [...varyings.map(asCell), ...cuts.map((cut) => `bitcast<vec4u>(sc_cut${cut})`)];
  const fragmentCode = `${pointCode(group)}
@group(${group}) @binding(1) var<storage, read_write> sc_clips: array<vec4f>;
@group(${group}) @binding(2) var<storage, read_write> sc_cells: array<vec4u>;
@fragment fn main(${extras} ${varyings.map(({ declaration }) => `${declaration},`).join(' ')} @builtin(position) sc_pixel: vec4f) -> @location(0) f32 {
  let sc_point = u32(sc_pixel.y) * ${ROW_POINTS}u + u32(sc_pixel.x);
  sc_clips[sc_point] = sc_clip;
  if (sc_draw.keepsCells == 1u) {
    let sc_first = sc_draw.firstCell + (sc_point - sc_draw.firstPoint) * ${cells.length}u;
    ${cells.map((cell, index) => `sc_cells[sc_first + ${index}u] = ${cell};`).join('\n')}
  }
  return 0.0;
}`;
  return {
    vertexCode,
    fragmentCode,
    vertexBuffers: pipeline.vertexBuffers,
    targets: [{ format: 'r8unorm' }],
    primitive: { topology: 'point-list' },
  };
}

/** A hashed alpha is a blend drawn as noise, so the threshold's function is made to note the alpha and keep the fragment. */
const ALPHA_HASH = /fn getAlphaHashThreshold\b/;
const NOTE_ALPHA = `fn getAlphaHashThreshold(position: vec3f) -> f32 { sc_hashedAlpha = DiffuseColor.w; return 0.0; }
fn sc_unusedThreshold`;

const BUILTIN_VALUES: Record<string, string> = { position: 'sc_pixel', front_facing: 'true' };

/** The caster's own fragment shader, run at the very points where rays meet its triangles. */
export function opacityVariant(pipeline: PipelineInfo, group: number): Variant {
  const shader = openShader(pipeline.fragmentCode.replace(ALPHA_HASH, NOTE_ALPHA));
  const varyings = varyingsOf(pipeline);
  const argument = (parameter: Parameter): string => {
    const { builtin, type, declaration } = parameter;
    if (builtin) return BUILTIN_VALUES[builtin] ?? `${type}()`;
    const cell = varyings.findIndex(({ name }) => name === parameter.name);
    const lanes = SWIZZLES[componentsOf(type) - 1];
    return declaration.includes('flat')
      ? `bitcast<${type}>(sc_cells[sc_corners.x + ${cell}u].${lanes})`
      : `sc_blend(${cell}u).${lanes}`;
  };
  const point =
    'struct ScPoint { @builtin(position) pixel: vec4f, @location(0) @interpolate(flat, either) query: u32 }';
  const vertexCode = `${pointCode(group)}
${point}
@vertex fn main(@builtin(vertex_index) query: u32) -> ScPoint { return ScPoint(sc_place(query), query); }`;
  const fragmentCode = `${shader.code}
${point}
struct ScQuery { corners: vec4u, weights: vec4f }
@group(${group}) @binding(1) var<storage, read> sc_queries: array<ScQuery>;
@group(${group}) @binding(2) var<storage, read> sc_cells: array<vec4u>;
var<private> sc_corners: vec4u;
var<private> sc_weights: vec2f;
var<private> sc_hashedAlpha = 1.0;
fn sc_blend(cell: u32) -> vec4f {
  let a = bitcast<vec4f>(sc_cells[sc_corners.x + cell]);
  return a + (bitcast<vec4f>(sc_cells[sc_corners.y + cell]) - a) * sc_weights.x + (bitcast<vec4f>(sc_cells[sc_corners.z + cell]) - a) * sc_weights.y;
}
@fragment fn main(sc_point: ScPoint) -> @location(0) f32 {
  sc_corners = sc_queries[sc_point.query].corners;
  // The tiny slope across the quad selects the sharpest mip and keeps derivatives from being zero. It leaves the
  // point itself where it is, so that no answer depends on its question's place in the batch.
  let sc_own = vec2f(vec2u(sc_point.query % ${ROW_POINTS}u, sc_point.query / ${ROW_POINTS}u));
  let sc_across = floor(sc_point.pixel.xy) - sc_own;
  sc_weights = sc_queries[sc_point.query].weights.xy + sc_across * 5e-5;
  let sc_pixel = vec4f(vec2f(vec2u(sc_corners.w % ${DITHER_SIDE}u, sc_corners.w / ${DITHER_SIDE}u)) + sc_across + 0.5, 0.5, 1.0);
  ${cutsOf(pipeline)
    .map((cut) => `if (any(sc_blend(${varyings.length + cut}u) < vec4f(0.0))) { discard; }`)
    .join('\n')}
  sc_main(${shader.parameters.map(argument).join(', ')});
  return saturate(min(sc_hashedAlpha, ${opacityOf(shader)}));
}`;
  return {
    vertexCode,
    fragmentCode,
    vertexBuffers: [],
    targets: [{ format: 'r32float' }],
    primitive: { topology: 'point-list' },
  };
}
