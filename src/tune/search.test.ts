import { expect, test } from 'vitest';
import { functionText, pasteText } from './module-text.ts';
import { Search } from './search.ts';

const START = { left: -50, right: 50, bottom: -50, top: 50, size: 1024, normalBias: 0 };
const FAULT = { pixels: 500 };

/**
 * A sun over casters that span 8 m, in a view 8 m high. It has acne under a bias of `acneTexels`, is coarse from
 * 1% texels, and its error grows with texel and bias. `own` overrules the changes, as a scene's code may.
 */
function world(start, { acneTexels = 1, own = {}, findings = [], maxBytes = Number.POSITIVE_INFINITY, ...facts } = {}) {
  const rendered = [];
  const render = async (changes, purpose) => {
    const set = Object.fromEntries(
      changes.map(({ property, to }) => [property.split('.').at(-1).replace('width', 'size'), to]),
    );
    const { left, right, bottom, top, size, normalBias, radius = 1 } = { ...START, ...start, ...set, ...own };
    rendered.push({ purpose, normalBias, size, radius, width: right - left });
    const texelMetres = (right - left) / size;
    const clip = (low, high) => [-4, 4].map((edge) => (2 * edge - low - high) / (high - low));
    const needs = { x: clip(left, right), y: clip(bottom, top), depthMetres: [5, 15] };
    const causes = [
      ...(texelMetres > 0.08 ? ['coarse/texels'] : normalBias < acneTexels * texelMetres ? ['acne/bias'] : []),
    ];
    const light = {
      name: 'sun',
      type: 'directional',
      topology: 'single',
      filter: 'pcf',
      box: { left, right, bottom, top, near: 1, far: 50 },
      settings: { path: [0], mapSize: [size, size], bias: 0, normalBias, radius },
      reach: { shadows: needs, casters: needs, texelMetres, texelShare: texelMetres / 8, supportTexels: radius + 1.4 },
      faults: causes.map((cause) => ({ ...FAULT, cause })),
      checked: 1000,
      error: 100 * (texelMetres + normalBias + causes.length),
      ...facts,
    };
    const isOver = size * size * 4 > maxBytes;
    const all = [
      ...causes
        .map((cause) => cause.split('/')[0])
        .map((kind) => ({ rule: `truth/${kind}`, kind, verdict: 'fail', light: 'sun' })),
      ...(isOver ? [{ rule: 'budget/shadow.bytes', kind: 'budget', verdict: 'fail' }] : []),
      ...findings,
    ];
    const budgets = isOver ? [{ metric: 'shadow.bytes', verdict: 'fail' }] : [];
    const judged = {
      kind: 'as-authored',
      verdict: all.length > 0 ? 'fail' : 'pass',
      findings: all,
      numbers: {},
      budgets,
    };
    return { changes, judged, samples: [{ view: 'default', lights: [light] }] };
  };
  return { rendered, run: () => new Search(render).run() };
}

const TIGHT = { left: -5, right: 5, bottom: -5, top: 5, normalBias: 0.02 };

test('a coarse map is fitted and biased in a few trials, of which the last is the proof', async () => {
  const { run, rendered } = world({}, { acneTexels: 0.1 });
  const { after } = await run();
  expect(after.judged.verdict).toBe('pass');
  expect(rendered.map(({ purpose }) => purpose)).toEqual(['measure', 'search', 'search', 'proof']);
  expect(rendered.at(-1)).toMatchObject({ size: 1024, width: expect.closeTo(9.3, 1) });
});

test('a bias is lowered only as far as leaves a margin above acne', async () => {
  for (const acneTexels of [0.1, 0.4, 0.5, 1.2]) {
    const { run, rendered } = world({}, { acneTexels });
    await run();
    const { normalBias, width, size } = rendered.at(-1);
    expect(normalBias / (width / size)).toBeGreaterThan(1.2 * acneTexels);
    expect(normalBias / (width / size)).toBeLessThan(acneTexels <= 0.5 ? 0.8 : 1.6);
  }
});

test('a scene that passes and wastes nothing is unchanged, and one that wastes texels gets a smaller map', async () => {
  expect((await world(TIGHT).run()).after.changes).toEqual([]);
  const { after } = await world({ ...TIGHT, size: 4096 }).run();
  expect(after.changes).toContainEqual(
    expect.objectContaining({ property: 'shadow.mapSize.width', from: 4096, to: 1024 }),
  );
  expect(after.judged.verdict).toBe('pass');
});

test('a frustum that is mostly empty is fitted although its shadows pass', async () => {
  const { run, rendered } = world({ left: -20, right: 20, bottom: -20, top: 20, size: 512, normalBias: 0.1 });
  const { before, after } = await run();
  expect([before.judged.verdict, after.judged.verdict]).toEqual(['pass', 'pass']);
  expect(rendered.at(-1)).toMatchObject({ size: 512, width: expect.closeTo(9.3, 1) });
});

