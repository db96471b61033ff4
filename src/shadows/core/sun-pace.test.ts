import fc from 'fast-check';
import { Box3, BoxGeometry, DirectionalLight, Mesh, PerspectiveCamera, Scene, Vector3 } from 'three/webgpu';
import { expect, it } from 'vitest';
import { CasterIndex } from './caster-index.ts';
import { CasterTracker } from './caster-tracker.ts';
import { LightBasis } from './light-basis.ts';
import { overlaps } from './rect.ts';
import { LAG_TEXELS, SunPace } from './sun-pace.ts';

const UP = new Vector3(0, 1, 0);

/** Turns a sun over a block that hangs above the ground. Returns a map's redraws, and its shadow's largest error. */
function turnOver(heightMetres, texelMetres, { turns = 200, rests = 0 } = {}) {
  const ground = Object.assign(new Mesh(new BoxGeometry(1000, 0, 1000)), { receiveShadow: true });
  const block = Object.assign(new Mesh(new BoxGeometry()), { castShadow: true });
  block.position.y = heightMetres;
  const sun = new DirectionalLight();
  sun.position.set(3, 4, 2);
  const scene = new Scene().add(ground, block, sun);
  const [tracker, pace] = [new CasterTracker(0), new SunPace()];
  let [drawn, redraws, worstTexels, lastTexels] = [null, 0, 0, 0];
  for (let update = 0; update < turns + rests; update++) {
    if (update < turns) sun.position.applyAxisAngle(UP, 2e-4);
    scene.updateMatrixWorld();
    tracker.scan(scene, new PerspectiveCamera());
    pace.follow(sun, tracker);
    const basis = pace.basisFor(drawn);
    if (basis !== drawn?.basis) redraws++;
    drawn = { basis, texelMetres };
    const { forward } = pace.basis;
    const shadow = block.position.clone().addScaledVector(forward, -heightMetres / forward.y);
    const offset = basis.toLight(shadow).sub(basis.toLight(block.position));
    lastTexels = Math.hypot(offset.x, offset.y) / texelMetres;
    worstTexels = Math.max(worstTexels, lastTexels);
  }
  return { redraws, worstTexels, lastTexels };
}

it.each([2, 20, 300])('keeps the shadow of a caster %i m up within the lag of its place', (heightMetres) => {
  for (const texelMetres of [0.03, 1]) expect(turnOver(heightMetres, texelMetres).worstTexels).toBeLessThan(LAG_TEXELS);
});

it('redraws a coarse map seldom, and catches up once the sun rests', () => {
  expect(turnOver(20, 1).redraws).toBeLessThan(turnOver(20, 0.03).redraws / 10);
  expect(turnOver(20, 1).lastTexels).toBeGreaterThan(0.01);
  expect(turnOver(20, 1, { rests: 40 }).lastTexels).toBeCloseTo(0, 9);
});

it('finds the casters of a basis that is turned from the one that they were filed in', () => {
  const point = (size) =>
    fc.tuple(...Array(3).fill(fc.integer({ min: -size, max: size }))).map((xyz) => new Vector3(...xyz));
  const property = fc.property(
    fc.array(point(300), { minLength: 40, maxLength: 40 }),
    point(5),
    point(200),
    (centres, turn, { x, y, z }) => {
      const direction = new Vector3(-30, -40, -20);
      const index = new CasterIndex(new LightBasis(direction));
      const basis = new LightBasis(direction.clone().add(turn));
      const casters = centres.map((centre) => ({
        bounds: new Box3().setFromCenterAndSize(centre, new Vector3(9, 30, 4)),
      }));
      for (const caster of casters) index.set(caster);
      const metres = { x0: x, y0: y, x1: x + 150, y1: y + 80 };
      const found = new Set();
      index.query(basis, metres, (caster) => found.add(caster));
      // A box's own corners decide, since its rectangle in one basis does not lie within that in another.
      const isOver = ({ bounds }) =>
        overlaps(basis.boundsOf(new Box3(bounds.min, bounds.min)), metres) ||
        overlaps(basis.boundsOf(new Box3(bounds.max, bounds.max)), metres);
      expect(casters.filter((caster) => isOver(caster) && !found.has(caster))).toEqual([]);
      const nears = [...found].map(({ bounds }) => basis.boundsOf(bounds).near);
      expect([...found].every(({ bounds }) => overlaps(basis.boundsOf(bounds), metres))).toBe(true);
      expect(index.nearestBefore(basis, metres, z + 1000)).toBe(Math.min(...nears));
    },
  );
  fc.assert(property, { seed: 3 });
});
