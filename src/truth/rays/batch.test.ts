import { DoubleSide, Ray, TorusKnotGeometry, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { expect, test } from 'vitest';
import { castBatch } from './batch.ts';
import { castersOf } from './casters.ts';

const knot = new TorusKnotGeometry(1, 0.3, 64, 12);
const geometryAt = (origin, lift = 0) => ({
  origin,
  positions: knot.attributes.position.array.map((value, at) => value - origin[at % 3] + lift),
  indices: Uint32Array.from(knot.index.array),
  draws: [{ firstVertex: 0, opacity: 'solid' }],
});

test("finds the hits that three-mesh-bvh's own raycast does, in order", () => {
  const rays = Array.from({ length: 500 }, (_, index) => {
    const origin = new Vector3(Math.sin(index * 1.3), Math.cos(index * 2.1), Math.sin(index * 0.7)).multiplyScalar(1.7);
    const direction =
      index % 5 ? new Vector3(Math.cos(index), Math.sin(index * 3), 0.3).normalize() : new Vector3(0, -1, 0);
    return new Ray(origin, direction);
  });
  const batch = Float64Array.from(rays.flatMap(({ origin, direction }) => [...origin, ...direction, 2.5]));
  const { solid: tree } = castersOf(geometryAt([0, 0, 0]));
  const reference = new MeshBVH(knot.clone());
  const [all, nearest] = ['all', 'nearest'].map((wanted) => castBatch({ tree, rays: batch, wanted }));
  const rounded = (distances) => [...distances].map((distance) => distance.toFixed(6));
  for (const [index, ray] of rays.entries()) {
    const expected = rounded(
      reference
        .raycast(ray, DoubleSide, 0, 2.5)
        .map(({ distance }) => distance)
        .sort((a, b) => a - b),
    );
    expect(rounded(all.distances.subarray(all.starts[index], all.starts[index + 1]))).toEqual(expected);
    expect(rounded(nearest.distances.subarray(nearest.starts[index], nearest.starts[index + 1]))).toEqual(
      expected.slice(0, 1),
    );
  }
  expect(all.distances.length).toBeGreaterThan(100);
});

test('the weights of a hit give its point', () => {
  const { solid: tree } = castersOf(geometryAt([0, 0, 0]));
  const { triangles, distances, weights } = castBatch({
    tree,
    rays: Float64Array.of(1.2, 5, 0.1, 0, -1, 0, 9),
    wanted: 'all',
  });
  expect(distances.length).toBeGreaterThan(1);
  for (const [hit, triangle] of triangles.entries()) {
    const [a, b, c] = [0, 1, 2].map((corner) => tree.positions[tree.corners[triangle * 3 + corner] * 3 + 1]);
    expect(a + weights[hit * 2] * (b - a) + weights[hit * 2 + 1] * (c - a)).toBeCloseTo(5 - distances[hit], 5);
  }
});

test('a tree serves another view of the same triangles, and not triangles that have moved', () => {
  const first = castersOf(geometryAt([0, 2, 9]));
  expect(castersOf(geometryAt([7, 2, -3]), first).solid).toBe(first.solid);
  expect(castersOf(geometryAt([7, 2, -3], 0.002), first).solid).not.toBe(first.solid);
});
