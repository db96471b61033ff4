import { Color, DirectionalLight, Fog, Mesh, Scene } from 'three/webgpu';
import { expect, test } from 'vitest';
import { snapshot } from './snapshot.ts';

test('a scene that has gone on to its night is put back to its day, with what it held then', () => {
  const [sun, crate] = [new DirectionalLight('white', 3), new Mesh()];
  const scene = Object.assign(new Scene(), { fog: new Fog('skyblue'), background: new Color('skyblue') }).add(
    sun,
    crate,
  );
  const restore = snapshot(scene);

  scene.fog.color.set('black');
  scene.background = new Color('black');
  Object.assign(sun, { intensity: 0.1 }).color.set('blue');
  sun.target.position.x = 5;
  crate.removeFromParent().scale.setScalar(0);
  restore();

  const colours = [scene.fog.color, scene.background, sun.color].map((colour) => colour.getHexString());
  expect(colours).toEqual(['87ceeb', '87ceeb', 'ffffff']);
  expect([sun.intensity, sun.target.position.x, crate.scale.x, crate.parent]).toEqual([3, 0, 1, scene]);
});
