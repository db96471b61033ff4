import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { caseOf, fixture, project, ROOT, shadowcheck } from '../support/cli.ts';
import { LFS_POINTER, TINY, tinyScene } from '../support/tiny-project.ts';

const MANIFEST = { type: 'module', devDependencies: { vite: '*' } };
const model = readFileSync(fixture('bandstand.glb'));

function viteProject(files) {
  const folder = project({ 'package.json': MANIFEST, ...files });
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  for (const name of ['vite', 'three', 'react'])
    symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name), 'junction');
  return folder;
}

const run = (folder, scenes, ...flags) =>
  shadowcheck(folder, ['run', ...scenes, '--check', 'resources', ...TINY, ...flags]);
const messageOf = (report, scene) => caseOf(report, scene).findings[0]?.message;

/** A scene that throws unless each expression has its value. */
const sceneExpecting = (imports, values) => `${imports}
  for (const [index, [found, expected]] of [${Object.entries(values).map(([code, value]) => `[${code}, ${JSON.stringify(value)}]`)}].entries())
    if (found !== expected) throw new Error('value ' + index + ' is ' + found);
  ${tinyScene()}`;

test('a bias from .env is the bias that is judged', async () => {
  const folder = viteProject({
    '.env': 'VITE_BIAS=-0.05',
    'src/yard.js': tinyScene('sun.shadow.bias = Number(import.meta.env.VITE_BIAS ?? 0)'),
  });
  const judge = (env) => shadowcheck(folder, ['run', 'src/yard.js', '--check', 'truth', ...TINY], env);
  expect([(await judge()).code, (await judge({ VITE_BIAS: '0' })).code]).toEqual([1, 0]);
});

test("a module is built by its project's Vite and config, which write nothing", async () => {
  const imports = `import { Mesh, WebGPURenderer } from 'three';
    import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
    import { ClipmapShadowNode } from 'shadowcheck/shadows';
    import { size } from '@/parts/a.js';
    import { size as rooted } from '/src/parts/a.js';
    import raw from './level.json?raw';
    import shader from './leaf.frag?raw';
    import css from './look.css?inline';
    import './look.css';
    import modelUrl from './big model.glb?url';
    import Doubler from './doubler.js?worker';
    import virtual from 'virtual:answer';
    import older from 'older';
    const parts = import.meta.glob('./parts/*.js');
    const loads = async (url) => (await new GLTFLoader().loadAsync(url)).scene.getObjectByProperty('isMesh', true) instanceof Mesh;
    const doubled = await new Promise((resolve) => Object.assign(new Doubler(), { onmessage: ({ data }) => resolve(data) }).postMessage(4));`;
  const folder = viteProject({
    'vite.config.js': `import { writeFileSync } from 'node:fs';
      import { resolve } from 'node:path';
      const deploy = () => writeFileSync('deployed', '');
      export default {
        base: '/game/',
        define: { __LEVEL__: 3 },
        resolve: { alias: [{ find: '@', replacement: resolve('src') }, { find: /^three$/, replacement: 'three/webgpu' }] },
        plugins: [{ name: 'own', resolveId: (id) => (id === 'virtual:answer' ? '\\0answer' : null), load: (id) => (id === '\\0answer' ? 'export default 42' : null), writeBundle: deploy, closeBundle: deploy }],
        build: { lib: { entry: 'absent.js', name: 'game' }, rollupOptions: { external: ['older'], output: { format: 'iife' } } },
      };`,
    'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
    'tsconfig.app.json': { compilerOptions: { jsx: 'react-jsx' }, include: ['src'] },
    '.env.production': 'VITE_NAME=shipped',
    'node_modules/older/package.json': { name: 'older' },
    'node_modules/older/index.js': "module.exports = { Mesh: require('three').Mesh };",
    'public/models/stand.glb': model,
    'src/big model.glb': model,
    'src/parts/a.js': 'export const size = 2;',
    'src/parts/b.js': "import '../look.css'; export const size = 5;",
    'src/level.json': '{"a":1}',
    'src/leaf.frag': 'void main() {}',
    'src/look.css': 'canvas { color: red }',
    'src/doubler.js': 'onmessage = ({ data }) => postMessage(2 * data);',
    'src/forms.tsx': sceneExpecting(imports, {
      'import.meta.env.VITE_NAME + import.meta.env.BASE_URL + import.meta.env.PROD': 'shipped/game/true',
      '[size, rooted, virtual, __LEVEL__, doubled].join()': '2,2,42,3,8',
      'raw + shader': '{"a":1}void main() {}',
      "css.includes('red')": true,
      "(await parts['./parts/b.js']()).size": 5,
      '(<mesh name="a" />).props.name': 'a',
      'older.Mesh === Mesh && WebGPURenderer === THREE.WebGPURenderer': true,
      'typeof ClipmapShadowNode': 'function',
      'THREE.REVISION': '186',
      "await loads('models/stand.glb')": true,
      "await loads('/game/models/stand.glb')": true,
      'await loads(modelUrl)': true,
      "await loads(new URL('./big model.glb', import.meta.url).href)": true,
    }),
  });
  symlinkSync(join(ROOT, 'node_modules/three-r186'), join(folder, 'node_modules/three-r186'), 'junction');
  const before = readdirSync(folder);
  const { code, output } = await run(join(folder, 'src'), ['forms.tsx'], '--three', '186');
  expect(code, output).toBe(0);
  expect(readdirSync(folder)).toEqual(before);
});

