import { CHUNK_LOOKUP, markTerms, openFragmentShader, openVertexShader } from './glsl.ts';
import type { Vary } from './replayer.ts';

const NOTE_TERMS = `
uniform ivec4 sc_firstMarks;
uniform ivec4 sc_endMarks;
uniform float sc_darkest;
uvec4 sc_visibility = uvec4(0u);
vec3 sc_normal = vec3(0.0);
vec3 sc_lookup = vec3(0.0);
int sc_enter(int mark) { return mark; }
vec3 sc_term(int mark, vec3 term) {
  float level = round(clamp(dot(term, vec3(1.0 / 3.0)), 0.0, 1.0) * 254.0);
  uvec4 isOurs = uvec4(greaterThanEqual(ivec4(mark), sc_firstMarks)) & uvec4(lessThan(ivec4(mark), sc_endMarks));
  sc_visibility = sc_visibility * (1u - isOurs) + isOurs * (1u + uint(level));
  if (sc_darkest < 0.0 || isOurs.x == 0u) return term;
  return vec3(level / 254.0 > 0.5 + 0.5 * sc_darkest ? sc_darkest : 1.0);
}
float sc_term(int mark, float term) { return sc_term(mark, vec3(term)).x; }
vec4 sc_term(int mark, vec4 term) { return vec4(sc_term(mark, term.rgb), term.a); }`;

const WRITE_TEXEL = `
uniform uint sc_draw;
uniform float sc_leastAlpha;
uniform bool sc_blends;
uniform bool sc_isEncoded;
uniform bool sc_isPerspective;
uniform vec4 sc_viewport;
uniform vec3 sc_scale;
uniform vec3 sc_shift;
layout(location = 0) out uvec4 sc_words;
layout(location = 1) out uvec4 sc_shading;

vec3 sc_viewPosition() {
  vec2 ndc = ((gl_FragCoord.xy - sc_viewport.xy) / sc_viewport.zw - 0.5) * 2.0;
  if (sc_isPerspective) return vec3((ndc + sc_shift.xy) / sc_scale.xy, -1.0) / gl_FragCoord.w;
  return (vec3(ndc, gl_FragCoord.z) - sc_shift) / sc_scale;
}

uint sc_packDirection(vec3 direction, uint bits) {
  vec3 unit = direction / max(dot(abs(direction), vec3(1.0)), 1e-30);
  vec2 folded = (1.0 - abs(unit.yx)) * (step(0.0, unit.xy) * 2.0 - 1.0);
  uvec2 levels = uvec2(round(((unit.z >= 0.0 ? unit.xy : folded) * 0.5 + 0.5) * float((1u << bits) - 1u)));
  return levels.x | (levels.y << bits);
}

uint sc_packColour(vec4 colour) {
  vec3 rgb = clamp(colour.rgb, 0.0, 65000.0);
  if (sc_blends) rgb = mix(vec3(sc_isEncoded ? 0.735 : 0.5), rgb, clamp(colour.a, 0.0, 1.0));
  if (sc_isEncoded) rgb = mix(rgb / 12.92, pow((min(rgb, 1.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, rgb));
  float exponent = max(floor(log2(max(max(rgb.r, rgb.g), max(rgb.b, 1e-9)))) + 16.0, 0.0);
  uvec3 levels = min(uvec3(round(rgb * exp2(24.0 - exponent))), 511u);
  return levels.r | (levels.g << 9u) | (levels.b << 18u) | (uint(exponent) << 27u);
}

void main() {
  vec3 sc_point = sc_viewPosition();
  vec3 sc_face = cross(normalize(dFdx(sc_point)), normalize(dFdy(sc_point)));
  SC_START_LOOKUP
  sc_main();
  if (max(SC_COLOUR.a, 0.0) < sc_leastAlpha) discard;
  sc_words = uvec4(
    floatBitsToUint(-sc_point.z),
    sc_draw | (sc_packDirection(dot(sc_normal, sc_normal) > 0.0 ? sc_normal : sc_face, 6u) << 20u),
    sc_packDirection(sc_face, 16u),
    sc_visibility.x | (sc_visibility.y << 8u) | (sc_visibility.z << 16u) | (sc_visibility.w << 24u)
  );
  sc_shading = uvec4(sc_packColour(SC_COLOUR), sc_lookup == vec3(0.0) ? uvec3(0xffffffffu) : floatBitsToUint(sc_lookup));
  if (sc_darkest >= 0.0) sc_words = sc_shading;
}`;

/** Where node materials, and then the chunks of `WebGLRenderer`, settle the normal that they shade with. */
const NORMAL_WRITE = /(?<=^\s*(?:normalView|transformedNormalView) =|vec3 geometryNormal =|geometry\.normal =) /gm;
const LOOKUP_WRITE = /(?<=^\s*shadowPositionWorld =) /gm;
/** The chunks spare themselves the term where a light gives nothing. Node materials do not, and no term would read as a gap. */
const WITHIN_REACH = /directLight\.visible(?= && receiveShadow|, receiveShadow| \) \) \?)/g;

/**
 * The material's own shader, made to write the texel that `model/geometry/surface.ts` describes, and then its
 * colour and the point at which it looks shadows up. A draw that has a `darkest` writes the latter alone.
 */
export const surfaceVariant: Vary = ({ vertexCode, fragmentCode }) => {
  const hasChunks = vertexCode.includes(CHUNK_LOOKUP);
  const noted = markTerms(fragmentCode)
    .replace(WITHIN_REACH, 'true')
    .replace(NORMAL_WRITE, ' sc_normal = ')
    .replace(LOOKUP_WRITE, ' sc_lookup = ');
  const vertex = vertexCode.replace(CHUNK_LOOKUP, '$& sc_world = worldPosition.xyz;');
  const start = hasChunks
    ? 'in vec3 sc_world;\n#define SC_START_LOOKUP sc_lookup = sc_world;'
    : '#define SC_START_LOOKUP';
  return {
    vertexCode: `${openVertexShader(vertex, 'out vec3 sc_world;')}void main() { sc_world = vec3(0.0); sc_main(); }`,
    fragmentCode: `${openFragmentShader(noted, NOTE_TERMS)}${start}${WRITE_TEXEL}`,
  };
};
