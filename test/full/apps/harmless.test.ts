import { expect, test } from 'vitest';
import { outcomeOf, runPages, serveWithThree } from '../../support/apps.ts';
import { caseOf, project, shadowcheck } from '../../support/cli.ts';
import { yardApp } from '../../support/yard-app.ts';

const SMALL = ['--size', '160x90', '--frames', '4'];

const JUDGING = ['--check', 'truth,shimmer,trace,resources,rules', ...SMALL];

test("an app's subclasses are not constructed, and its names and settings may be of any type", async () => {
  const subclass = yardApp(`let hasStopped = false;
    addEventListener('error', () => { hasStopped = true; });
    update = () => { if (hasStopped) throw new Error('stopped'); }`).replace(
    'new THREE.Scene()',
    'new (class extends THREE.Scene { constructor({ name }) { super(); this.name = name; } })({ name: 7 })',
  );
  const loose = yardApp(`[crate.name, floor.name, sun.name, camera.name] = [3, {}, 1, null];
    Object.assign(sun.shadow, { normalBias: '0.02', radius: '1', autoUpdate: 1 });
    sun.shadow.mapSize.set('512', '512');
    [sun.intensity, renderer.shadowMap.enabled, crate.castShadow] = ['2', 1, 1];
    sun.shadow.bias = '-0.004'`);
  const { report, output } = await runPages({ subclass, loose }, JUDGING);
  expect([outcomeOf(report, 'subclass'), outcomeOf(report, 'loose')], output).toEqual(['pass', 'detachment']);
  expect(
    caseOf(report, 'loose').findings.filter(({ verdict }) => verdict === 'inconclusive'),
    output,
  ).toEqual([]);
});

test('SunLight is judged on WebGLRenderer', async () => {
  const sunlit = (bias) =>
    `<script type="importmap">{ "imports": { "three": "/build/three.module.js" } }</script>${yardApp(`
      const { SunLight } = await import('/examples/jsm/lights/SunLight.js');
      const light = Object.assign(new SunLight(0xffffff, 2), { castShadow: true });
      light.position.copy(sun.position);
      Object.assign(light.shadow, { normalBias: 0.02, bias: ${bias} }).camera.far = 30;
      scene.remove(sun).add(light)`)}`;
  const { report, output } = await runPages({ sound: sunlit(0), lifted: sunlit(-0.03) }, JUDGING, '188');
  expect([outcomeOf(report, 'sound'), outcomeOf(report, 'lifted')], output).toEqual(['pass', 'detachment']);
});

test('geometry that is uploaded when it is first seen is no leak, but meshes that pile up are', async () => {
  const field = `const row = Array.from({ length: 200 }, () => new THREE.Mesh(new THREE.BoxGeometry(), crate.material));`;
  const pages = {
    late: yardApp(`${field} for (const box of row) scene.add(Object.assign(box, { visible: false }));
      update = () => Object.assign(row.pop() ?? {}, { visible: true })`),
    piling: yardApp('update = () => scene.add(new THREE.Mesh(new THREE.BoxGeometry(), crate.material))'),
  };
  const { report } = await runPages(pages, ['--check', 'lifecycle', ...SMALL]);
  expect([outcomeOf(report, 'late'), outcomeOf(report, 'piling')]).toEqual(['pass', 'leak']);
});

test('a check of ours that throws says so, and the others keep their results', async () => {
  // Only `rules` calls this, and three's own calls of it come from its render.
  const page = yardApp(`sun.shadow.bias = -0.004;
    const extents = sun.shadow.getFrameExtents();
    sun.shadow.getFrameExtents = () => (/WebGLShadowMap|three\\./.test(new Error().stack.split('\\n')[2]) ? extents : undefined)`);
  const { code, report, output } = await runPages({ page }, ['--check', 'truth,resources,rules', ...SMALL]);
  const { checks, findings } = caseOf(report, 'page');
  expect([code, ...checks.map(({ verdict }) => verdict)], output).toEqual([1, 'fail', 'pass', 'inconclusive']);
  expect(findings).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining('a bug in shadowcheck') }),
  );
});

test.runIf(process.platform === 'linux')('a crash for lack of fonts is named', async () => {
  const folder = project({ 'fonts.conf': '<fontconfig><dir>/no/such/folder</dir></fontconfig>' });
  const url = await serveWithThree({
    'index.html': `<meta charset="utf-8">${yardApp()}<p style="font-family: monospace">Score é 中 😀</p><input value="a">`,
  });
  const env = { FONTCONFIG_FILE: `${folder}/fonts.conf` };
  const { code, output } = await shadowcheck(folder, ['run', url, '--check', 'resources', ...SMALL], env);
  expect([code, output]).toEqual([3, expect.stringContaining('a machine with no fonts')]);
});

test('a caster may be disposed of in the frame that drew it', async () => {
  const edit = `sun.shadow.bias = -0.004;
    const holed = new THREE.DataTexture(new Uint8Array(4).fill(255));
    Object.assign(crate.material, { map: holed, alphaTest: 0.5 });
    const renew = () => {
      crate.geometry.dispose();
      crate.geometry = crate.geometry.clone();
      holed.dispose();
      holed.needsUpdate = true;
      requestAnimationFrame(renew);
    };
    holed.needsUpdate = true;
    setTimeout(() => requestAnimationFrame(renew))`;
  const pages = { webgl: yardApp(edit), webgpu: yardApp(edit, { isNode: true }) };
  const { report, output } = await runPages(pages, JUDGING);
  expect(
    Object.keys(pages).map((name) => outcomeOf(report, name)),
    output,
  ).toEqual(['detachment', 'detachment']);
});
