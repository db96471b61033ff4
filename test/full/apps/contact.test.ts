import { expect, test } from 'vitest';
import { runPages } from '../../support/apps.ts';
import { caseOf, failuresOf } from '../../support/cli.ts';
import { yardApp } from '../../support/yard-app.ts';

const SMALL = ['--size', '160x90', '--frames', '2'];

// A camera under the floor draws the crate into a target, and a quad copies that into the one that a plane shows.
const contactApp = (edit, isNode = false) =>
  yardApp(
    `sun.castShadow = false;
    crate.name = 'crate';
    crate.scale.setScalar(0.7);
    crate.position.set(0, 0.2, 1.5);
    crate.layers.enable(1);
    const below = new THREE.OrthographicCamera(-3, 3, 3, -3, 0, 2).rotateX(Math.PI / 2);
    const [sharp, soft] = [0, 1].map(() => new THREE.${isNode ? 'RenderTarget' : 'WebGLRenderTarget'}(64, 64));
    const square = new THREE.PlaneGeometry(6, 6).rotateX(Math.PI / 2);
    const showing = (target, more) => new THREE.Mesh(square, new THREE.MeshBasicMaterial({ map: target.texture, side: THREE.DoubleSide, transparent: true, ...more }));
    const [copy, plane] = [showing(sharp).translateY(1), showing(soft, { opacity: 0.6 }).translateY(0.01)];
    ${isNode ? 'copy.scale.z = plane.scale.z = -1;' : ''}
    for (const object of [below, copy]) object.layers.set(1);
    const rig = new THREE.Group().add(below, plane);
    scene.add(rig);
    const black = new THREE.MeshBasicMaterial({ color: 0 });
    function bake() {
      renderer.setClearAlpha(0);
      scene.overrideMaterial = black;
      renderer.setRenderTarget(sharp);
      renderer.render(scene, below);
      scene.overrideMaterial = null;
      renderer.setRenderTarget(soft);
      renderer.render(copy, below);
      renderer.setRenderTarget(null);
    }
    const slide = (object, timeMs) => { object.position.x = 1.8 * Math.sin(timeMs / 1500); };
    ${edit}`,
    { isNode },
  );

// Lights that are on only meanwhile light the floor's own copy, seen from above, into a texture.
const lightMapApp = (edit) =>
  yardApp(`crate.name = 'crate';
    crate.scale.setScalar(0.6);
    crate.material.colorWrite = crate.material.depthWrite = false;
    const map = new THREE.WebGLRenderTarget(64, 64);
    const above = new THREE.OrthographicCamera(-4, 4, 4, -4, 0, 20).translateY(10).rotateX(-Math.PI / 2);
    const lit = floor.material;
    floor.material = new THREE.ShadowMaterial({ opacity: 0.6 });
    renderer.setClearAlpha(0);
    renderer.setRenderTarget(map);
    renderer.render(scene, above);
    renderer.setRenderTarget(null);
    [floor.material, sun.visible, crate.material.colorWrite, crate.material.depthWrite] = [lit, false, true, true];
    scene.add(new THREE.HemisphereLight(0xffffff, 0, 2), new THREE.Mesh(floor.geometry, new THREE.MeshBasicMaterial({ map: map.texture, transparent: true })).translateY(0.01));
    ${edit}`);

const APPS = {
  follows: [contactApp('update = (timeMs) => { slide(crate, timeMs); bake(); }'), []],
  still: [contactApp('bake(); update = (timeMs) => { crate.rotation.y = timeMs / 900; }'), []],
  carried: [contactApp('bake(); rig.add(crate); update = (timeMs) => slide(rig, timeMs)'), []],
  frozen: [contactApp('bake(); update = (timeMs) => slide(crate, timeMs)'), ['contact/stale']],
  stops: [contactApp('update = (timeMs) => { slide(crate, timeMs); if (timeMs < 600) bake(); }'), ['contact/stale']],
  early: [contactApp('scene.remove(crate); bake(); scene.add(crate)'), ['contact/missing']],
  sunk: [contactApp('bake(); plane.position.y = -0.02'), ['contact/missing']],
  mirrored: [contactApp('plane.scale.z = -1; bake()'), ['contact/misplaced']],
  cut: [contactApp('crate.position.set(3, 0.6, 0); bake()'), ['contact/cut']],
  gathered: [lightMapApp(''), []],
  deserted: [
    lightMapApp('update = (timeMs) => { crate.position.z = -Math.min(3, timeMs / 1000); }'),
    ['contact/stale'],
  ],
  'node-follows': [contactApp('update = (timeMs) => { slide(crate, timeMs); bake(); }', true), []],
  'node-frozen': [contactApp('bake(); update = (timeMs) => slide(crate, timeMs)', true), ['contact/stale']],
};

