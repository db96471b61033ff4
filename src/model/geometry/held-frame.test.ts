import { expect, test } from 'vitest';
import { changedPixels } from './held-frame.ts';

const NORMALS = [
  [0, 1, 0],
  [1, 0, 0],
];
const sun = { type: 'directional', towardsLight: [0, 1, 0], shadowIntensity: 1, maps: [] };
const frameOf = (visibility) => ({
  lights: [sun],
  surface: {
    isSameAs: () => false,
    visibilityAt: () => visibility,
    depthAt: () => 1,
    pixelWidthAt: () => 0.01,
    positionAt: () => [0, 0, 0],
    faceNormalAt: (pixel) => NORMALS[pixel],
    shadingNormalAt: (pixel) => NORMALS[pixel],
  },
});

test('a change on a face that the light only grazes is not seen', () => {
  expect(changedPixels(frameOf(1), frameOf(0), 0, [0, 1])).toEqual([0]);
});
