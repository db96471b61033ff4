import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WEBGL_FAULTS } from '../../fixtures/faults/webgl.js';
import { outcomeOf, runApps, serveWithThree } from '../support/apps.ts';
import { caseOf, failuresOf, fixture, runScenes, sceneCalling, shadowcheck } from '../support/cli.ts';
import { TINY, tinyProject } from '../support/tiny-project.ts';

const TRUTH = ['--check', 'truth', '--size', '320x180', '--frames', '1'];

const bothWays = (name, sceneOf) => ({ [name]: sceneOf(true), [`${name}-repaired`]: sceneOf(false) });
const lamp = bothWays('missing-point-near', (faulty) => sceneCalling('cases/missing-point-near.js', 'build', faulty));
const webGlFault = (name) =>
  bothWays(name, (faulty) => sceneCalling('faults/webgl.js', 'buildWebGlFault', name, faulty));

test.each([
  ['webgl', '150', { ...lamp, ...webGlFault('parity-discard') }],
  ['webgl', '188', Object.assign({}, ...Object.keys(WEBGL_FAULTS).map(webGlFault))],
  ['webgpu', '176', lamp],
  ['webgl-fallback', '185', lamp],
])('%s on r%s fails each fault with its kind, and passes each repair', async (renderer, revision, sources) => {
  const { report } = await runScenes(sources, [...TRUTH, '--renderer', renderer, '--three', revision]);
  for (const name of Object.keys(sources))
    expect.soft(outcomeOf(report, name), name).toBe(name.endsWith('repaired') ? 'pass' : name.split('-')[0]);
  if (sources['parity-discard'])
    expect(failuresOf(caseOf(report, 'parity-discard'))[0].hint).toContain('customDepthMaterial');
  expect(report.environment).toMatchObject({ renderer, three: revision });
});

test("the cascades of CSM count as the sun's maps on r176, whose nodes are proxies", async () => {
  const sources = { fence: sceneCalling('cases/seam-csm-splits.js', 'build', true) };
  const { report } = await runScenes(sources, [...TRUTH, '--three', '176']);
  const kinds = outcomeOf(report, 'fence').split(',');
  expect([kinds.includes('seam'), kinds.includes('stale')]).toEqual([true, false]);
});

test('renderers count the same shadow work, are compared, and keep their own baselines', async () => {
  const folder = tinyProject({ yard: '' });
  const run = (renderers, checks) => shadowcheck(folder, ['run', '--renderer', renderers, '--check', checks, ...TINY]);
  const { report, output } = await run('webgpu,webgl,webgl-fallback', 'trace');
  expect(report.cases.map(({ id }) => id.split('@')[1])).toEqual(['webgpu', 'webgl', 'webgl-fallback']);
  const [reference, ...others] = report.cases.map(({ numbers }) => numbers);
  for (const numbers of others) {
    expect(numbers['shadow.draws.mean'].value).toBe(reference['shadow.draws.mean'].value);
    for (const metric of ['shadow.fragments', 'shadow.receiverPixels'])
      expect(numbers[metric].value / reference[metric].value).toBeCloseTo(1, 1);
  }
  expect(output).toMatch(/from webgpu r185 .* to webgl r185/);

  await shadowcheck(folder, ['approve']);
  for (const name of ['as-authored', 'as-authored.webgl', 'as-authored.webgl-fallback'])
    expect(existsSync(join(folder, 'baselines/software/yard', name, 'baseline.json')), name).toBe(true);
  expect((await run('webgl', 'golden')).code).toBe(0);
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

test("an app's picture that is longer than a DevTools message comes whole", async () => {
  const app = await serveWithThree({ 'index.html': WEBGL_APP }, '150');
  const { report } = await runApps({ app }, ['--check', 'truth', '--size', '3840x2160', '--frames', '1']);
  expect(outcomeOf(report, 'app')).not.toBe('inconclusive');
  expect(caseOf(report, 'app').numbers['truth.errorRatio'].value).toBeLessThan(0.02);
});
