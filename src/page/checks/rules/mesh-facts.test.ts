import { Fn, modelWorldMatrix, positionGeometry, positionLocal, positionWorld, vec3, vec4 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { expect, it } from 'vitest';
import { meshFacts } from './mesh-facts.ts';

const lift = vec3(0, 1, 0);
const opaque = Fn(() => positionLocal.add(lift))();

function traitsOf(slots) {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshStandardNodeMaterial(slots));
  mesh.castShadow = mesh.receiveShadow = true;
  return meshFacts(mesh).map(({ trait }) => trait);
}

it.each([
  ['the local position', { receivedShadowPositionNode: positionLocal }],
  ['an offset from it', { receivedShadowPositionNode: positionLocal.add(lift).sub(lift) }],
  ["an offset from the geometry's", { receivedShadowPositionNode: positionGeometry.add(lift).toVar() }],
  ['the function that deforms the mesh', { receivedShadowPositionNode: opaque, positionNode: opaque }],
])('takes %s for a local lookup position', (_, slots) => {
  expect(traitsOf(slots)).toEqual(['local-receiver-position']);
});

it.each([
  ['an offset from the world position', positionWorld.add(positionLocal.mul(0.01))],
  ['a local position taken to world space', modelWorldMatrix.mul(vec4(positionLocal.add(lift), 1)).xyz],
  ['a function that it cannot read', opaque],
])('does not suspect %s', (_, receivedShadowPositionNode) => {
  expect(traitsOf({ receivedShadowPositionNode })).toEqual([]);
});

it('accepts an opacity cut-out that has a mask for the shadow pass', () => {
  const cutOut = { opacityNode: positionLocal.x, alphaTest: 0.5 };
  expect(traitsOf(cutOut)).toEqual(['unshared-cut-out']);
  expect(traitsOf({ ...cutOut, maskShadowNode: positionLocal.x.greaterThan(0.5) })).toEqual([]);
});
