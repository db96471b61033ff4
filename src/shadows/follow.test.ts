import fc from 'fast-check';
import { DirectionalLight, Object3D, OrthographicCamera, PerspectiveCamera, Vector3 } from 'three';
import { expect, it } from 'vitest';
import { followShadow } from './follow.ts';

const metres = fc.integer({ min: -5000, max: 5000 }).map((tenths) => tenths / 10);
const places = fc.tuple(metres, metres, metres).map((xyz) => new Vector3(...xyz));
const lenses = fc.constantFrom(
  new PerspectiveCamera(20, 1, 0.1, 400),
  new PerspectiveCamera(90, 2, 0.1, 400),
  new OrthographicCamera(-10, 30, 5, -5, -20, 400),
);

/** A sun that rides along with `at`, as those of games do. Returns where a point lies in its map, from 0 to 1. */
function fitted(followed, at) {
  const sun = new DirectionalLight();
  new Object3D().add(sun, sun.target);
  sun.shadow.mapSize.set(1024, 512);
  sun.target.position.copy(at);
  sun.position.set(30, 50, 20).add(at);
  followShadow(sun, followed, { distance: 40 });
  sun.shadow.updateMatrices(sun);
  return (point) => point.clone().applyMatrix4(sun.shadow.matrix);
}

const isInside = (point) => point.toArray().every((value) => value >= -1e-9 && value <= 1 + 1e-9);

it('holds all that the camera sees up to the distance', () => {
  fc.assert(
    fc.property(lenses, places, places, (camera, eye, target) => {
      camera.position.copy(eye);
      camera.lookAt(target);
      const inMap = fitted(camera, target);
      for (const [x, y] of [-1, 1].flatMap((x) => [-1, 1].map((y) => [x, y]))) {
        const [near, far] = [-1, 1].map((z) => new Vector3(x, y, z).unproject(camera));
        const corner = near.clone().lerp(far, (40 - camera.near) / (camera.far - camera.near));
        expect([isInside(inMap(near)), isInside(inMap(corner))]).toEqual([true, true]);
      }
    }),
  );
});

it('moves in whole texels, however the camera and the light move', () => {
  const post = new Vector3(3, 1, -7);
  fc.assert(
    fc.property(lenses, fc.tuple(places, places), fc.tuple(places, places), (camera, ...poses) => {
      const [a, b] = poses.map(([eye, target]) => {
        camera.position.copy(eye);
        camera.lookAt(target);
        return fitted(camera, eye)(post);
      });
      for (const texels of [(a.x - b.x) * 1024, (a.y - b.y) * 512]) expect(texels).toBeCloseTo(Math.round(texels), 5);
    }),
  );
});

it('surrounds a player, and holds a tall caster on the way to the sun', () => {
  const player = new Object3D();
  player.position.set(200, 4, -90);
  const inMap = fitted(player, new Vector3());
  const from = (...offset) => isInside(inMap(new Vector3(...offset).add(player.position)));
  expect([from(39, 0, 0), from(0, 0, -39), from(60, 100, 40), from(90, 0, -90)]).toEqual([true, true, true, false]);
});

it('names a missing distance', () => {
  expect(() => followShadow(new DirectionalLight(), new Object3D(), {})).toThrow('positive `distance`, not undefined');
});
