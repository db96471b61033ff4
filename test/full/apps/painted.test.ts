import { expect, test } from 'vitest';
import { runApps, serveWithThree } from '../../support/apps.ts';
import { caseOf } from '../../support/cli.ts';

// Built as drei's ContactShadows is: a camera under the floor draws into a target, which a plane shows.
const APP = `<script type="module">
  import * as THREE from '/build/three.module.js';
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(innerWidth, innerHeight);
  document.body.append(renderer.domElement);
  const target = new THREE.WebGLRenderTarget(32, 32);
  const plane = new THREE.Mesh(new THREE.PlaneGeometry(4, 4), new THREE.MeshBasicMaterial({ map: target.texture, transparent: true, depthWrite: false }));
  const below = new THREE.OrthographicCamera(-2, 2, 2, -2, 0, 2);
  const scene = new THREE.Scene().add(new THREE.Mesh(new THREE.BoxGeometry()), new THREE.Group().add(plane, below));
  const camera = new THREE.PerspectiveCamera().translateZ(5);
  renderer.setAnimationLoop(() => renderer.render(scene, camera));
</script>`;

test('a painted shadow is named, and the checks of maps are skipped where there is none', async () => {
  const app = await serveWithThree({ 'index.html': APP });
  const { code, report } = await runApps({ app }, ['--check', 'truth,rules', '--size', '64x36', '--frames', '1']);
  const { checks, notes } = caseOf(report, 'app');
  expect(checks).toMatchObject([
    { id: 'truth', verdict: 'skipped', reason: expect.stringContaining('ContactShadows') },
    { id: 'rules', verdict: 'pass' },
  ]);
  expect([code, notes]).toEqual([0, expect.arrayContaining([expect.stringContaining('`golden` covers it')])]);
});
