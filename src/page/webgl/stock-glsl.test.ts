import { describe, expect, test } from 'vitest';
import { discardsOfItsOwn, filtersOfItsOwn, movesVertices } from './stock-glsl.ts';

describe.each(['three-r125', 'three-r150', 'three-r176', 'three', 'three-r188'])('%s', async (name) => {
  const { ShaderChunk, ShaderLib } = await import(name);
  const resolved = (code) => code.replace(/#include <(\w+)>/g, (_, chunk) => resolved(ShaderChunk[chunk]));

  test.each(['basic', 'lambert', 'phong', 'physical', 'toon', 'depth', 'shadow'])('%s is stock', (material) => {
    expect(movesVertices(resolved(ShaderLib[material].vertexShader))).toBe(false);
    expect(discardsOfItsOwn(resolved(ShaderLib[material].fragmentShader))).toBe(false);
    expect(filtersOfItsOwn(resolved(ShaderLib[material].fragmentShader))).toBe(false);
  });

  test('what an author adds is seen', () => {
    const { vertexShader, fragmentShader } = ShaderLib.physical;
    expect(movesVertices(resolved(vertexShader.replace('<begin_vertex>', '$&\ntransformed.x += sin(t);')))).toBe(true);
    expect(discardsOfItsOwn(resolved(fragmentShader.replace('<map_fragment>', '$&\nif (a < b) discard;')))).toBe(true);
    const softened = resolved(fragmentShader).replace(
      'if ( frustumTest ) {',
      '$& return soften( shadowMap, shadowCoord );',
    );
    expect(filtersOfItsOwn(softened)).toBe(true);
  });
});
