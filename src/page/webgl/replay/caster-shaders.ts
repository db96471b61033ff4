import { DITHER_SIDE } from '../../renderer/caster-geometry.ts';
import { CHUNK_LOOKUP, markVaryings, openFragmentShader, openVertexShader } from './glsl.ts';
import type { Vary } from './replayer.ts';

/** Each question is one point on a target this wide. */
export const ROW_POINTS = 256;
/** Varyings come as attributes and go on as varyings, and WebGL 2 guarantees 15 of those. */
export const MAX_CELLS = 15;
/** With a varying's name, a uniform: whether to store it, or which cell holds it. */
export const CELL_PREFIX = 'sc_cell_';

const componentsOf = (type: string): number => Number(/vec(\d)/.exec(type)?.[1] ?? 1);

const ifInForce = (names: string[], lineFor: (name: string) => string): string =>
  names.map((name) => `#ifdef SC_VARYING_${name}\n${lineFor(name)}\n#endif`).join('\n');

/** The caster's own vertex shader, made to store where each vertex went, or one thing that it hands on. */
export const vertexVariant: Vary = ({ vertexCode }) => {
  const asCell = (name: string, type: string): string => `vec4(${name}${', 0'.repeat(4 - componentsOf(type))})`;
  const noted = vertexCode.replace(CHUNK_LOOKUP, '$& sc_world = vec4(worldPosition.xyz, 1.0);');
  const [code, names] = markVaryings(openVertexShader(noted, 'vec4 sc_world = vec4(0.0);'), 'vertex', asCell);
  return {
    vertexCode: `${code}
${ifInForce(names, (name) => `uniform bool ${CELL_PREFIX}${name};`)}
uniform bool sc_isUnbent;
uniform mat4 sc_worldToClip;
out vec4 sc_stored;
void main() {
sc_main();
sc_stored = sc_isUnbent && sc_world.w > 0.0 ? sc_worldToClip * sc_world : gl_Position;
${ifInForce(names, (name) => `if (${CELL_PREFIX}${name}) sc_stored = SC_VARYING_${name};`)}
}`,
    fragmentCode: '#version 300 es\nout highp vec4 colour;\nvoid main() { colour = vec4(0.0); }',
    feedback: 'sc_stored',
  };
};

const CELLS = Array.from({ length: MAX_CELLS }, (_, index) => index);

/** The cells take every varying, so `w` carries the point's corner of its quad, and its dither pixel. */
const POINTS = `#version 300 es
uniform int sc_rows;
layout(location = ${MAX_CELLS}) in float sc_dither;
${CELLS.map((index) => `layout(location = ${index}) in vec4 sc_in${index};`).join('\n')}
flat out vec4 sc_cells[${MAX_CELLS}];
void main() {
  ${CELLS.map((index) => `sc_cells[${index}] = sc_in${index};`).join(' ')}
  vec2 pixel = vec2(gl_VertexID % ${ROW_POINTS}, gl_VertexID / ${ROW_POINTS}) + 0.5;
  ivec2 corner = ivec2(pixel.x, float(sc_rows) - pixel.y) & 1;
  float w = 1.0 + float(corner.x + 2 * corner.y) + 4.0 * sc_dither;
  gl_Position = w * vec4((pixel / vec2(${ROW_POINTS}, sc_rows) - 0.5) * vec2(2.0, -2.0), 0.5, 1.0);
  gl_PointSize = 1.0;
}`;

/** A hashed alpha is a blend drawn as noise, so the test is made to note the alpha and keep the fragment. */
const ALPHA_HASH = /([\w.]+) < getAlphaHashThreshold\(/g;
const NOTE_ALPHA =
  'float sc_hashedAlpha = 1.0;\nfloat sc_noteAlpha(float alpha) { sc_hashedAlpha = alpha; return 2.0; }';

/** The caster's own fragment shader, run at the very points where rays meet its triangles. */
export const opacityVariant: Vary = ({ fragmentCode }) => {
  const opened = openFragmentShader(
    fragmentCode
      .replace(ALPHA_HASH, 'sc_noteAlpha($1) < getAlphaHashThreshold(')
      .replace(/\bgl_FragCoord\b/g, 'sc_pixel'),
    `${NOTE_ALPHA}\nvec4 sc_pixel;`,
  );
  const [code, names] = markVaryings(opened, 'fragment', (_, type) => type);
  return {
    vertexCode: POINTS,
    fragmentCode: `${code}
${ifInForce(names, (name) => `uniform int ${CELL_PREFIX}${name};`)}
uniform bool sc_blends;
flat in vec4 sc_cells[${MAX_CELLS}];
out uvec4 sc_answer;
// The tiny slope across the quad selects the sharpest mip and keeps derivatives from being zero. It leaves the
// point itself where it is, so that no answer depends on its question's place in the batch.
vec4 sc_sloped(vec4 cell, vec2 across) {
  return cell + (1.0 + abs(cell)) * 5e-6 * (across.x * vec4(1.0, 0.3, 0.6, 0.8) + across.y * vec4(0.2, 0.9, 0.5, 0.7));
}
void main() {
int sc_carried = int(round(1.0 / gl_FragCoord.w)) - 1;
vec2 sc_across = vec2((ivec2(gl_FragCoord.xy) & 1) - (ivec2(sc_carried, sc_carried >> 1) & 1));
sc_pixel = vec4(vec2((sc_carried >> 2) % ${DITHER_SIDE}, (sc_carried >> 2) / ${DITHER_SIDE}) + sc_across + 0.5, 0.75, 1.0);
${ifInForce(names, (name) => `${name} = SC_VARYING_${name}(sc_sloped(sc_cells[${CELL_PREFIX}${name}], sc_across));`)}
sc_main();
sc_answer = uvec4(floatBitsToUint(clamp(min(sc_hashedAlpha, sc_blends ? SC_COLOUR.a : 1.0), 0.0, 1.0)));
}`,
  };
};
