import { BoxGeometry, DoubleSide, Ray, TorusKnotGeometry, Vector3 } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { MeshBVH } from 'three-mesh-bvh';
import { expect, test } from 'vitest';
import { HIT_WORDS, vertexOf } from './batch.ts';
import { layOutBvh, SIZE_BITS, SIZE_MASK } from './bvh-layout.ts';
import { castBatch } from './cast-batch.ts';
import { castersOf } from './casters.ts';

const knot = new TorusKnotGeometry(1, 0.3, 64, 12);
const box = new BoxGeometry(0.3, 0.3, 0.3);

function bent(geometry, amount) {
  const copy = geometry.clone();
  const { array } = copy.attributes.position;
  for (let at = 0; at < array.length; at += 3) array[at] += amount * array[at + 1] ** 2;
  return copy;
}

/** Each draw is a list of instances, which are copies of one geometry. */
function geometryOf(draws, origin = [0, 0, 0]) {
  const [shapes, corners, positions] = [[], [], []];
  const placed = draws.map((instances, shape) => {
    const { index, attributes } = instances[0];
    const firstVertex = positions.length / 3;
    shapes.push({ firstCorner: corners.length, cornerCount: index.count, vertexCount: attributes.position.count });
    corners.push(...index.array);
    for (const each of instances) positions.push(...each.attributes.position.array);
    return { shape, firstVertex, instanceCount: instances.length, opacity: 'solid' };
  });
  return {
    origin,
    positions: Float32Array.from(positions, (value, at) => value - origin[at % 3]),
    corners: Uint32Array.from(corners),
    shapes,
    draws: placed,
  };
}

const RAYS = Array.from({ length: 500 }, (_, index) => {
  const origin = new Vector3(Math.sin(index * 1.3), Math.cos(index * 2.1), Math.sin(index * 0.7)).multiplyScalar(1.7);
  const direction =
    index % 5 ? new Vector3(Math.cos(index), Math.sin(index * 3), 0.3).normalize() : new Vector3(0, -1, 0);
  return new Ray(origin, direction);
});

const recordsOf = (hits) =>
  Array.from({ length: hits.length / HIT_WORDS }, (_, at) => [...hits.subarray(at * HIT_WORDS, (at + 1) * HIT_WORDS)]);

function distancesIn({ tree }, wanted) {
  const rays = Float64Array.from(RAYS.flatMap(({ origin, direction }) => [...origin, ...direction, 2.5]));
  const { hits, starts } = castBatch({ tree, rays, wanted });
  return RAYS.map((_, ray) => recordsOf(hits.subarray(starts[ray], starts[ray + 1])).map(([, at]) => at.toFixed(6)));
}

function expectHitsOf(shown, casters) {
  const reference = new MeshBVH(mergeGeometries(shown));
  const expected = RAYS.map((ray) =>
    reference
      .raycast(ray, DoubleSide, 0, 2.5)
      .map(({ distance }) => distance)
      .sort((a, b) => a - b)
      .map((distance) => distance.toFixed(6)),
  );
  expect(expected.flat().length).toBeGreaterThan(100);
  expect(distancesIn(casters, 'all')).toEqual(expected);
  expect(distancesIn(casters, 'nearest')).toEqual(expected.map((hits) => hits.slice(0, 1)));
}

const boxes = Array.from({ length: 60 }, (_, at) =>
  box
    .clone()
    .rotateY(at)
    .translate(Math.sin(at), Math.cos(at * 1.7), Math.sin(at * 2.3)),
);

test("finds the hits that three-mesh-bvh's raycast does, in order, however each instance is placed or bent", () => {
  const draws = [boxes, [knot, bent(knot, 0.4), bent(knot, -1).rotateX(2).scale(-1, 1, 1)]];
  expectHitsOf(draws.flat(), castersOf(geometryOf(draws)));
});

test('the nearest hits are the porous triangles before the first solid one, and that one', () => {
  const walls = [1, 2, 3, 4].map((x) => [box.clone().translate(x, 0, 0)]);
  const geometry = geometryOf(walls);
  for (const at of [0, 2]) geometry.draws[at].opacity = 'shader';
  const rays = Float64Array.of(0, 0.01, 0.02, 1, 0, 0, 9);
  const { hits } = castBatch({ tree: castersOf(geometry).tree, rays, wanted: 'nearest' });
  expect(recordsOf(hits).map(([, distance]) => distance.toFixed(2))).toEqual(['0.85', '1.15', '1.85']);
});

