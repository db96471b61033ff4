import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outcomeOf, runApps, runPages } from '../../support/apps.ts';
import { caseOf, project, threeFolder } from '../../support/cli.ts';
import { serveFolder } from '../../support/serve.ts';
import { yardApp } from '../../support/yard-app.ts';

const SMALL = ['--size', '160x90', '--frames', '4'];

/** Its geometries are lists of faces, and a light that casts nothing comes first in the shaders' arrays. */
const oldApp = (edit = '') => `<body style="margin: 0"><script src="/three.js"></script><script>
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(innerWidth, innerHeight);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(8, 8).rotateX(-Math.PI / 2), new THREE.MeshPhongMaterial());
  const crate = new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2).translate(0, 1, 0), new THREE.MeshLambertMaterial());
  const [fill, sun] = [0.1, 0.7].map((intensity) => new THREE.DirectionalLight(0xffffff, intensity));
  const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight, 0.1, 50);
  const scene = new THREE.Scene().add(floor, crate, fill, sun);
  floor.receiveShadow = crate.castShadow = sun.castShadow = true;
  sun.position.set(-4, 6, 1);
  camera.position.set(3, 5, 7);
  camera.lookAt(new THREE.Vector3());
  let draw = () => renderer.render(scene, camera);
  ${edit};
  (function loop() { requestAnimationFrame(loop); draw(); })();
</script>`;

const THROUGH_TARGET = `const target = new THREE.WebGLRenderTarget(innerWidth, innerHeight, { type: THREE.FloatType });
  const quad = new THREE.Mesh(new THREE.PlaneBufferGeometry(2, 2), new THREE.ShaderMaterial({
    uniforms: { texture: { type: 't', value: target.texture } },
    vertexShader: 'varying vec2 at; void main() { at = uv; gl_Position = vec4(position, 1.0); }',
    fragmentShader: 'uniform sampler2D texture; varying vec2 at; void main() { vec4 sample = texture2D(texture, at); gl_FragColor = sample; }',
  }));
  const [screen, screenCamera] = [new THREE.Scene().add(quad), new THREE.Camera()];
  quad.frustumCulled = fill.visible = false;
  draw = () => { renderer.render(scene, camera, target, true); renderer.render(screen, screenCamera); }`;

test('an app on r75 passes every check, or fails for its fault', async () => {
  const pages = {
    sound: oldApp(),
    composed: oldApp(THROUGH_TARGET),
    biased: oldApp('sun.shadow.bias = -0.004'),
    clipped: oldApp(`sun.shadow.camera.near = 20; ${THROUGH_TARGET}`),
  };
  const names = Object.keys(pages);
  const url = await serveFolder(
    project({
      'three.js': readFileSync(join(threeFolder('75'), 'three.min.js'), 'utf8'),
      ...Object.fromEntries(names.map((name) => [`${name}.html`, pages[name]])),
    }),
  );
  const { report, output } = await runApps(Object.fromEntries(names.map((name) => [name, `${url}${name}.html`])), [
    ...SMALL,
    '--check',
    'truth,shimmer,trace,resources,lifecycle,rules',
  ]);
  expect(
    names.map((name) => outcomeOf(report, name)),
    output,
  ).toEqual(['pass', 'pass', 'detachment', 'missing']);
  expect(output).not.toMatch(/WebGL reported|no-depth-material/);
  expect(caseOf(report, 'biased').notes).toContainEqual(expect.stringContaining('has no `shadow.normalBias`'));
});

test('WebGL1Renderer is checked, with its instances', async () => {
  const instanced = `crate.visible = false;
    const crates = new THREE.InstancedMesh(crate.geometry, paint(), 1);
    crates.setMatrixAt(0, new THREE.Matrix4());
    scene.add(Object.assign(crates, { castShadow: true }));`;
  const app = (edit) => yardApp(instanced + edit).replace('WebGLRenderer', 'WebGL1Renderer');
  const pages = { sound: app(''), biased: app('sun.shadow.bias = -0.004') };
  const { report } = await runPages(pages, [...SMALL, '--check', 'truth'], '150');
  expect(Object.keys(pages).map((name) => outcomeOf(report, name))).toEqual(['pass', 'detachment']);
});
