import { expect, test } from 'vitest';
import { caseOf, runScenes } from '../../support/cli.ts';
import { rulesOf, tinyScene } from '../../support/tiny-project.ts';

/** 4.3 million vertices. Only the last of the instances shows, and the shadow camera's layers leave it out. */
const CROWD = `const count = 43_000;
  const geometry = new THREE.InstancedBufferGeometry().copy(new THREE.PlaneGeometry(3, 3, 9, 9).rotateX(-Math.PI / 2));
  geometry.instanceCount = count;
  geometry.setIndex([0, 90, 9, 90, 99, 9]);
  const material = new THREE.MeshBasicNodeMaterial({ side: THREE.DoubleSide });
  const { instanceIndex, positionLocal, vec3 } = THREE.TSL;
  material.positionNode = positionLocal.mul(instanceIndex.equal(count - 1).select(1, 0)).add(vec3(0, 2, 0));
  const crowd = Object.assign(new THREE.Mesh(geometry, material), { name: 'crowd', castShadow: true });
  crate.castShadow = false;
  scene.add(crowd);
  sun.shadow.camera.layers.set(2)`;

test('rays meet a caster whose vertices come in a later batch', async () => {
  const args = ['--check', 'truth', '--size', '160x90', '--frames', '1'];
  const { report } = await runScenes({ crowd: tinyScene(CROWD) }, args);
  expect(rulesOf(caseOf(report, 'crowd'))).toContain('truth/missing');
  expect(caseOf(report, 'crowd').findings.find(({ rule }) => rule === 'truth/missing').object).toBe('crowd');
});
