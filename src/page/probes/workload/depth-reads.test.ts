import { expect, it } from 'vitest';
import { countDepthReads } from './depth-reads.ts';

const declarations = 'var map : texture_depth_2d; var albedo: texture_2d<f32>;';
const counted = (code) => countDepthReads(declarations + code, 'n()').slice(declarations.length);

it('counts reads of depth textures and no others', () => {
  expect(counted('1.0 / textureLoad( map, vec2i(uv), 0 ) + textureSample(albedo, s, uv).r')).toBe(
    '1.0 / (textureLoad( map, vec2i(uv), 0 ) * n()) + textureSample(albedo, s, uv).r',
  );
});

it("counts a read within another read's arguments", () => {
  expect(counted('textureGatherCompare(map, s, uv, textureLoad(map, at, 0)).x')).toBe(
    '(textureGatherCompare(map, s, uv, (textureLoad(map, at, 0) * n())) * n()).x',
  );
});
