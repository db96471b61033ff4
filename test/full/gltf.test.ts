import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, it } from 'vitest';
import { caseOf, project } from '../support/cli.ts';
import { bandstand, cards, FLOAT, halfClearPng, run, withSunAndCameras } from '../support/gltf-files.ts';

it("takes a file's further cameras as views", async () => {
  const folder = project({ 'staged.gltf': withSunAndCameras(), 'leaf.png': halfClearPng() });
  await run(folder, ['staged.gltf'], 'golden');
  const pictures = readdirSync(join(folder, 'reports'), { recursive: true }).join('\n');
  for (const view of ['default', 'close']) expect(pictures).toContain(`${view}.shaded.png`);
});

it('casts the shadow of what a transmission texture leaves solid, and of no more', async () => {
  const glass = (transmissionTexture) =>
    cards(
      {
        pbrMetallicRoughness: {},
        extensions: { KHR_materials_transmission: { transmissionFactor: 1, transmissionTexture } },
      },
      { extensionsUsed: ['KHR_materials_transmission'], extensionsRequired: ['KHR_materials_transmission'] },
    );
  const pane = new PNG({ width: 16, height: 1 });
  for (let x = 0; x < 16; x++) pane.data.set([x < 8 ? 255 : 0, 0, 0, 255], 4 * x);
  const files = { 'clear.gltf': glass(), 'framed.gltf': glass({ index: 0 }), 'solid.gltf': cards({}) };
  const folder = project({ ...files, 'leaf.png': PNG.sync.write(pane) });
  const { report } = await run(folder, Object.keys(files), 'golden');
  const [clear, framed, solid] = ['clear', 'framed', 'solid'].map((scene) => {
    const file = join(folder, 'reports', caseOf(report, scene).folder, 'default.visibility.png');
    return PNG.sync.read(readFileSync(file)).data.filter((value, at) => at % 4 === 0 && value < 20).length;
  });
  expect((framed - clear) / (solid - clear)).toBeGreaterThan(0.3);
  expect((framed - clear) / (solid - clear)).toBeLessThan(0.7);
});

it('names the cause of a file that it cannot use', async () => {
  const files = {
    'cut.glb': bandstand.subarray(0, 5000),
    'cut.gltf': JSON.stringify(cards({})).slice(0, 200),
    'bare.gltf': cards({}, { images: [{ uri: 'absent.png' }] }),
    'spoilt.gltf': cards({}, { images: [{ uri: 'spoilt.png' }] }),
    'novel.gltf': cards({}, { extensionsUsed: ['ACME_voxels'], extensionsRequired: ['ACME_voxels'] }),
    'empty.gltf': { asset: { version: '2.0' } },
  };
  const { code, output } = await run(project({ ...files, 'spoilt.png': 'no picture' }), Object.keys(files), 'rules');
  expect(code).toBe(2);
  const text = output.replace(/\s+/g, ' ');
  expect(text).toContain(`cut.glb is truncated: it has 5000 of its ${bandstand.length} bytes`);
  expect(text).toContain('cut.gltf is not a complete glTF 2 file');
  expect(text).toContain('absent.png');
  expect(text).toContain('needs the texture spoilt.png');
  expect(text).toContain('novel.gltf requires ACME_voxels');
  expect(text).toContain('no mesh');
});

it('refuses a model that is no tree, past a limit or not UTF-8, and still judges the sound one', async () => {
  const withNodes = (...nodes) =>
    cards({ pbrMetallicRoughness: {} }, { nodes, scenes: [{ nodes: [0] }], textures: [] });
  const swarm = withNodes({ mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 2 } } } });
  swarm.accessors.push({ componentType: FLOAT, count: 2e7, type: 'VEC3' });
  const wrong = {
    cycle: [withNodes({ name: 'arm', mesh: 0, children: [1] }, { children: [0] }), /cycle: arm -> node 1 -> arm/],
    deep: [withNodes(...Array.from({ length: 20_000 }, (_, at) => ({ children: [at + 1] })), { mesh: 0 }), /1000 deep/],
    vast: [withNodes({ mesh: 0, scale: [1e30, 1e30, 1e30] }), /reaches 1e\+30 units/],
    point: [withNodes({ mesh: 0, scale: [0, 0, 0] }), /has no extent/],
    swarm: [swarm, /20,000,000 instances; the limit is 5,000,000/],
    latin: [Buffer.from(JSON.stringify(withNodes({ mesh: 0, name: 'café' })), 'latin1'), /not glTF in UTF-8/],
    absent: [
      { ...withNodes({ mesh: 0 }), buffers: [{ uri: '100%.bin', byteLength: 120 }] },
      /100%\.bin does not exist/,
    ],
  };
  const sound = cards({}, { images: [{ uri: '50%.png' }] });
  const files = Object.fromEntries(Object.entries(wrong).map(([name, [content]]) => [`${name}.gltf`, content]));
  files['sound.gltf'] = `\ufeff${JSON.stringify(sound)}`;
  const { code, report } = await run(project({ ...files, '50%.png': halfClearPng() }), Object.keys(files), 'resources');
  expect([code, caseOf(report, 'sound').verdict]).toEqual([2, 'pass']);
  for (const [name, [, message]] of Object.entries(wrong))
    expect.soft(caseOf(report, name).findings[0]?.message, name).toMatch(message);
});

it('tells a Git LFS pointer from a model', async () => {
  const folder = project({ 'pointer.glb': 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 76156\n' });
  const { code, output } = await run(folder, ['pointer.glb'], 'rules');
  expect(code).toBe(2);
  expect(output).toContain('pointer.glb is a Git LFS pointer');
});
