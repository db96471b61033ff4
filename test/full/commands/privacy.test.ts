import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveWithThree } from '../../support/apps.ts';
import { project, ROOT, shadowcheck } from '../../support/cli.ts';
import { vacantUrl } from '../../support/serve.ts';
import { CONFIG, contentsOf, tinyScene, verdictsOf } from '../../support/tiny-project.ts';

const MARKER = 'marker7';
const APP = `<script type="importmap">{ "imports": { "three/webgpu": "/build/three.webgpu.js" } }</script>
  <script type="module">
    import * as THREE from 'three/webgpu';
    import build from '/scene.js';
    const everythingKnown = async () =>
      [document.cookie, localStorage.token, ...new URLSearchParams(location.search).values(), await (await fetch(location.origin + '/header.txt')).text()].join(' ');
    const renderer = await new THREE.WebGPURenderer().init();
    renderer.shadowMap.enabled = true;
    renderer.setSize(innerWidth, innerHeight);
    document.body.append(renderer.domElement);
    const { scene, camera } = build({ renderer });
    const known = await everythingKnown();
    scene.getObjectByName('crate').name = known;
    scene.children[2].name += known;
    scene.children[2].shadow.bias = -0.004;
    reportError(new Error(known));
    renderer.setAnimationLoop(() => renderer.render(scene, camera));
    reportError(new Error(location.href + ' has no session ' + new URLSearchParams(location.search).get('token')));
  </script>`;

const withSecrets = (url, more = '') =>
  `${url.replace('//', `//${MARKER}user:${MARKER}password@`)}?token=${MARKER}query${more}#access_token=${MARKER}hash`;

test('no login, query, fragment, cookie, storage, header, command, step or local path reaches any output', async () => {
  const url = await serveWithThree({
    'app.html': APP,
    'scene.js': tinyScene('sun.name = location.href'),
    'header.txt': `${MARKER}header`,
    'blank.html': `<script src="/absent.js?signature=${MARKER}signed"></script>`,
  });
  const [vacant, blank] = [await vacantUrl(), { source: withSecrets(`${url}blank.html`), timeoutSeconds: 8 }];
  const scenes = {
    healthy: {
      source: withSecrets(`${url}app.html`),
      storageState: './state.json',
      headers: { authorization: `Bearer ${MARKER}header` },
      webServer: { command: `API_KEY=${MARKER}key node server.js`, reuseExistingServer: true },
      steps: [{ evaluate: `window.key = '${MARKER}step'` }],
      ready: `key === '${MARKER}step'`,
    },
    server: { source: withSecrets(vacant), webServer: `echo API_KEY=${MARKER}key && exit 7` },
    step: { ...blank, steps: [{ evaluate: `throw new Error('${MARKER}step')` }] },
    ready: { ...blank, ready: `${MARKER}ready.loaded` },
    missing: { source: withSecrets(`${url}missing.html`) },
    module: { source: './module.js' },
    throws: { source: './throws.js' },
    imports: { source: './imports.js' },
  };
  const files = {
    [CONFIG]: { scenes },
    'state.json': {
      cookies: [{ name: 'session', value: `${MARKER}cookie`, domain: new URL(url).hostname }],
      origins: [{ origin: new URL(url).origin, localStorage: [{ name: 'token', value: `${MARKER}storage` }] }],
    },
    'module.js': tinyScene('sun.name = import.meta.url'),
    'throws.js': 'throw new Error(import.meta.url)',
    'imports.js': "import 'three/absent'",
  };
  const folder = join(
    project(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${MARKER} folder/${name}`, text]))),
    `${MARKER} folder`,
  );
  const twins = [withSecrets(vacant), withSecrets(vacant, '&b')];
  const flags = [
    '--check',
    'golden,truth,resources',
    '--size',
    '96x54',
    '--frames',
    '2',
    '--out',
    join(folder, 'reports'),
  ];
  const run = await shadowcheck(folder, ['run', ...Object.keys(scenes), ...twins, ...flags]);
  const outputs = [run.output];
  for (const command of [
    ['approve'],
    ['tune', 'healthy', '--check', 'truth', '--size', '96x54', '--frames', '1', '--out', 'baselines/tuned'],
    ['report'],
    ['audit'],
    ['list', 'cases'],
  ])
    outputs.push((await shadowcheck(folder, command)).output);
  const verdicts = Object.values(verdictsOf(await shadowcheck(folder, ['report'])));
  expect(verdicts.join(' ')).toBe('fail fail fail fail fail pass fail fail fail fail');
  expect(run.output).toMatch(/The page threw: .*session=… … … …/);
  expect(run.output).toMatch(/truth\/detachment\)\s+session=…/);
  expect(run.output).toMatch(/The server or build of server\/as-authored printed/);

  const stored = Object.entries({ ...contentsOf(join(folder, 'reports')), ...contentsOf(join(folder, 'baselines')) });
  expect(stored.length).toBeGreaterThan(20);
  const leaksIn = (text) => text.match(new RegExp(`.{0,60}${MARKER}.{0,20}`, 'gi')) ?? [];
  expect([...outputs, ...stored.flat()].flatMap(leaksIn)).toEqual([]);
  expect(stored.filter(([, text]) => text.includes(ROOT)).map(([file]) => file)).toEqual([]);
});