test('a smaller map keeps the width of a chosen blur', async () => {
  const { run, rendered } = world({ ...TIGHT, size: 4096, radius: 8 });
  await run();
  expect(rendered.at(-1)).toMatchObject({ size: 1024, radius: 2 });
});

test('a sun that moves keeps its frustum and its texels', async () => {
  const { run, rendered } = world({ left: -20, right: 20, bottom: -20, top: 20 }, { hasMoved: true });
  expect((await run()).after.judged.verdict).toBe('pass');
  expect(rendered.at(-1)).toMatchObject({ size: 1024, width: 40 });
});

test('a budget on bytes shrinks the map', async () => {
  const { run, rendered } = world(TIGHT, { maxBytes: 2 ** 20 });
  expect((await run()).after.judged.verdict).toBe('pass');
  expect(rendered.at(-1).size).toBe(512);
});

test('what the scene overrules is not reported', async () => {
  const { after } = await world({}, { own: { left: -50, right: 50, bottom: -50, top: 50 } }).run();
  expect(after.changes.filter(({ property }) => property.includes('camera'))).toEqual([]);
});

test('a map that is never redrawn stays a fault, and the rest is tuned', async () => {
  const fix = [
    { target: 'sun', subject: 'light', path: [0], property: 'shadow.autoUpdate', from: false, to: true, why: '' },
  ];
  const { after } = await world({}, { findings: [{ rule: 'truth/stale', kind: 'stale', verdict: 'fail', fix }] }).run();
  expect(after.judged.findings.map(({ rule }) => rule)).toEqual(['truth/stale']);
  expect(after.changes.map(({ property }) => property)).not.toContain('shadow.autoUpdate');
});

test.each([
  ['adds a fault', (isChanged) => ({ shares: [100], more: isChanged ? ['shimmer/sun'] : [] })],
  ['adds error', (isChanged) => ({ shares: [isChanged ? 200 : 100] })],
  ['costs memory for little', (isChanged) => ({ shares: [isChanged ? 80 : 100], size: isChanged ? 4096 : 1024 })],
])('a change to one light that %s is taken back, and the cure of another is kept', async (_, sunWith) => {
  const fixOf = (target, index) => [
    { target, subject: 'light', path: [index], property: 'shadow.bias', from: 1, to: 0 },
  ];
  const render = async (changes) => {
    const [isSunChanged, isLampChanged] = ['sun', 'lamp'].map((name) => changes.some(({ target }) => target === name));
    const { shares, more = [], size = 1024 } = sunWith(isSunChanged);
    const lights = [shares, isLampChanged ? [] : [50]].map((own, index) => ({
      name: ['sun', 'lamp'][index],
      box: {},
      settings: { path: [index], mapSize: index ? [512, 512] : [size, size] },
      faults: own.map((pixels) => ({ pixels, cause: 'missing/sides' })),
      checked: 1000,
      error: 1,
    }));
    const findings = lights.flatMap(({ name, faults }, index) =>
      [...faults.map(() => 'truth/missing'), ...(index ? [] : more)].map((rule) => ({
        rule,
        verdict: 'fail',
        light: name,
        fix: fixOf(name, index),
      })),
    );
    const judged = { kind: 'as-authored', findings, budgets: [] };
    return { changes, judged, samples: [{ view: 'default', lights }] };
  };
  const onlyInProof = async (changes, purpose) => {
    const trial = await render(changes);
    if (purpose !== 'proof')
      trial.judged.findings = trial.judged.findings.filter(({ rule }) => rule.startsWith('truth'));
    return trial;
  };
  const { after } = await new Search(onlyInProof).run();
  expect(after.changes.map(({ target }) => target)).toEqual(['lamp']);
});

test('a name stays text in the module and in the lines to paste', () => {
  const target = '`1`");\nthrow 1; // */ \u2028throw 2;';
  const changes = [
    { target, subject: 'object', path: [7], property: 'material.shadowSide', from: null, to: 'DoubleSide', why: 'so' },
  ];
  const mesh = { name: target, material: [{}, {}] };
  new Function(`return ${functionText(changes)}`)()({
    scene: { children: [], getObjectByName: (name) => name === target && mesh },
  });
  expect(mesh.material).toEqual([{ shadowSide: 2 }, { shadowSide: 2 }]);
  const pasted = { material: {} };
  new Function('mesh', 'THREE', pasteText(changes))(pasted, { DoubleSide: 2 });
  expect(pasted.material.shadowSide).toBe(2);
});
