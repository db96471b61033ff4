import { expect, test } from 'vitest';
import { poseAlong } from './camera-path.ts';

const path = [0, 1, 4].map((x) => ({ position: [x, 0, 0], target: [x, 0, -1] }));

test.each([
  [0, 0],
  [0.25, 1],
  [0.5, 2],
  [1, 4],
  [1.25, 3],
  [2, 0],
])('after %d laps the camera is at x = %d, at constant speed there and back', (progress, x) => {
  expect(poseAlong(path, progress).position[0]).toBeCloseTo(x);
});
