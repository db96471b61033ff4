import { expect, test } from 'vitest';
import { inVersion3, withPreciseSamplers } from './glsl-version.ts';

test('a shader of version 1 keeps the names that version 3 has taken', () => {
  const code = inVersion3(
    `#extension GL_OES_standard_derivatives : enable
    uniform vec2 textureSize; mat3 transpose(mat3 m) { return m; }
    void main() { vec4 sample = vec4(textureSize, 0, 1); gl_FragData[ 0 ] = sample; }`,
    'fragment',
  );
  expect(code).toMatch(/^#version 300 es\n/);
  expect(code).not.toMatch(/#extension|gl_FragData|\b(sample|transpose)\b/);
  expect(code).toContain('uniform vec2 textureSize;');
  expect(inVersion3(code, 'fragment')).toBe(code);
});

test('samplers become precise unless the shader has chosen, or its version lacks their types', () => {
  const modern = '#version 300 es\nprecision mediump int;\n';
  expect(withPreciseSamplers(modern)).toContain('precision highp sampler2D;');
  for (const code of [`${modern}precision lowp sampler2D;`, 'precision highp int;'])
    expect(withPreciseSamplers(code)).toBe(code);
});