test('a contact shadow is there, lies under its caster, keeps up with it and is not cut', async () => {
  const pages = Object.fromEntries(Object.entries(APPS).map(([name, [page]]) => [name, page]));
  const { report, output } = await runPages(pages, ['--check', 'truth,contact', ...SMALL]);
  const found = Object.keys(APPS).map((name) => [name, failuresOf(caseOf(report, name)).map(({ rule }) => rule)]);
  expect(found, output).toEqual(Object.entries(APPS).map(([name, [, rules]]) => [name, rules]));
  for (const name of ['follows', 'still', 'carried', 'gathered', 'node-follows'])
    expect(caseOf(report, name).checks, name).toMatchObject([
      { verdict: 'skipped' },
      { id: 'contact', verdict: 'pass' },
    ]);
  expect(caseOf(report, 'early').findings[0].hint).toContain('before that object');
  expect(caseOf(report, 'sunk').findings[0].hint).toContain('floor lies over');
});

test('its passes and bytes are counted, and a shadow map beside it is still judged', async () => {
  const both = contactApp('sun.castShadow = true; sun.shadow.bias = -0.004; update = bake');
  const { report, output } = await runPages({ both }, ['--check', 'truth,contact,trace,resources', ...SMALL]);
  const { numbers, checks } = caseOf(report, 'both');
  expect(
    checks.map(({ verdict }) => verdict),
    output,
  ).toEqual(['fail', 'pass', 'pass', 'pass']);
  expect(numbers['contact.passes.mean'].value).toBe(2);
  expect(numbers['contact.bytes'].value).toBe(2 * 64 * 64 * 8);
});

test('a lamp that is left over with shadows switched off is only warned of', async () => {
  const leftover = 'sun.castShadow = true; renderer.shadowMap.enabled = floor.receiveShadow = false; bake();';
  const pages = { viewer: contactApp(leftover), bare: contactApp(`${leftover} scene.remove(rig)`) };
  const { report, output } = await runPages(pages, ['--check', 'contact,rules', ...SMALL]);
  const verdictOf = (name) =>
    caseOf(report, name).findings.find(({ rule }) => rule === 'rules/shadows-disabled').verdict;
  expect(Object.keys(pages).map(verdictOf), output).toEqual(['warn', 'fail']);
});

test('a light map that is grey all over is judged by what is darker still', async () => {
  const tinted = lightMapApp(`renderer.setClearAlpha(0.3);
    renderer.setRenderTarget(map);
    floor.material = new THREE.ShadowMaterial({ opacity: 0.6 });
    const plane = Object.assign(scene.children.at(-1), { visible: false });
    [sun.visible, crate.material.colorWrite, crate.material.depthWrite] = [true, false, false];
    renderer.render(scene, above);
    renderer.setRenderTarget(null);
    [floor.material, sun.visible, plane.visible, crate.material.colorWrite, crate.material.depthWrite] = [lit, false, true, true, true];
    update = (timeMs) => { crate.position.z = -Math.min(3, timeMs / 1000); }`);
  const { report, output } = await runPages({ tinted }, ['--check', 'contact', ...SMALL]);
  expect(
    failuresOf(caseOf(report, 'tinted')).map(({ rule }) => rule),
    output,
  ).toEqual(['contact/stale']);
});

test('a lamp that casts and shows nothing is no fault where a contact shadow does its job', async () => {
  const idle = contactApp(
    `scene.add(Object.assign(new THREE.SpotLight(0xffffff, 0.01).translateY(15), { castShadow: true })); update = bake`,
  );
  const { code, output } = await runPages({ idle }, ['--check', 'truth,contact', ...SMALL]);
  expect(code, output).toBe(0);
});