test('what goes wrong under Vite is placed in the source, and ends only its own case', async () => {
  const wrong = {
    'throws.ts': ['const size: number = 1;\nthrow new Error(String(size));', /^throws\.ts:2:\d+: Error: 1/],
    'syntax.js': ['\nconst = 1;', /syntax\.js:2:\d+: /],
    'import.js': ["import './absent.js';", /absent\.js/],
    'package.js': ["import 'not-installed';", / package\.js imports "not-installed"/],
    'export.js': ["import { Mush } from 'three/webgpu';\nexport default Mush;", /No matching export .*"Mush"/],
    'pointer.js': ["export { default } from './pointer.png';", /pointer\.png is a Git LFS pointer/],
    'exits/exits.js': [tinyScene(), /Vite exited with 7/],
    'broken/broken.js': [tinyScene(), /Vite: no key/],
  };
  const scenes = {
    ...Object.fromEntries(Object.entries(wrong).map(([file, [source]]) => [file, source])),
    'sound.js': tinyScene(),
  };
  const folder = viteProject({
    ...scenes,
    'pointer.png': LFS_POINTER,
    'exits/vite.config.js': "console.log('KEY=' + 'marker7'); process.exit(7);",
    'broken/vite.config.js': "throw new Error('no key');",
  });
  const { code, report } = await run(folder, Object.keys(scenes));
  expect([code, caseOf(report, 'sound').verdict]).toEqual([2, 'pass']);
  for (const [file, [, message]] of Object.entries(wrong))
    expect.soft(report.cases.find(({ source }) => source === file).findings[0]?.message, file).toMatch(message);
  expect(JSON.stringify(report)).not.toMatch(/marker7|shadowcheck-test-/);
});

test('without Vite, each of its forms is an error that names it', async () => {
  const wrong = {
    env: [
      tinyScene('sun.shadow.bias = import.meta.env?.VITE_BIAS ?? 0'),
      /^env\.js:\d+:\d+: import\.meta\.env is a form that only Vite/,
    ],
    glob: ["import.meta.glob('./*.js');", /^glob\.js:1:1: import\.meta\.glob is/],
    raw: ["import './level.json?raw';", /^raw\.js:1:8: The query of "\.\/level\.json\?raw"/],
    worker: ["import './glob.js?worker';", /glob\.js\?worker/],
    latin: [Buffer.from(tinyScene("crate.name = 'café'"), 'latin1'), /latin\.js is not UTF-8/],
    'bare/bare': [tinyScene(), /built with Vite, which is not installed/],
  };
  const scenes = Object.fromEntries(Object.entries(wrong).map(([name, [source]]) => [`${name}.js`, source]));
  scenes['sound.js'] = `// import.meta.env\nimport 'store';\n${tinyScene()}`;
  const folder = project({
    ...scenes,
    'level.json': {},
    'bare/package.json': MANIFEST,
    'node_modules/store/index.js': 'globalThis.mode = import.meta.env?.MODE;',
  });
  const { report } = await shadowcheck(folder, ['run', ...Object.keys(scenes), '--check', 'resources', ...TINY], {
    NODE_PATH: '',
  });
  expect(caseOf(report, 'sound').verdict).toBe('pass');
  for (const [name, [, message]] of Object.entries(wrong))
    expect.soft(messageOf(report, name.split('/')[0]), name).toMatch(message);
});

test("viteMode chooses Vite's mode, and a plugin that replaces top-level await is left out", async () => {
  // As vite-plugin-top-level-await does, it leaves the exports unset until the module's own promise resolves.
  const config = `export default { plugins: [{ name: 'vite-plugin-top-level-await', enforce: 'post', generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle)) chunk.code = 'let scene; export { scene as default };';
  } }] }`;
  const folder = viteProject({
    'vite.config.js': config,
    '.env.staging': 'VITE_LEVEL=docks',
    'yard.js': sceneExpecting('const level = await import.meta.env.VITE_LEVEL;', { level: 'docks' }),
    'shadowcheck.config.json': { scenes: { yard: { source: './yard.js', viteMode: 'staging' } } },
  });
  const { code, output } = await run(folder, []);
  expect(code, output).toBe(0);
});
