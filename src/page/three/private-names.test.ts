import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { assertPrivateNamesIn } from './private-names.ts';

async function sceneOn(name) {
  const THREE = await import(/* @vite-ignore */ `${name}/webgpu`);
  const { CSMShadowNode } = await import(/* @vite-ignore */ `${name}/addons/csm/CSMShadowNode.js`);
  const [batch, sun] = [new THREE.BatchedMesh(1, 3), new THREE.DirectionalLight()];
  sun.shadow.shadowNode = new CSMShadowNode(sun);
  const scene = new THREE.Scene().add(batch, sun);
  return { scene, batch, sun, check: () => assertPrivateNamesIn(scene, new THREE.PerspectiveCamera()) };
}

test.each(['three-r176', 'three', 'three-r188'])('%s has the names, and one that has gone is named', async (name) => {
  const { batch, sun, check } = await sceneOn(name);
  expect(check).not.toThrow();
  delete sun.shadow.shadowNode._cascades;
  expect(check).toThrow(/CSMShadowNode of three r\w+ has no `_cascades`/);
  delete batch._matricesTexture;
  expect(check).toThrow(/BatchedMesh .* has no `_matricesTexture`/);
});

test('no other folder of the page spells a private name of three', () => {
  const page = new URL('../', import.meta.url);
  const files = readdirSync(page, { recursive: true }).filter((file) => /^(?!three\b).*(?<!\.test)\.ts$/.test(file));
  // Those of React and its renderer are not three's.
  const spelt = files.filter((file) => /[ .']_(?!_r3f|debug)_?[a-z]/.test(readFileSync(new URL(file, page), 'utf8')));
  expect(spelt).toEqual([]);
});
