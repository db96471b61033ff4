import fc from 'fast-check';
import { PerspectiveCamera, Vector3 } from 'three/webgpu';
import { expect, test } from 'vitest';
import { LightBasis } from '../core/light-basis.ts';
import { contains, inflate, scale } from '../core/rect.ts';
import { viewSlice } from '../core/view-slice.ts';
import { borderTexels, fitFootprint, kernelRadiusTexels, SNAP_TEXELS } from './footprint.ts';

const basis = new LightBasis(new Vector3(-3, -4, -2));
const within = (limit) => fc.double({ min: -limit, max: limit, noNaN: true });
const poses = fc.array(fc.tuple(within(30), within(30), within(30), within(3), within(3)), { minLength: 2 });

test('through any flight, 100 km out, a cascade keeps its texel and grid, and holds its slice and border', () => {
  const property = fc.property(poses, fc.constantFrom(64, 300, 1024), within(20), (flight, size, radius) => {
    const border = borderTexels(kernelRadiusTexels(radius, size));
    const camera = new PerspectiveCamera(50, 16 / 9);
    let current = null;
    for (const [x, y, z, pitch, yaw] of flight) {
      camera.position.set(x + 1e5, y, z - 1e5);
      camera.rotation.set(pitch, yaw, 0);
      camera.updateMatrixWorld();
      const slice = viewSlice(camera, basis, 10, 40);
      const next = fitFootprint(current, slice, size, border);
      expect(next.texelMetres).toBe((current ?? next).texelMetres);
      expect([next.region.x0, next.region.y0].map((edge) => Math.abs(edge % SNAP_TEXELS))).toEqual([0, 0]);
      expect(contains(scale(inflate(next.region, -border), next.texelMetres), slice.bounds)).toBe(true);
      expect(fitFootprint(next, slice, size, border)).toBe(next);
      current = next;
    }
  });
  fc.assert(property, { seed: 1 });
});
