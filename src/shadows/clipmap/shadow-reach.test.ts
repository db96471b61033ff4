import fc from 'fast-check';
import { Box3, PerspectiveCamera, Vector3 } from 'three/webgpu';
import { expect, it } from 'vitest';
import { sliceInView } from '../core/view-slice.ts';
import { shadesBetween } from './shadow-reach.ts';

const real = (min, max) => fc.integer({ min: 0, max: 1e6 }).map((step) => min + ((max - min) * step) / 1e6);
const vector = (size) => fc.tuple(...Array(3).fill(real(-size, size))).map((xyz) => new Vector3(...xyz));
const boxAt = (centre) => new Box3().setFromCenterAndSize(centre, new Vector3(1, 2, 1));

it('keeps every caster that shades a point of the picture, in the level of that point', () => {
  const pixel = fc.tuple(real(-1, 1), real(-1, 1), real(0.5, 300));
  const travel = vector(1).filter((way) => way.length() > 0.01);
  const property = fc.property(
    real(20, 110),
    vector(3),
    pixel,
    travel,
    real(0, 200),
    (fov, turn, [x, y, depth], way, run) => {
      const camera = new PerspectiveCamera(fov, 16 / 9, 0.1, 500);
      camera.position.set(30, 5, -70);
      camera.rotation.setFromVector3(turn);
      camera.updateMatrixWorld();
      const top = depth * Math.tan((fov * Math.PI) / 360);
      const point = new Vector3((x * top * 16) / 9, y * top, -depth);
      const { centre, radius } = sliceInView(camera, 0, 1);
      let reach = 0.1;
      while (point.distanceTo(centre.clone().multiplyScalar(reach)) > radius * reach) reach *= 2;
      const caster = camera.localToWorld(point).addScaledVector(way.normalize(), -run);
      return shadesBetween(camera, way)(boxAt(caster), reach / 2, reach);
    },
  );
  fc.assert(property, { seed: 5, numRuns: 1000 });
});

it('leaves a walker out of the levels far beyond its shadow, and one behind the camera out of all', () => {
  const camera = new PerspectiveCamera(50, 16 / 9, 0.1, 500);
  camera.position.y = 2;
  camera.updateMatrixWorld();
  const shades = shadesBetween(camera, new Vector3(0.3, -1, 0).normalize());
  const reachesOf = (z) => [8, 16, 32, 64, 128].filter((to) => shades(boxAt(new Vector3(0, 1, z)), to / 2, to));
  expect([reachesOf(-40), reachesOf(20)]).toEqual([[32], []]);
});
