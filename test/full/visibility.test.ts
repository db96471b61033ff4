import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { fixture, project, REVISIONS, ROOT, shadowcheck } from '../support/cli.ts';
import { serveFolder } from '../support/serve.ts';

const mapSize = { label: 'Authored', value: 512, why: 'quick in software' };
const KINDS = ['single', 'csm', 'tile', 'sun', 'clipmap', 'cascade-atlas'];
const CUSTOM = `import { shadow } from 'three/tsl';
  export default ({ light }) => { light.shadow.shadowNode = shadow(light).mul(0.75).add(0.25); };`;

/** Holds the probe's picture against the shaded one on the floor, which is every pixel that is not red. */
function expectAgreement(out, result) {
  const [shaded, visibility] = ['shaded', 'visibility'].map(
    (buffer) => PNG.sync.read(readFileSync(join(out, result.folder, `default.${buffer}.png`))).data,
  );
  let [floor, shadowed, worst] = [0, 0, 0];
  for (let at = 0; at < shaded.length; at += 4) {
    if (shaded[at] !== shaded[at + 1]) continue;
    floor++;
    if (shaded[at] < 128) shadowed++;
    worst = Math.max(worst, Math.abs(shaded[at] - visibility[at]));
  }
  expect.soft(shadowed / floor, `${result.id} has shadows`).toBeGreaterThan(0.03);
  expect.soft(shadowed / floor, `${result.id} has light`).toBeLessThan(0.5);
  expect.soft(worst, result.id).toBeLessThanOrEqual(2);
}

test('the visibility probe reads what the picture shows, for every topology and revision', async () => {
  const topologies = {
    ...Object.fromEntries(KINDS.map((kind) => [kind, { kind, mapSize }])),
    'as-authored': { kind: 'as-authored' },
    custom: { kind: 'custom', module: './custom.js' },
  };
  const scenes = { floor: { source: fixture('white-floor.js'), topologies: Object.keys(topologies) } };
  const folder = project({ 'custom.js': CUSTOM, 'shadowcheck.config.json': { scenes, topologies } });
  const paths = [
    '--config',
    join(folder, 'shadowcheck.config.json'),
    '--out',
    join(folder, 'out'),
    '--baselines',
    join(folder, 'none'),
  ];
  await shadowcheck(ROOT, ['run', ...paths, '--three', REVISIONS.join(), '--check', 'golden', '--size', '200x112']);
  const { cases } = JSON.parse(readFileSync(join(folder, 'out/report.json'), 'utf8'));
  expect(cases).toHaveLength(32);
  const skipped = cases.filter(({ verdict }) => verdict === 'skipped');
  expect(skipped.map(({ topology }) => topology)).toEqual(['sun']);
  for (const result of cases) if (!skipped.includes(result)) expectAgreement(join(folder, 'out'), result);
});

test('it reads a minified bundle that has its own three and its own loop', async () => {
  const contents = `import { WebGPURenderer } from 'three/webgpu';
    import whiteFloor from './white-floor.js';
    const renderer = await new WebGPURenderer().init();
    renderer.shadowMap.enabled = true;
    renderer.setSize(innerWidth, innerHeight);
    document.body.append(renderer.domElement);
    const { scene, camera } = whiteFloor({ renderer });
    renderer.setAnimationLoop(() => renderer.render(scene, camera));`;
  const [bundle] = buildSync({
    stdin: { contents, resolveDir: fixture('') },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  }).outputFiles;
  const folder = project({
    'app.js': bundle.text,
    'index.html': '<body style="margin:0"><script type="module" src="app.js"></script>',
  });
  const { report } = await shadowcheck(folder, [
    'run',
    await serveFolder(folder),
    '--check',
    'golden',
    '--size',
    '200x112',
  ]);
  expectAgreement(join(folder, 'reports'), report.cases[0]);
});
