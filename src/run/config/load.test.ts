import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from '../../../test/support/cli.ts';
import { authored, derived, gated, measured } from '../../index.ts';
import { configJsonSchema } from '../../model/config/schema.ts';
import { UsageError } from '../../model/errors.ts';
import { loadSettings } from './load.ts';

const scenes = { quay: { source: './quay.glb' } };
const load = (name, content, overrides) => loadSettings(join(project({ [name]: content }), name), overrides);
const loadJson = (config, overrides) => load('c.json', { scenes, ...config }, overrides);
const csm = (fields) => ({ topologies: { far: { kind: 'csm', ...fields } } });

async function refusal(loading) {
  const error = await loading.then(
    () => null,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(UsageError);
  return error.message;
}

describe('a sound config', () => {
  test('resolves formulas over the target, quantities and siblings', async () => {
    const { topologies, gates, numbers } = await loadJson({
      target: { refreshHz: authored(50) },
      quantities: { memory: authored('144 MiB') },
      ...csm({
        mapSize: authored(1024),
        distance: authored('0.256 km'),
        normalBias: derived('2 * distance / mapSize'),
      }),
      budgets: [
        gated('frame.gpu.p95', { max: derived('0.5 * frameAllowance') }),
        gated('shadow.bytes', { max: derived('memory / 3') }),
      ],
    });
    expect(topologies.get('far')).toMatchObject({ mapSize: 1024, distance: 256, normalBias: 0.5 });
    expect(gates.budgets.map(({ limit }) => limit)).toEqual([10, 48 * 2 ** 20]);
    expect(numbers['topologies.far.normalBias']).toMatchObject({
      label: 'Derived',
      unit: 'm',
      inputs: { distance: 256, mapSize: 1024 },
    });
  });

  test('flags win over it, and its formulas see them', async () => {
    const config = {
      scenes: { quay: { ...scenes.quay, sustainSeconds: 30, frames: 9 } },
      ...csm({ mapSize: derived('2 * width') }),
    };
    const settings = await loadJson(config, { width: 128, height: 72, frames: 3 });
    expect(settings.topologies.get('far').mapSize).toBe(256);
    expect(settings.scenes.get('quay')).toMatchObject({ frames: 3, sustainSeconds: undefined });
  });

  test("a scene's frames win over a duration at the top, and a flag over both", async () => {
    const config = { sustainSeconds: 30, scenes: { ...scenes, brief: { ...scenes.quay, frames: 9 } } };
    const durations = async (flags) =>
      [...(await loadJson(config, flags)).scenes.values()].map(({ sustainSeconds }) => sustainSeconds);
    expect(await durations({})).toEqual([30, undefined]);
    expect(await durations({ sustainSeconds: 5 })).toEqual([5, 5]);
  });

  test('a Measured budget guards the side on which its metric gets worse', async () => {
    const budgets = ['shadow.bytes', 'cache.reuse'].map((metric) => measured(metric, { tolerance: '5%' }));
    expect((await loadJson({ budgets })).gates.budgets.map(({ bound }) => bound)).toEqual(['max', 'min']);
  });

  test("resolves labels among a node's options, and a profile", async () => {
    const { topologies, gates } = await loadJson({
      topologies: { own: { kind: 'custom', module: 'node.js', options: { gap: authored('4 mm'), mode: 'fast' } } },
      profile: { name: 'phone', extends: 'compatibility', limits: { maxBindGroups: authored(3) } },
    });
    expect(topologies.get('own').options).toEqual({ gap: 0.004, mode: 'fast' });
    expect(gates.profile.limits).toMatchObject({ maxBindGroups: 3, maxTextureDimension2D: 4096 });
  });

  test('gives the same gates however it was saved', async () => {
    const clean = await loadJson({ budgets: [gated('shadow.bytes', { max: '48 MiB', why: 'room' })] });
    const budget = '{ "label": "Gated", "metric": "shadow.bytes", "max": "48MiB", "why": "room", }';
    const json = `\ufeff{\r\n// ours\r\n"scenes": { "quay": { "source": "QUAY.GLB" } },\r\n"budgets": [${budget},],\r\n}`;
    const script = `\ufeffimport { defineConfig, gated } from 'shadowcheck';\r\nexport default defineConfig({ scenes: ${JSON.stringify(scenes)}, budgets: [gated('shadow.bytes', { max: '48 MiB', why: 'room' })] });`;
    for (const [name, text] of [
      ['C.JSON', json],
      ['c.ts', script],
      ['C.TS', script],
      ['c.js', script],
      ['c.mjs', script],
    ]) {
      expect((await load(name, text)).gates, name).toEqual(clean.gates);
    }
  });

  test('has a JSON Schema that requires only scenes', () => {
    expect(configJsonSchema()).toMatchObject({ required: ['scenes'], additionalProperties: false });
  });
});

describe('a wrong config is refused with the place and the fix', () => {
  test.each([
    [
      csm({ mapSize: 2048 }),
      /topologies\.far\.mapSize has no label.*\n +"mapSize": \{ "label": "Authored", "value": 2048/,
    ],
    [csm({ mapSize: { value: 2048 } }), /topologies\.far\.mapSize has no label/],
    [{ target: { width: 640 } }, /target\.width has no label/],
    [
      { topologies: { far: { kind: 'clipmap', options: { fade: 0.1 } } } },
      /topologies\.far\.options\.fade has no label/,
    ],
    [{ budgets: [{ metric: 'frame.gpu.p95', max: '8 ms' }] }, /budgets\[0\] must be a budget.*\n +\{ "label": "Gated"/],
    [csm({ mapSize: { label: 'Measured', value: 2048 } }), /mapSize\.device is missing: a Measured number names/],
    [csm({ mapsize: authored(1) }), /unknown key "mapsize"\. Did you mean "mapSize"/],
    [csm({ kind: 'cms' }), /Did you mean "csm"/],
    [csm({ tiles: authored(2) }), /tiles means nothing to the kind csm/],
    [csm({ kind: 'as-authored', bias: authored(-0.001) }), /bias means nothing to the kind as-authored/],
    [{ budgets: [measured('golden.diffRatio', { tolerance: '5%' })] }, /cannot be Measured/],
    [{ topologies: { own: { kind: 'custom' } } }, /own\.module is missing/],
    [{ scenes: { quay: { ...scenes.quay, topologies: ['singel'] } } }, /Did you mean "single"/],
    [
      { scenes: { quay: { ...scenes.quay, views: { a: { postion: [1, 1, 1], target: [0, 0, 0] } } } } },
      /Did you mean "position"/,
    ],
    [
      { scenes: { quay: { ...scenes.quay, views: { a: { position: [1, 1, 1], target: [1, 1, 1] } } } } },
      /looks nowhere/,
    ],
    [
      { scenes: { quay: { ...scenes.quay, views: { a: { position: ['1', '1', '1'], target: ['0', '0', '0'] } } } } },
      /position\[0\] must be a number/,
    ],
    [{ scenes: { quay: { ...scenes.quay, ready: 'true' } } }, /ready is only for a scene whose source is a URL/],
    [{ scenes: { quay: { source: 'quay.fbx' } } }, /must be a \.glb or \.gltf file/],
    [{ scenes: { quay: {} } }, /scenes\.quay\.source is missing/],
    [{ scenes: {} }, /scenes is empty/],
    [{ budgets: [gated('shadow.byte', { max: 1 })] }, /Did you mean "shadow\.bytes"/],
    [{ budgets: [gated('shadow.bytes', { max: 1, scenes: ['quai'] })] }, /Did you mean "quay"/],
    [{ budgets: [gated('shadow.bytes', {})] }, /needs a max or a min/],
    [
      { budgets: [gated('shadow.bytes', { max: '4 ms' })] },
      /budgets\[0\]\.max \("4 ms"\) is in ms, where bytes is needed/,
    ],
    [{ budgets: [gated('shadow.bytes', { max: derived('frameAllowance') })] }, /is in ms, where bytes/],
    [{ budgets: [measured('shadow.bytes', { tolerance: '-5%' })] }, /tolerance is negative/],
    [{ waivers: [{ rule: 'truth/acne' }] }, /a waiver needs a reason/],
    [{ waivers: [{ rule: 'truth/acme', why: 'x' }] }, /Did you mean "truth\/acne"/],
    [{ profile: 'compatability' }, /Did you mean "compatibility"/],
    [
      { quantities: { a: derived('b'), b: derived('a + 1') } },
      /cycle: quantities\.a -> quantities\.b -> quantities\.a/,
    ],
    [{ quantities: { a: derived('a + 1') } }, /depends on itself/],
    [{ quantities: { a: derived('1 / (dpr - 1)') } }, /divides by zero/],
    [{ quantities: { a: { ...derived('2 * width'), value: 1000 } } }, /does not recompute: its formula gives 1280/],
    [{ frames: 1e9 }, /frames is 1000000000; the limit is 100,000/],
    [{ target: { width: authored(8192), dpr: authored(2) } }, /the limit is 8192/],
    [csm({ cascades: authored(2.5) }), /must be a whole number/],
  ])('%#: %j', async (config, message) => {
    const text = await refusal(loadJson(config));
    expect(text).toMatch(message);
    expect(text).toMatch(/c\.json:1:\d+: /);
  });

  test.each([
    ['c.json', '{\n "scenes": {\n  "a": }\n}', /c\.json:3:8: this is not JSON/],
    ['c.json', '', /c\.json:1:1: this is not JSON/],
    ['c.json', '{ "scenes": { "__proto__": {} } }', /"__proto__" is reserved/],
    ['c.json', '[]', /The config must be an object/],
    ['c.json', '{ "budgets": [],\n"budgets": [] }', /c\.json:2:1: the key "budgets" appears twice/],
    ['c.json', 'version https://git-lfs.github.com/spec/v1\n', /Git LFS pointer/],
    ['c.yaml', 'scenes:', /must end in \.ts, \.js, \.mjs or \.json/],
    ['c.ts', 'export default {\n scenes: ,\n};', /c\.ts:2:\d+: the config could not be loaded/],
    ['c.ts', "const a = 1;\nthrow new Error('no key');", /c\.ts:2:\d+: the config could not be loaded: no key/],
    ['c.ts', 'export const config = {};', /has no default export/],
    [
      'c.ts',
      `export default ${JSON.stringify({ scenes, ...csm({ bias: -0.001 }) })}`,
      /\n +bias: authored\(-0\.001, 'the reason'\)/,
    ],
  ])('%s: %j', async (name, text, message) => {
    expect(await refusal(load(name, text))).toMatch(message);
  });
});

describe('limits', () => {
  const chain = (length) =>
    Array.from({ length }, (_, at) => [`q${at}`, derived(at === 0 ? 'width' : `q${at - 1} + 1`)]);
  const withQuantities = (entries) => loadJson({ quantities: Object.fromEntries(entries) });

  test.each([
    ['forwards', chain],
    ['backwards', (length) => chain(length).reverse()],
  ])('a chain of formulas, written %s, may be 200 long', async (_, written) => {
    expect((await withQuantities(written(200))).numbers['quantities.q199'].value).toBe(839);
    for (const length of [201, 9000])
      expect(await refusal(withQuantities(written(length)))).toMatch(/chain of over 200 formulas/);
  });

  test('there may be 10,000 quantities', async () => {
    const many = (length) => Array.from({ length }, (_, at) => [`q${at}`, derived(`width + ${at}`)]);
    expect((await withQuantities(many(10_000))).numbers['quantities.q9999'].value).toBe(10_639);
    expect(await refusal(withQuantities(chain(20_000)))).toMatch(/has 20,000 entries; the limit is 10,000/);
  });

  const nested = '['.repeat(30_000) + ']'.repeat(30_000);
  test.each([
    ['c.json', nested, /c\.json:1:101: the config is nested more than 100 deep/],
    ['c.ts', `export default ${nested}`, /nested too deeply/],
    ['c.js', 'const a = {}; a.b = a.c = a; export default a;', /nested more than 100 deep/],
    ['c.json', Buffer.from('{ "scenes": { "café": {} } }', 'latin1'), /c\.json is not UTF-8/],
    ['c.ts', Buffer.from('\ufeffexport default {}', 'utf16le'), /c\.ts is not UTF-8/],
  ])('%#: %s', async (name, text, message) => {
    expect(await refusal(load(name, text))).toMatch(message);
  });
});