test('instances that a shader hides are in no tree, and the rest of a half hidden one is found', () => {
  const [point, gone, half] = [box.clone().scale(0, 0, 0), box.clone(), knot.clone()];
  gone.attributes.position.array.fill(Number.NaN);
  half.attributes.position.array.fill(Number.NaN, 0, 1200);
  const rest = knot.clone();
  const kept = (_, at) => [0, 1, 2].every((corner) => knot.index.array[at - (at % 3) + corner] >= 400);
  rest.setIndex([...knot.index.array].filter(kept));
  const casters = castersOf(geometryOf([[point, gone, ...boxes], [half]]));
  expectHitsOf([...boxes, rest], casters);
  expect(casters.tree.nodes.length).toBe(castersOf(geometryOf([boxes, [half]])).tree.nodes.length);
  expect(castersOf(geometryOf([[point, gone]])).tree).toBeUndefined();
});

test('members at one place, or ever closer together, make no tree too deep to walk', () => {
  const places = [...Array(300).fill(1), ...Array.from({ length: 240 }, (_, at) => 2 ** (120 - at))];
  const { links, order } = layOutBvh(Float32Array.from(places.flatMap((x) => [x, 0, 0])), 1);
  const depthOf = (node) =>
    links[node] & SIZE_MASK ? 0 : 1 + Math.max(depthOf(node + 1), depthOf(node + (links[node] >>> SIZE_BITS)));
  expect(depthOf(0)).toBeLessThan(45);
  expect([new Set(order).size, links.length]).toEqual([540, 2 * 540 - 1]);
});

test('the weights of a hit give its point', () => {
  const { tree } = castersOf(geometryOf([boxes, [bent(knot, 1), knot]]));
  const rays = Float64Array.of(1.2, 5, 0.1, 0, -1, 0, 9);
  const hits = recordsOf(castBatch({ tree, rays, wanted: 'all' }).hits);
  expect(hits.length).toBeGreaterThan(1);
  for (const [triangle, distance, u, v] of hits) {
    const [a, b, c] = [0, 1, 2].map((corner) => tree.positions[vertexOf(tree, triangle, corner) * 3 + 1]);
    expect(a + u * (b - a) + v * (c - a)).toBeCloseTo(5 - distance, 5);
  }
});

test('a ray finds the same hits alone and in any company, even among triangles that coincide', () => {
  const { tree } = castersOf(geometryOf([[knot, knot], boxes]));
  const rays = RAYS.map(({ origin, direction }) => [...origin, ...direction, 2.5]);
  rays[3][0] = rays[40][4] = Number.NaN;
  const hitsOf = (some, wanted) => {
    const { starts, hits } = castBatch({ tree, rays: Float64Array.from(some.flat()), wanted });
    return some.map((_, ray) => [...hits.subarray(starts[ray], starts[ray + 1])]);
  };
  for (const wanted of ['nearest', 'all']) {
    const alone = rays.flatMap((ray) => hitsOf([ray], wanted));
    expect(alone.filter((hits) => hits.length > 0).length).toBeGreaterThan(50);
    expect([alone[3], alone[40]].flat(2)).toEqual([]);
    expect(hitsOf(rays, wanted)).toEqual(alone);
    expect(hitsOf(rays.toReversed(), wanted).toReversed()).toEqual(alone);
  }
});

test('a tree serves another view of the same triangles; where one shape moves, the others are not sorted again', () => {
  const first = castersOf(geometryOf([[knot], [box]], [0, 2, 9]));
  expect(castersOf(geometryOf([[knot], [box]], [7, 2, -3]), first).tree).toBe(first.tree);

  const moved = box.clone().translate(0, 0.002, 0);
  const next = castersOf(geometryOf([[knot], [moved]]), first);
  expect(next.layouts[0]).toBe(first.layouts[0]);
  expect(next.layouts[1]).not.toBe(first.layouts[1]);
  expectHitsOf([knot, moved], next);
});
