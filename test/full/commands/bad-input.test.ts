import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { caseOf, project, shadowcheck } from '../../support/cli.ts';
import { CONFIG, LFS_POINTER, TINY, tinyProject, tinyScene } from '../../support/tiny-project.ts';

const STACK_FRAME = /^\s+at .*:\d+:\d+/m;
const NO_BROWSER = { SHADOWCHECK_BROWSER: 'absent' };

const folder = tinyProject({ yard: '' });

test.each([
  ['rnu', 'Did you mean run?'],
  ['run yrad', 'Did you mean "yard"?'],
  ['run absent.glb', 'absent.glb does not exist'],
  ['run --topology cms', 'Did you mean "csm"?'],
  ['run --check goldn', 'Did you mean "golden"?'],
  ['run --size 9000x9000', 'the limit is 8,192'],
  ['run --frames 1e9', 'the limit is 100,000'],
  ['run --shard 4/3', 'write it as i/n'],
  ['run --three 199', 'npm install --save-dev three-r199@npm:three@0.199'],
  ['run --out yard.js', 'is a file'],
  ['report absent', 'absent holds no run'],
])('`%s` is exit 2 before any browser is sought', async (command, message) => {
  const { code, output } = await shadowcheck(folder, command.split(' '), NO_BROWSER);
  expect([code, output]).toEqual([2, expect.stringContaining(message)]);
  expect(output).not.toMatch(STACK_FRAME);
});

test('a model over the limit is refused unread', async () => {
  const cwd = project({ 'vast.glb': 'glTF' });
  truncateSync(join(cwd, 'vast.glb'), 2 ** 31);
  const { code, output } = await shadowcheck(cwd, ['run', 'vast.glb'], NO_BROWSER);
  expect([code, output]).toEqual([2, 'error: vast.glb is 2 GiB; the limit is 1 GiB.\n']);
});

test('a wrong config is refused with its line and column', async () => {
  const text = '{\r\n "scenes": { "a": { "source": "a.js" } }, // one\r\n "budgetz": [],\r\n}';
  const { code, output } = await shadowcheck(project({ [CONFIG]: `\ufeff${text}` }), ['run'], NO_BROWSER);
  expect([code, output]).toEqual([2, expect.stringMatching(/config\.json:3:\d+: .*Did you mean "budgets"/)]);
});

test('each wrong scene is named with its cause, and the others still run', async () => {
  const textured = (file) => tinyScene(`paint.map = new THREE.TextureLoader().load('${file}')`);
  const wrong = {
    'typed.ts': ['const size: number = 1;\nthrow new Error(String(size));', /^typed\.ts:2:\d+: Error: 1/],
    'import.js': ["import './absent.js';", /^import\.js:1:8: Could not resolve/],
    'old/scene.js': [tinyScene(), /three r149; shadowcheck checks WebGLRenderer from r150 on/],
    'hook.js': [tinyScene('return { scene, camera, update: 3 }'), /hook\.js: its `update` is not a function/],
    'hollow.js': [tinyScene('return { camera }'), /hollow\.js returned no `scene`/],
    'pointer.js': [textured('pointer.png'), /pointer\.png is a Git LFS pointer/],
    'spoilt.js': [textured('spoilt.png'), /spoilt\.png, which .*cannot be decoded/],
    'hidden.js': [textured('.hidden.png'), /\.hidden\.png, which is not served/],
  };
  const scenes = Object.fromEntries(Object.entries(wrong).map(([file, [source]]) => [file, source]));
  scenes['SOUND.TS'] = `\ufeff${tinyScene().replaceAll('\n', '\r\n')}`;
  const cwd = project({
    ...scenes,
    'pointer.png': LFS_POINTER,
    'spoilt.png': 'text',
    '.hidden.png': 'text',
    'old/node_modules/three/package.json': { name: 'three', version: '0.149.0' },
  });
  const { code, output, report } = await shadowcheck(cwd, [
    'run',
    ...Object.keys(scenes),
    '--check',
    'resources',
    ...TINY,
  ]);
  expect(code).toBe(2);
  expect(output).not.toMatch(STACK_FRAME);
  expect(caseOf(report, 'SOUND').verdict).toBe('pass');
  for (const [file, [, message]] of Object.entries(wrong))
    expect.soft(report.cases.find(({ source }) => source === file).findings[0]?.message, file).toMatch(message);
});

test('an absent file is wrong unless the scene handles that', async () => {
  const gltf = "import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';";
  const wrong = {
    'unheard.js': tinyScene(
      "paint.map = new THREE.TextureLoader(new THREE.LoadingManager()).load('100%.png'); await new Promise((done) => setTimeout(done, 1000))",
    ),
    'logged.js': gltf + tinyScene("new GLTFLoader().load('100%.png', () => {})"),
    'thrown.js': tinyScene("await (await fetch('/100%.png')).json()"),
  };
  const handled = tinyScene(
    "await fetch('/img/100%.png'); await new THREE.TextureLoader().loadAsync('sharp.png').catch(() => null)",
  );
  const scenes = Object.entries({ ...wrong, 'handled.js': handled }).map(([file, source]) => [
    file,
    source.replace('default (', 'default async ('),
  ]);
  const flags = ['--check', 'resources', ...TINY];
  const { report } = await shadowcheck(project(Object.fromEntries(scenes)), [
    'run',
    ...scenes.map(([file]) => file),
    ...flags,
  ]);
  expect(caseOf(report, 'handled')).toMatchObject({
    verdict: 'pass',
    notes: [expect.stringMatching(/^Judged/), expect.stringMatching(/100%\.png, sharp\.png, which do not exist/)],
  });
  for (const file of Object.keys(wrong))
    expect
      .soft(report.cases.find(({ source }) => source === file).findings[0]?.message, file)
      .toMatch(/100%\.png, which does not exist/);
});
