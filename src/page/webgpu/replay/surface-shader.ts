import { TERM_END, TERM_START } from '../../renderer/shadow-terms.ts';
import type { PipelineInfo } from '../api/pipelines.ts';
import { replayDepthStencil } from './redraw-view.ts';
import type { Variant } from './replayer.ts';
import { callMain, type OpenedShader, opacityOf, openShader, privateVariable, withBuiltins } from './wgsl.ts';

export const SURFACE_FORMATS: GPUTextureFormat[] = ['rgba32uint', 'r32uint'];

const probeCode = (group: number): string => `
struct ScDraw {
  marks: vec4u,
  draw: u32,
  leastAlpha: f32,
  isPerspective: u32,
  darkest: f32,
  viewport: vec4f,
  scale: vec4f,
  shift: vec4f,
}
@group(${group}) @binding(0) var<uniform> sc_draw: ScDraw;
var<private> sc_visibility: vec4u;

fn sc_isFlipped(mark: u32, value: f32) -> bool {
  let level = 1u + u32(round(saturate(value) * 254.0));
  sc_visibility = select(sc_visibility, vec4u(level), sc_draw.marks == vec4u(mark));
  return sc_draw.darkest >= 0.0 && sc_draw.marks.x == mark;
}
fn sc_flip(value: f32) -> f32 {
  return select(1.0, sc_draw.darkest, round(saturate(value) * 254.0) / 254.0 > 0.5 + 0.5 * sc_draw.darkest);
}
fn sc_float(mark: u32, term: f32) -> f32 { return select(term, sc_flip(term), sc_isFlipped(mark, term)); }
fn sc_vec3(mark: u32, term: vec3f) -> vec3f {
  let value = dot(term, vec3f(1.0 / 3.0));
  return select(term, vec3f(sc_flip(value)), sc_isFlipped(mark, value));
}
fn sc_vec4(mark: u32, term: vec4f) -> vec4f { return vec4f(sc_vec3(mark, term.rgb), term.a); }

fn sc_packColour(colour: vec3f) -> u32 {
  let linear = clamp(colour, vec3f(0.0), vec3f(65000.0));
  let exponent = max(floor(log2(max(max(linear.r, linear.g), max(linear.b, 1e-9)))) + 16.0, 0.0);
  let levels = min(vec3u(round(linear * exp2(24.0 - exponent))), vec3u(511u));
  return dot(levels, vec3u(1u, 1u << 9u, 1u << 18u)) | (u32(exponent) << 27u);
}

fn sc_viewPosition(fragment: vec4f) -> vec3f {
  let ndc = ((fragment.xy - sc_draw.viewport.xy) / sc_draw.viewport.zw - 0.5) * vec2f(2.0, -2.0);
  if (sc_draw.isPerspective == 1u) {
    return vec3f((ndc + sc_draw.shift.xy) / sc_draw.scale.xy, -1.0) / fragment.w;
  }
  return (vec3f(ndc, fragment.z) - sc_draw.shift.xyz) / sc_draw.scale.xyz;
}

fn sc_packDirection(direction: vec3f, bits: u32) -> u32 {
  let unit = direction / max(dot(abs(direction), vec3f(1.0)), 1e-30);
  let folded = (1.0 - abs(unit.yx)) * select(vec2f(-1.0), vec2f(1.0), unit.xy >= vec2f(0.0));
  let levels = vec2u(round((select(folded, unit.xy, unit.z >= 0.0) * 0.5 + 0.5) * f32((1u << bits) - 1u)));
  return levels.x | (levels.y << bits);
}
`;

const TERM = new RegExp(`${TERM_START.source}(.*?)${TERM_END.source}`, 'gs');

/** The colour that `sc_main` has just shaded. Of several outputs, the first need not be the picture. */
function colourOf(shader: OpenedShader): string {
  const members = new RegExp(`struct ${shader.returnType} \\{([^}]*)`).exec(shader.code)?.[1] ?? '';
  const only = /^(?!.*@location\s*\(\s*1).*@location\s*\(\s*0\s*\)\s*(\w+)\s*:\s*vec4<f32>/s.exec(members)?.[1];
  return only ? `sc_shaded.${only}` : (privateVariable(shader, 'Output') ?? `vec4f(vec3f(0.5), ${opacityOf(shader)})`);
}

/**
 * The material's own shader, made to write its colour and the texel that `model/geometry/surface.ts` describes. Where
 * the draw has a `darkest`, the texel is the point at which it looks shadows up.
 */
export function surfaceVariant(pipeline: PipelineInfo, group: number): Variant {
  const shader = openShader(pipeline.fragmentCode);
  const { declarations, names } = withBuiltins(shader, { position: 'vec4f' });
  const depthMember = /@builtin\s*\(\s*frag_depth\s*\)\s*(\w+)/.exec(shader.code)?.[1];
  const shadingNormal =
    privateVariable(shader, 'transformedNormalView') ?? privateVariable(shader, 'normalView') ?? 'sc_face';
  const lookup = privateVariable(shader, 'shadowPositionWorld')
    ? 'select(bitcast<vec3u>(shadowPositionWorld), vec3u(0xffffffffu), all(shadowPositionWorld == vec3f()))'
    : 'vec3u(0xffffffffu)';
  const shown = pipeline.blends ? 'mix(vec3f(0.5), sc_colour.rgb, saturate(sc_colour.a))' : 'sc_colour.rgb';
  const fragmentCode = `${shader.code.replace(TERM, 'sc_$3($1u, $2)')}
${probeCode(group)}
struct ScTexel {
  @location(0) words: vec4u,
  @location(1) colour: u32,
  ${depthMember ? '@builtin(frag_depth) depth: f32,' : ''}
}
@fragment fn main(${declarations}) -> ScTexel {
  let sc_point = sc_viewPosition(${names.position});
  let sc_face = cross(normalize(dpdy(sc_point)), normalize(dpdx(sc_point)));
  let sc_shaded = ${callMain(shader)};
  let sc_colour = ${colourOf(shader)};
  if (saturate(sc_colour.a) < sc_draw.leastAlpha) { discard; }
  let sc_normal = select(sc_face, ${shadingNormal}, dot(${shadingNormal}, ${shadingNormal}) > 0.0);
  var sc_words = vec4u(
    bitcast<u32>(-sc_point.z),
    sc_draw.draw | (sc_packDirection(sc_normal, 6u) << 20u),
    sc_packDirection(sc_face, 16u),
    dot(sc_visibility, vec4u(1u, 0x100u, 0x10000u, 0x1000000u)),
  );
  if (sc_draw.darkest >= 0.0) {
    sc_words = vec4u(0u, ${lookup});
  }
  return ScTexel(sc_words, sc_packColour(${shown})${depthMember ? `, sc_shaded.${depthMember}` : ''});
}`;
  const { depthCompare, depthBias, depthBiasSlopeScale } = pipeline.depthStencil ?? {};
  return {
    vertexCode: pipeline.vertexCode,
    vertexBuffers: pipeline.vertexBuffers,
    fragmentCode,
    targets: SURFACE_FORMATS.map((format) => ({ format, writeMask: pipeline.writesColour ? GPUColorWrite.ALL : 0 })),
    primitive: pipeline.primitive,
    depthStencil: {
      ...replayDepthStencil(pipeline),
      depthWriteEnabled: pipeline.writesDepth,
      depthCompare,
      depthBias,
      depthBiasSlopeScale,
    },
  };
}
