import { expect, test } from 'vitest';
import { runApps, serveWithThree } from '../../support/apps.ts';
import { caseOf } from '../../support/cli.ts';
import { vacantUrl } from '../../support/serve.ts';

const script = (code) => `<script type="module">${code}</script>`;

/** A page with a renderer, a sun, a crate and `draw`, which then runs `code`. */
const app = (code, rendererOptions = '') =>
  script(`import * as THREE from '/build/three.webgpu.js';
    const renderer = await new THREE.WebGPURenderer(${rendererOptions}).init();
    const sun = Object.assign(new THREE.DirectionalLight(), { castShadow: true });
    const crate = Object.assign(new THREE.Mesh(new THREE.BoxGeometry()), { castShadow: true });
    const scene = new THREE.Scene().add(sun, crate);
    const camera = new THREE.PerspectiveCamera();
    const draw = () => renderer.render(scene, camera);
    ${code}`);

const PAGES = {
  'no-three': ['<h1>Hello</h1>', /loaded no three\.js/],
  // This is how three announces itself.
  old: [
    script(`__THREE_DEVTOOLS__.dispatchEvent(new CustomEvent('register', { detail: { revision: '73' } }))`),
    /uses three r73; shadowcheck checks WebGLRenderer from r74 on/,
  ],
  worker: [
    script(`const canvas = document.createElement('canvas').transferControlToOffscreen();
      new Worker('/worker.js').postMessage(canvas, [canvas]);`),
    /renders in a worker/,
  ],
  unlit: [app('sun.castShadow = false; renderer.setAnimationLoop(draw);'), /no shadow-casting light/],
  empty: [app('crate.castShadow = false; draw();'), /no mesh that casts/],
  idle: [app(''), /never draws/],
  throws: [app('throw new Error("no level")'), /threw at \/throws\.html:\d+:\d+: no level/],
  dies: [app('draw(); requestAnimationFrame(() => player.move());'), /stopped at an error[\s\S]*player is not defined/],
  'dies-later': [
    app(`(async () => {
      while ((await new Promise(requestAnimationFrame)) < 600) draw();
      throw new Error('out of fuel');
    })();`),
    /out of fuel/,
  ],
  'lost-script': ['<script type="module" src="/main.js"></script>', /HTTP 404 for .*\/main\.js/],
  'lost-texture': [app(`new THREE.TextureLoader().load('/bark.png'); draw();`), /could not load \/bark\.png/],
};
const FILES = {
  ...Object.fromEntries(Object.entries(PAGES).map(([name, [html]]) => [`${name}.html`, html])),
  'worker.js': 'onmessage = () => postMessage("started")',
  'lost.html': app(
    `let frames = 0;
    renderer.setAnimationLoop(() => {
      if (++frames === 30) renderer.backend.gl.getExtension('WEBGL_lose_context').loseContext();
      draw();
    });`,
    '{ forceWebGL: true }',
  ),
};

test('what cannot be checked is exit 2, with the cause', async () => {
  const [url, vacant] = [await serveWithThree(FILES), await vacantUrl()];
  const impatient = (page) => ({ source: `${url}${page}.html`, timeoutSeconds: 5 });
  const hello = impatient('no-three');
  const refusals = {
    ...Object.fromEntries(Object.entries(PAGES).map(([name, [, message]]) => [name, [impatient(name), message]])),
    vacant: [vacant, /Nothing is listening at/],
    missing: [`${url}missing.html`, /answered with HTTP 404/],
    server: [{ source: vacant, webServer: 'echo no such script && exit 7' }, /ended with code 7/],
    step: [{ ...hello, steps: [{ click: '#play' }] }, /Step 1 \(click\) failed: nothing matches/],
    ready: [{ ...hello, ready: 'game.loaded' }, /never became true.*game is not defined/],
    camera: [{ ...impatient('unlit'), camera: 'chase' }, /draws no camera "chase". It draws: "#1"/],
  };
  const apps = Object.fromEntries(Object.entries(refusals).map(([name, [scene]]) => [name, scene]));
  const { code, output, report } = await runApps(apps, ['--check', 'resources', '--size', '64x36']);
  expect([code, output]).toEqual([2, expect.stringContaining('no such script')]);
  for (const [name, [, message]] of Object.entries(refusals)) {
    expect
      .soft(caseOf(report, name).findings, name)
      .toMatchObject([{ rule: 'capture/scene', message: expect.stringMatching(message) }]);
  }
});

test('a lost WebGL context is inconclusive', async () => {
  const { code, output } = await runApps({ lost: `${await serveWithThree(FILES)}lost.html` }, [
    '--check',
    'resources',
    '--size',
    '64x36',
  ]);
  expect(code).toBe(3);
  expect(output).toContain('The WebGL context was lost');
});

test('shadows that are baked into a light map are inconclusive', async () => {
  const baking = app(`const [bakery, lightMap] = [new THREE.Scene().add(sun), new THREE.RenderTarget(8, 8)];
    renderer.setAnimationLoop(() => {
      renderer.setRenderTarget(lightMap);
      renderer.render(bakery.add(crate), camera);
      renderer.setRenderTarget(null);
      renderer.render(scene.add(crate), camera);
    });`);
  const { code, output } = await runApps({ baked: await serveWithThree({ 'index.html': baking }) }, []);
  expect([code, output]).toEqual([3, expect.stringContaining('bakes its shadows into a texture')]);
});
