import fc from 'fast-check';
import { DirectionalLight, PerspectiveCamera, SpotLight, Vector3 } from 'three/webgpu';
import { expect, it } from 'vitest';
import { LightBasis } from '../core/light-basis.ts';
import { contains, inflate } from '../core/rect.ts';
import { ClipmapShadowNode } from './clipmap-shadow-node.ts';
import { followWindow, layOut } from './layout.ts';
import { mapGrid, resolveOptions } from './options.ts';

const real = (min, max) => fc.integer({ min: 0, max: 1e6 }).map((step) => min + ((max - min) * step) / 1e6);
const triple = (size) => fc.tuple(real(-size, size), real(-size, size), real(-size, size));

it('keeps every receiver, with its filter, inside a page-aligned window of each level that reaches it', () => {
  const poses = fc.array(fc.tuple(triple(2), triple(3)), { minLength: 5, maxLength: 5 });
  const setup = fc.record({ mapSize: fc.constantFrom(128, 1024, 1152), distance: real(5, 3000), radius: real(0, 3) });
  const property = fc.property(setup, triple(1e5), real(20, 110), poses, (options, start, fov, path) => {
    const settings = resolveOptions(options);
    const grid = mapGrid(settings.mapSize, settings.radius);
    const basis = new LightBasis(new Vector3(-3, -4, -2));
    const camera = new PerspectiveCamera(fov, 16 / 9, 0.1, 5000);
    camera.position.fromArray(start);
    const windows = [];
    for (const [step, turn] of path) {
      camera.position.add(new Vector3(...step));
      camera.rotation.fromArray(turn);
      camera.updateMatrixWorld();
      for (const [index, { centreTexels, texelMetres, reachMetres }] of layOut(
        camera,
        Array(settings.levels).fill(basis),
        settings,
        grid,
      ).entries()) {
        windows[index] = followWindow(windows[index] ?? null, centreTexels, grid);
        expect(Math.abs(windows[index].x0 % grid.pageTexels)).toBe(0);
        const top = reachMetres * Math.tan((fov * Math.PI) / 360);
        for (const corner of [new Vector3(), new Vector3((top * 16) / 9, -top, -reachMetres)]) {
          const { x, y } = basis.toLight(camera.localToWorld(corner)).divideScalar(texelMetres);
          expect(contains(windows[index], inflate({ x0: x, y0: y, x1: x, y1: y }, grid.borderTexels - 0.01))).toBe(
            true,
          );
        }
      }
    }
  });
  fc.assert(property, { seed: 5 });
});

it('derives the number of levels from the distance', () => {
  expect([10, 128, 500, 4000].map((distance) => resolveOptions({ distance }).levels)).toEqual([4, 4, 6, 9]);
});

it.each([
  [undefined, 'distance must be a positive number of metres, not undefined'],
  [{ distance: Number.NaN }, 'distance must be'],
  [{ distance: '500' }, 'distance must be'],
  [{ distance: 50, mapSize: 1000 }, 'multiple of 64'],
  [{ distance: 50, levels: 2.5 }, 'levels must be a whole number'],
  [{ distance: 50, levels: 7, path: 'portable' }, 'from 1 to 6'],
  [{ distance: 50, path: 'atlas' }, 'path must be'],
  [{ distance: 50, fade: 0.8 }, 'fade must be'],
  [{ distance: 50, mapSize: 128, radius: 24 }, 'cannot nest'],
  [{ distance: 50, radius: 1, softness: 0.1 }, 'not both'],
  [{ distance: 50, cascades: 4 }, 'unknown option "cascades"'],
])('refuses %j and leaves the light alone', (options, message) => {
  const sun = new DirectionalLight();
  expect(() => new ClipmapShadowNode(sun, options)).toThrow(message);
  expect(sun.shadow.mapSize.x).toBe(512);
});

it('refuses any light but a sun', () => {
  expect(() => new ClipmapShadowNode(new SpotLight(), { distance: 50 })).toThrow('DirectionalLight, not SpotLight');
});

it('never restores a node that was disposed in the meantime', () => {
  const sun = new DirectionalLight();
  const nodes = [1, 2].map(
    () => Object.assign(sun.shadow, { shadowNode: new ClipmapShadowNode(sun, { distance: 50 }) }).shadowNode,
  );
  for (const node of nodes) node.dispose();
  expect(sun.shadow.shadowNode).toBeUndefined();
});
