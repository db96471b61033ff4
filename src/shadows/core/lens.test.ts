import { Box3, Vector3 } from 'three/webgpu';
import { expect, test } from 'vitest';
import { perspectiveLens } from './lens.ts';
import { LightBasis } from './light-basis.ts';

const basis = new LightBasis(new Vector3(0, 0, -1), new Vector3(1e5, 0, 0));
const lens = perspectiveLens(basis, { near: 1, far: 100, focalTexels: 50, size: 100 });
const box = (min, max) => new Box3(new Vector3(...min), new Vector3(...max)).translate(basis.anchor);

test('a box dirties the texels that it covers, none out of sight, and all if it reaches behind the light', () => {
  expect(lens.texelsOf(box([1.1, 1.1, -10], [2.1, 2.1, -10]))).toEqual({ x0: 54, y0: 38, x1: 62, y1: 46 });
  expect(lens.texelsOf(box([30, 0, -10], [31, 1, -9]))).toBeNull();
  expect(lens.texelsOf(box([1, 1, -10], [2, 2, 10]))).toBe(lens.tile);
  expect(lens.texelsOf(box(Array(3).fill(-Infinity), Array(3).fill(Infinity)))).toBe(lens.tile);
});

test('a region sees only the casters over it', () => {
  const upperRight = lens.frustumOf({ x0: 50, y0: 0, x1: 100, y1: 50 });
  expect(upperRight.intersectsBox(box([1, 1, -10], [2, 2, -9]))).toBe(true);
  expect(upperRight.intersectsBox(box([1, -2, -10], [2, -1, -9]))).toBe(false);
});

test('reversed depth is 1 at the near plane and 0 at the far one', () => {
  const depthAt = (z) => new Vector3(0, 0, z).applyMatrix4(lens.projectionOf(lens.tile, true)).z;
  expect(depthAt(-1)).toBeCloseTo(1, 12);
  expect(depthAt(-100)).toBeCloseTo(0, 12);
});
