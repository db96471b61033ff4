import { BoxGeometry, DirectionalLight, Mesh, PerspectiveCamera, Scene, Vector3 } from 'three/webgpu';
import { expect, it } from 'vitest';
import { CasterTracker } from './caster-tracker.ts';
import { LAG_TEXELS, SunPace } from './sun-pace.ts';

const UP = new Vector3(0, 1, 0);

/** Turns a sun over a block that hangs above the ground. Returns the finest map's redraws, and its shadow's largest error. */
function turnOver(heightMetres, texelMetres, { turns = 200, rests = 0, maps = 1 } = {}) {
  const ground = Object.assign(new Mesh(new BoxGeometry(1000, 0, 1000)), { receiveShadow: true });
  const block = Object.assign(new Mesh(new BoxGeometry()), { castShadow: true });
  block.position.y = heightMetres;
  const sun = new DirectionalLight();
  sun.position.set(3, 4, 2);
  const scene = new Scene().add(ground, block, sun);
  const [tracker, pace] = [new CasterTracker(0), new SunPace()];
  let [drawn, redraws, mostAtOnce, worstTexels, lastTexels] = [Array(maps).fill(null), 0, 0, 0, 0];
  for (let update = 0; update < turns + rests; update++) {
    if (update < turns) sun.position.applyAxisAngle(UP, 2e-4);
    scene.updateMatrixWorld();
    tracker.scan(scene, new PerspectiveCamera());
    pace.follow(sun, tracker);
    const bases = pace.basesFor(drawn);
    const [basis] = bases;
    if (basis !== drawn[0]?.basis) redraws++;
    if (pace.isTurning) mostAtOnce = Math.max(mostAtOnce, bases.filter((each, at) => each !== drawn[at].basis).length);
    drawn = bases.map((each, at) => ({ basis: each, texelMetres: texelMetres * 2 ** at }));
    const { forward } = pace.basis;
    const shadow = block.position.clone().addScaledVector(forward, -heightMetres / forward.y);
    const offset = basis.toLight(shadow).sub(basis.toLight(block.position));
    lastTexels = Math.hypot(offset.x, offset.y) / texelMetres;
    worstTexels = Math.max(worstTexels, lastTexels);
  }
  return { redraws, mostAtOnce, worstTexels, lastTexels };
}

it.each([2, 20, 300])('keeps the shadow of a caster %i m up within the lag of its place', (heightMetres) => {
  for (const texelMetres of [0.03, 1]) expect(turnOver(heightMetres, texelMetres).worstTexels).toBeLessThan(LAG_TEXELS);
});

it('redraws a coarse map seldom, and catches up once the sun rests', () => {
  expect(turnOver(20, 1).redraws).toBeLessThan(turnOver(20, 0.03).redraws / 10);
  expect(turnOver(20, 1).lastTexels).toBeGreaterThan(0.01);
  expect(turnOver(20, 1, { rests: 40 }).lastTexels).toBeCloseTo(0, 9);
});

it('redraws one map at a time, though their texels double', () => {
  const { mostAtOnce, redraws } = turnOver(20, 0.05, { maps: 4 });
  expect(redraws).toBeGreaterThan(30);
  expect(mostAtOnce).toBe(1);
});
