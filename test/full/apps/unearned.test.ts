import { expect, test } from 'vitest';
import { outcomeOf, runApps, runPages, serveWithThree } from '../../support/apps.ts';
import { caseOf, project, shadowcheck } from '../../support/cli.ts';
import { yardApp } from '../../support/yard-app.ts';

const SMALL = ['--size', '160x90', '--frames', '1'];

test('a texture or a model that fails to load is refused on a three that announces no loaders', async () => {
  const { report } = await runPages(
    {
      texture: yardApp(`floor.material.map = new THREE.TextureLoader().load('/bark.png')`),
      model: yardApp(`new THREE.FileLoader().load('/tree.glb', undefined, undefined, () => {})`),
      avatar: yardApp(`new Image().src = '/me.png'; fetch('/scores')`),
    },
    ['--check', 'resources', ...SMALL],
    '176',
  );
  expect(caseOf(report, 'texture').findings[0]?.message).toMatch(/could not load .*bark\.png/);
  expect(caseOf(report, 'model').findings[0]?.message).toMatch(/could not load .*tree\.glb/);
  expect(caseOf(report, 'avatar').verdict).toBe('pass');
});

test('a file that `ready` excuses is still named', async () => {
  const source = await serveWithThree({ 'index.html': yardApp(`new THREE.TextureLoader().load('/bark.png')`) });
  const { report } = await runApps({ app: { source, ready: 'true' } }, ['--check', 'resources', ...SMALL]);
  expect(caseOf(report, 'app').notes).toContainEqual(expect.stringContaining('could not load /bark.png'));
});

test('a draw that WebGL refuses fails, and an error that changes no pixel is a note', async () => {
  const { report } = await runPages(
    {
      refused: yardApp(`crate.name = 'crate';
        crate.material = new THREE.ShaderMaterial({
          fragmentShader: 'uniform highp usampler2D ids; void main() { gl_FragColor = vec4(texture(ids, vec2(0))); }',
          uniforms: { ids: { value: Object.assign(new THREE.DataTexture(new Uint8Array(4)), { needsUpdate: true }) } },
        })`),
      harmless: yardApp('update = () => renderer.getContext().enable(1)'),
    },
    ['--check', 'golden,truth', ...SMALL],
  );
  expect(caseOf(report, 'refused').findings[0]).toMatchObject({
    rule: 'capture/validation',
    message: expect.stringMatching(/refuses to draw crate.*INVALID_OPERATION/),
  });
  expect(caseOf(report, 'harmless').checks[1]).toMatchObject({ id: 'truth', verdict: 'pass' });
  expect(caseOf(report, 'harmless').notes).toContainEqual(expect.stringContaining('INVALID_ENUM'));
});

/** The floor shows only through a mask, which hides a sheet that lies over it. */
const masked = (more) => `
  const mask = new THREE.Mesh(new THREE.PlaneGeometry(9, 9).rotateX(-Math.PI / 2), new THREE.MeshBasicMaterial({
    colorWrite: false, depthWrite: false, stencilWrite: true, stencilRef: 1, stencilZPass: THREE.ReplaceStencilOp }));
  mask.renderOrder = -1;
  scene.add(mask);
  const through = (stencilRef) => ({ stencilWrite: true, stencilRef, stencilFunc: THREE.EqualStencilFunc });
  const sheet = new THREE.Mesh(floor.geometry, new THREE.MeshBasicMaterial(through(2)));
  sheet.renderOrder = 1;
  scene.add(sheet.translateY(0.05));
  Object.assign(floor.material, through(1));
  ${more}`;

test.each([false, true])('truth sees what stencil masks let through (WebGPU: %s)', async (isNode) => {
  const app = (more) => yardApp(masked(more), { options: '{ stencil: true }', isNode });
  const pages = { sound: app(''), faulty: app('sun.shadow.bias = -0.004') };
  const { report, output } = await runPages(pages, ['--check', 'truth', ...SMALL]);
  expect(
    Object.keys(pages).map((name) => outcomeOf(report, name)),
    output,
  ).toEqual(['pass', 'detachment']);
});

test("--adapter software uses SwiftShader whatever Vulkan driver the machine's environment names", async () => {
  const url = await serveWithThree({ 'index.html': yardApp() });
  const env = { VK_DRIVER_FILES: '/no/such/driver.json' };
  const { report } = await shadowcheck(project(), ['run', url, '--check', 'resources', ...SMALL], env);
  expect(report.cases[0].environment?.adapter.description).toMatch(/SwiftShader/);
});
