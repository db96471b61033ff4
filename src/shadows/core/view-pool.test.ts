import { expect, test } from 'vitest';
import { ViewPool } from './view-pool.ts';

function poolOf(limit) {
  const [created, retired] = [[], []];
  const pool = new ViewPool();
  const create = (camera) => created.push(camera) && { dispose: () => retired.push(camera) };
  const draw = (camera, nesting = 0) => pool.use({ camera, nesting }, limit, () => create(camera));
  return { pool, draw, created, retired };
}

test("a cube's six cameras do not push the main one out on every frame", () => {
  const { draw, created } = poolOf(4);
  for (let frame = 0; frame < 5; frame++) for (const camera of ['main', ...'abcdef']) draw(camera);
  expect(created.filter((camera) => camera === 'main')).toHaveLength(1);
});

test('a nested render never takes the view of the one around it', () => {
  const { pool, draw } = poolOf(1);
  draw('main');
  for (const camera of 'abc') draw(camera, 1);
  expect([...'abc', 'main'].filter((camera) => pool.get(camera))).toEqual(['c', 'main']);
});

test('cameras that are no longer drawn make room, and in the end give their textures back', () => {
  const { draw, created, retired } = poolOf(3);
  for (const camera of 'abc') draw(camera);
  for (let frame = 0; frame < 20; frame++) for (const camera of ['left', 'right']) draw(camera);
  created.length = 0;
  for (let frame = 0; frame < 600; frame++) for (const camera of ['left', 'right']) draw(camera);
  expect(created).toEqual([]);
  expect(retired).toEqual(['b']);
});
