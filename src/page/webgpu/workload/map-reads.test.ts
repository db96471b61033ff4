import { expect, it } from 'vitest';
import { boundTexturesOf, countReads } from './map-reads.ts';

const declarations = `@binding( 2 ) @group( 1 ) var map : texture_depth_2d;
@binding( 4 ) @group( 1 ) var moments : texture_2d<f32>;
@binding( 5 ) @group( 1 ) var ids : texture_2d<u32>;`;
const counted = (code) => countReads(declarations + code, (place) => `n(${place})`).slice(declarations.length);

it('finds the depth and float textures, with their bindings', () => {
  expect(boundTexturesOf(declarations)).toEqual([
    { name: 'map', group: 1, binding: 2, isDepth: true },
    { name: 'moments', group: 1, binding: 4, isDepth: false },
  ]);
});

it('counts reads of those and no others', () => {
  expect(counted('textureLoad( map, vec2i(uv), 0 ) + textureSample(moments, s, uv).r + textureLoad(ids, at, 0)')).toBe(
    '(textureLoad( map, vec2i(uv), 0 ) * n(0)) + (textureSample(moments, s, uv) * n(1)).r + textureLoad(ids, at, 0)',
  );
});

it("counts a read within another read's arguments", () => {
  expect(counted('textureGatherCompare(map, s, uv, textureLoad(map, at, 0)).x')).toBe(
    '(textureGatherCompare(map, s, uv, (textureLoad(map, at, 0) * n(0))) * n(0)).x',
  );
});

it('counts the reads of a function that is handed a depth texture', () => {
  expect(counted('fn tap(given: texture_depth_2d) -> f32 { return textureLoad(given, at, 0); }')).toContain(
    '(textureLoad(given, at, 0) * n(null))',
  );
});
