import { expect, test } from 'vitest';
import { WEBGL_FAULTS } from '../../fixtures/faults/webgl.js';
import { outcomeOf, runApps, serveWithThree } from '../support/apps.ts';
import { caseOf, failuresOf, fixture, runScenes, sceneCalling } from '../support/cli.ts';
import { expectKinds, TRUTH, webGlFault } from '../support/renderer-faults.ts';
import { TINY } from '../support/tiny-project.ts';
import { yardApp } from '../support/yard-app.ts';

test('webgl on r188 fails each fault of its own with its kind, and passes each repair', () =>
  expectKinds('webgl', '188', Object.assign({}, ...Object.keys(WEBGL_FAULTS).map(webGlFault))));

test("the cascades of CSM count as the sun's maps on r176, whose nodes are proxies", async () => {
  const sources = { fence: sceneCalling('cases/seam-csm-splits.js', 'build', true) };
  const { report } = await runScenes(sources, [...TRUTH, '--three', '176']);
  const kinds = outcomeOf(report, 'fence').split(',');
  expect([kinds.includes('seam'), kinds.includes('stale')]).toEqual([true, false]);
});

test('a scene that sets a node is skipped on WebGLRenderer, by name', async () => {
  const sources = { cutout: sceneCalling('cases/parity-opacity-cutout.js', 'build', true) };
  const { report } = await runScenes(sources, [...TRUTH, '--renderer', 'webgl']);
  expect(caseOf(report, 'cutout')).toMatchObject({
    verdict: 'skipped',
    findings: [{ message: expect.stringMatching(/Node`, which WebGLRenderer cannot draw/) }],
  });
});

const WEBGL_APP = `<script type="module">
  import * as THREE from '/build/three.module.js';
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(innerWidth, innerHeight);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);
  const clay = new THREE.MeshLambertMaterial();
  const floor = Object.assign(new THREE.Mesh(new THREE.PlaneGeometry(9, 9).rotateX(-Math.PI / 2), clay), { receiveShadow: true });
  const crate = Object.assign(new THREE.Mesh(new THREE.BoxGeometry().translate(0, 0.5, 0), clay), { castShadow: true, name: 'crate' });
  const sun = Object.assign(new THREE.DirectionalLight(), { castShadow: true });
  const scene = new THREE.Scene().add(floor, crate, sun, sun.target);
  const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight);
  camera.position.set(2, 3, 4);
  camera.lookAt(0, 0, 0);
  const target = new THREE.WebGLRenderTarget(innerWidth, innerHeight);
  const quad = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ map: target.texture }));
  const screen = new THREE.Scene().add(Object.assign(quad, { frustumCulled: false }));
  const screenCamera = new THREE.OrthographicCamera(-1, 1, 1, -1, 0, 1);
  renderer.setAnimationLoop(() => {
    sun.target.position.copy(camera.position).setY(0);
    sun.position.set(-4, 5, 1).add(sun.target.position);
    crate.geometry = crate.geometry.clone();
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    renderer.setRenderTarget(null);
    renderer.render(screen, screenCamera);
  });
</script>`;

test('an app on WebGLRenderer r150, drawn through a target, shows its shimmer and its leak', async () => {
  const app = await serveWithThree({ 'index.html': WEBGL_APP }, '150');
  const { report } = await runApps({ app }, ['--check', 'shimmer,lifecycle', '--size', '256x144', '--frames', '4']);
  expect(outcomeOf(report, 'app').split(',').sort()).toEqual(['leak', 'shimmer']);
  expect(caseOf(report, 'app').findings.find(({ kind }) => kind === 'leak').object).toBe('crate');
});

test('an app on r125 passes every check, or fails for its bias', async () => {
  const pages = { 'index.html': yardApp(), 'biased.html': yardApp('sun.shadow.bias = -0.004') };
  const sound = await serveWithThree(pages, '125');
  const { report } = await runApps({ sound, biased: new URL('biased.html', sound).href }, [
    '--size',
    '160x90',
    '--frames',
    '4',
    '--check',
    'truth,shimmer,trace,resources,lifecycle,rules',
  ]);
  expect(['sound', 'biased'].map((name) => outcomeOf(report, name))).toEqual(['pass', 'detachment']);
});

test('a slow leak is found on WebGLRenderer, and on a WebGPURenderer that has no Inspector', async () => {
  const sources = { torch: sceneCalling('cases/leak-slow-torch.js', 'build', true) };
  const flags = ['--check', 'lifecycle', '--renderer', 'webgl,webgpu', '--three', '176', ...TINY];
  const { report } = await runScenes(sources, flags);
  expect(report.cases.map((result) => failuresOf(result)[0]?.kind)).toEqual(['leak', 'leak']);
});

test("a cube map's unused height is no resize", async () => {
  const lamp = `import { build } from ${JSON.stringify(fixture('cases/missing-point-near.js'))};
    export default (context) => {
      const built = build(context, false);
      built.scene.getObjectByProperty('isPointLight', true).shadow.mapSize.width = 128;
      return built;
    };`;
  const { report } = await runScenes({ lamp }, ['--check', 'rules', '--renderer', 'webgl', ...TINY]);
  expect(outcomeOf(report, 'lamp')).toBe('pass');
});

test("an app's picture that is longer than a DevTools message comes whole, where it may not be posted", async () => {
  const policy = `<meta http-equiv="Content-Security-Policy" content="connect-src 'self'">`;
  const app = await serveWithThree({ 'index.html': policy + WEBGL_APP }, '150');
  const { report } = await runApps({ app }, ['--check', 'truth', '--size', '3840x2160', '--frames', '1']);
  expect(outcomeOf(report, 'app')).not.toBe('inconclusive');
  expect(caseOf(report, 'app').numbers['truth.errorRatio'].value).toBeLessThan(0.02);
});
