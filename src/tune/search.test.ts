import { expect, test } from 'vitest';
import { onLight } from '../truth/explain/changes.ts';
import { advise } from '../truth/explain/registry.ts';
import { harmedLights, hintsOf, isWrongInHeldOutViews, repaired, withoutHarm } from './proof.ts';
import { Search } from './search.ts';

const OWN = { left: -5, right: 5, bottom: -5, top: 5, size: 1024, normalBias: 0.02, bias: 0 };
const WIDE = { left: -150, right: 150, bottom: -150, top: 150 };
const RANGE = 50;

/**
 * A sun over casters that span `span` m, in a view 8 m high. It has acne while its biases come to less than `acneTexels`,
 * detaches from 0.2 m, and is coarse from 1% texels. Its error grows with texel and bias.
 */
function sunWith(
  { name = 'sun', path = [0], span = 8, acneTexels = 1, isCard = false, own, fixed, cause, cutOff, revision, ...facts },
  changes,
) {
  const mine = changes.filter(({ target }) => target === name);
  const set = Object.fromEntries(
    mine.map(({ property, to }) => [property.split('.').at(-1).replace('width', 'size'), to]),
  );
  const { left, right, bottom, top, size, normalBias, bias } = { ...OWN, ...own, ...set, ...fixed };
  const texelMetres = (right - left) / size;
  const clip = (low, high) => [-span / 2, span / 2].map((edge) => (2 * edge - low - high) / (high - low));
  const needs = { x: clip(left, right), y: clip(bottom, top), depthMetres: [5, 15] };
  const lift = (isCard ? 0 : normalBias) - bias * RANGE;
  const holding = {
    'coarse/texels': texelMetres > 0.08,
    'missing/sides': right - left < span,
    'acne/bias': texelMetres <= 0.08 && lift < acneTexels * texelMetres,
    'detachment/depth-bias': texelMetres <= 0.08 && lift > 0.2,
    [cause]: Boolean(cause),
  };
  const texels = { texelMetres, texelShare: texelMetres / 8, supportTexels: 2.4 };
  const faults = Object.keys(holding).flatMap((each) =>
    holding[each] ? { cause: each, pixels: 500, needs: cutOff ?? needs, ...texels, normalBiasMetres: normalBias } : [],
  );
  return {
    name,
    type: 'directional',
    topology: 'single',
    box: { left, right, bottom, top, near: 0, far: RANGE },
    settings: { path, mapSize: [size, size], bias, normalBias, radius: 1, revision },
    reach: { shadows: needs, casters: needs, ...texels },
    faults,
    checked: 1000,
    error: 100 * (texelMetres + Math.abs(lift) + faults.length),
    ...facts,
  };
}

const AS_RUN = 'the hints of the causes';
const fixOf = (fault, light) => advise({ ...fault, objects: [], groups: [], receivers: [] }, light).fix;

/** Its hints are `hint`, or none, so that what is found is the search's own work. */
const judgeWith = (hint) => (samples) => {
  const findings = samples.flatMap(({ view, frame, lights }) =>
    lights.flatMap((light) =>
      light.faults.map((fault) => {
        const [kind] = fault.cause.split('/');
        return {
          rule: `truth/${kind}`,
          kind,
          verdict: 'fail',
          light: light.name,
          view,
          frame,
          fix: hint === AS_RUN ? fixOf(fault, light) : hint && onLight(light, hint, 'hint'),
        };
      }),
    ),
  );
  return { findings, numbers: { 'truth.visibleErrorRatio': { value: findings.length / 100 } } };
};

async function tune(suns, { hint, follows = false, ...scene } = {}) {
  const all = [suns].flat();
  const render = (changes, view = 'default') => ({
    view,
    frame: 0,
    pixels: 1000,
    lights: all.map((sun) => sunWith(sun, changes)),
  });
  const seen = new Set();
  const search = new Search({
    samples: [render([]), render([], 'held-out-left')],
    lights: [{ name: 'sun', path: [0], follows, options: {} }],
    bytes: 8 * all.length,
    mostBytes: Number.POSITIVE_INFINITY,
    mostSide: Number.POSITIVE_INFINITY,
    earlier: [],
    judge: judgeWith(hint),
    try: async (changes, moments) => moments.map(({ view }) => seen.add(view) && render(changes, view)),
    ...scene,
  });
  await search.run();
  const { lights } = render(search.changes);
  return {
    search,
    seen,
    lights,
    ...lights[0],
    width: lights[0].box.right - lights[0].box.left,
    size: lights[0].settings.mapSize[0],
  };
}

test('a scene that passes and wastes nothing is not even tried', async () => {
  const { search } = await tune({});
  expect([search.changes, search.trials]).toEqual([[], 0]);
});

test('acne is cured with a margin above where it begins, and the held-out view is never seen', async () => {
  const { faults, settings, reach, seen } = await tune({ acneTexels: 0.5, own: { normalBias: 0 } });
  expect([faults, [...seen]]).toEqual([[], ['default']]);
  expect(settings.normalBias / reach.texelMetres).toBeGreaterThan(1.5 * 0.5);
  expect(settings.normalBias / reach.texelMetres).toBeLessThan(2);
});

test('where a normal bias does nothing, a depth bias is found', async () => {
  const { faults, settings } = await tune({ isCard: true });
  expect([faults, settings.bias < 0]).toEqual([[], true]);
});

test('too much depth bias on cards is cured by less of it, before any normal bias is tried', async () => {
  const { faults, settings, search } = await tune({ isCard: true, own: { normalBias: 0, bias: -0.01 } });
  expect([faults, settings.bias < 0, settings.normalBias < 0.005, search.trials < 6]).toEqual([[], true, true, true]);
});

test("a light's own cone is changed for a fault, and not for a speck that passes", async () => {
  const judge = judgeWith({ angle: 0.5 });
  const lenient = (samples, limit) => (limit ? judge(samples) : { ...judge(samples), findings: [] });
  const triesAngle = async (own) => (await tune({ own: { normalBias: 0 } }, { judge: own })).search.tried.has('angle');
  expect([await triesAngle(judge), await triesAngle(lenient)]).toEqual([true, false]);
});

test('a hint that makes things worse is not kept', async () => {
  const { faults, settings } = await tune({ own: { normalBias: 0 } }, { hint: { 'shadow.normalBias': 0.9 } });
  expect([faults, settings.normalBias < 0.03]).toEqual([[], true]);
});

test("a hint's larger map is given up where the user's size is enough", async () => {
  const hint = {
    'shadow.camera.left': -9,
    'shadow.camera.right': 9,
    'shadow.mapSize.width': 4096,
    'shadow.mapSize.height': 4096,
  };
  expect(await tune({ span: 16 }, { hint })).toMatchObject({ faults: [], size: 1024 });
});

test("a hint's larger map is kept where nothing cheaper passes", async () => {
  const sun = { span: 120, own: WIDE };
  const shipped = sunWith(sun, []);
  const { faults, size, box } = await tune(sun, { hint: AS_RUN });
  const hinted = sunWith(sun, fixOf(shipped.faults[0], shipped));
  expect([faults, size, box]).toEqual([[], 2048, hinted.box]);
  expect(hinted.settings.mapSize).toEqual([2048, 2048]);
});

test('a coarse map is fitted to still casters, and leaves room around one that may move', async () => {
  const still = await tune({ span: 0.7, own: WIDE });
  const moving = await tune({ span: 0.7, own: WIDE, mayMove: true });
  expect([still.faults, moving.faults, still.width < 1, moving.width > 20]).toEqual([[], [], true, true]);
});

test('where a map of all that is cut off is too coarse, one is found that holds what shows, on both sides if the sun turns', async () => {
  const far = { x: [-1, 40], y: [-1, 1], depthMetres: [5, 15] };
  const { faults, size, box } = await tune({ span: 30, cutOff: far, hasMoved: true });
  expect([faults, size, box.left, box.top]).toEqual([[], 1024, -box.right, 5]);
});

test('a hint that widens one side widens the other too where things move', async () => {
  const cutOff = { x: [-1, 2], y: [-1, 1], depthMetres: [5, 15] };
  const { box } = await tune({ span: 16, cutOff, hasMovers: true }, { hint: AS_RUN });
  expect(box).toMatchObject({ left: -box.right, top: 5 });
  expect(box.right).toBeGreaterThan(10);
});

test('where all that is cut off would take a dearer map, the hint holds the nearer part in the same one, and tune keeps it', async () => {
  const cutOff = { x: [-1, 4], y: [-1, 2], depthMetres: [5, 15] };
  const own = { left: -32, right: 32, bottom: -32, top: 32, size: 2048, normalBias: 0.07 };
  const sun = { span: 100, cutOff, hasMoved: true, acneTexels: 1.8, own };
  const shipped = sunWith(sun, []);
  const { faults, size, search } = await tune(sun, { hint: AS_RUN });
  expect([faults, size, search.changes]).toEqual([[], 2048, fixOf(shipped.faults[0], shipped)]);
});

test('a hint that passes is kept, unless other values are clearly better', async () => {
  const biasAfter = async (to) =>
    (await tune({ acneTexels: 0.1, own: { normalBias: 0 } }, { hint: { 'shadow.normalBias': to } })).settings
      .normalBias;
  expect(await biasAfter(0.002)).toBe(0.002);
  expect(await biasAfter(0.04)).toBeLessThan(0.02);
});

test('a small map grows with its frustum, rather than stay at the brink of coarse', async () => {
  const { faults, size, search } = await tune(
    { span: 20, hasMovers: true, own: { size: 256, normalBias: 0.05 } },
    { hint: AS_RUN },
  );
  expect([faults, size, search.trials < 5]).toEqual([[], 512, true]);
});

test('a three that has no normal bias is given none', async () => {
  const old = { isCard: true, revision: 85, own: { normalBias: 0 } };
  const { faults, search } = await tune(old, { hint: AS_RUN });
  expect([faults, [...search.tried].filter((property) => /ias$/.test(property))]).toEqual([[], ['shadow.bias']]);
});

test('a map grows only as far as a pass needs, and never beyond the budget', async () => {
  const world = { span: 120, own: WIDE };
  expect(await tune(world)).toMatchObject({ faults: [], size: 2048 });
  const { size, search } = await tune(world, { mostBytes: 20 });
  expect([size, search.isFailing]).toEqual([1024, true]);
  expect(await tune({}, { mostBytes: 3 })).toMatchObject({ faults: [], size: 512 });
  expect((await tune(world, { mostSide: 1024 })).size).toBe(1024);
});

test('texels that nobody can see are saved', async () => {
  expect(await tune({ own: { size: 4096 } })).toMatchObject({ faults: [], size: 1024 });
});

test('a fault of logic is not hidden under another map', async () => {
  const { search } = await tune({ span: 16, cause: 'missing/target-left-behind' });
  expect([search.changes, search.trials]).toEqual([[], 0]);
});

test("a value that the scene's code overrules is not reported", async () => {
  const { search, faults } = await tune({ fixed: { normalBias: 0 } });
  expect([faults, search.changes.some(({ property }) => property === 'shadow.normalBias')]).toEqual([[], false]);
});

test('what the module already holds and cures is not reported again', async () => {
  const earlier = onLight(sunWith({ own: { normalBias: 0 } }, []), { 'shadow.normalBias': 0.02 }, 'why');
  for (const normalBias of [0, 0.02])
    expect((await tune({ own: { normalBias } }, { earlier })).search.changes).toEqual([]);
});

test('lights share their trials', async () => {
  const sun = { own: { bias: -0.01 } };
  const [one, three] = [await tune(sun), await tune([0, 1, 2].map((at) => ({ ...sun, name: `sun${at}`, path: [at] })))];
  expect([three.search.trials, three.lights.flatMap(({ faults }) => faults)]).toEqual([one.search.trials, []]);
});

test('a map that follows the player stays snapped when its texels change', async () => {
  const { search, faults } = await tune({ span: 13, hasMoved: true }, { follows: true });
  expect([faults, search.changes.at(-1).property]).toEqual([[], 'shadow.updateMatrices']);
});

test('the alternatives pass, and each has its price', async () => {
  const { search } = await tune({ span: 30, own: { left: -16, right: 16, bottom: -16, top: 16, normalBias: 0.04 } });
  const prices = (await search.alternatives()).map(({ name, factors }) => [
    name,
    factors['shadow.bytes'],
    factors['truth.errorRatio'] < 1,
  ]);
  expect(prices).toEqual([
    ['For a phone', 0.25, false],
    ['Best', 4, true],
  ]);
});

const SUNS = [{ own: { normalBias: 0 } }, { name: 'moon', path: [1] }];
function proofOf(changes, more = []) {
  const samples = [{ view: 'default', frame: 0, pixels: 1000, lights: SUNS.map((sun) => sunWith(sun, changes)) }];
  const { findings, numbers } = judgeWith({ 'shadow.normalBias': 0.02 })(samples);
  return {
    changes,
    samples,
    judged: {
      kind: 'as-authored',
      verdict: findings.length ? 'fail' : 'pass',
      findings: [...findings, ...more],
      numbers,
    },
  };
}
const setting = (index, to) => onLight(sunWith(SUNS[index], []), { 'shadow.normalBias': to }, 'why');

test('a light that the proof leaves worse keeps its own settings, and a new warning undoes them all', async () => {
  const harmless = (proof) =>
    withoutHarm(
      proof,
      async (changes) => proofOf(changes),
      async () => proofOf([]),
    );
  expect((await harmless(proofOf([...setting(0, 0.02), ...setting(1, 0.5)]))).changes).toEqual(setting(0, 0.02));
  expect(
    await harmless(proofOf(setting(0, 0.02), [{ rule: 'rules/redraw', verdict: 'warn', light: 'sun' }])),
  ).toBeUndefined();
});

test('a frame that only the proof has sampled is held against the worst of the scene as it ships', () => {
  const withAcne = (pixels) => {
    const proof = proofOf([]);
    const [sample] = proof.samples;
    sample.frame = 77;
    sample.lights[0].faults[0].pixels = pixels;
    return harmedLights(proof, proofOf([])).map(({ name }) => name);
  };
  expect([withAcne(500), withAcne(900)]).toEqual([[], ['sun']]);
});

test('the scene as it ships is needed in the held-out views only where the proof shows an error in one', () => {
  const inView = (view, changes) => {
    const proof = proofOf(changes);
    return isWrongInHeldOutViews({ ...proof, samples: proof.samples.map((sample) => ({ ...sample, view })) });
  };
  expect([inView('held-out-left', []), inView('held-out-left', setting(0, 0.02)), inView('default', [])]).toEqual([
    true,
    false,
    false,
  ]);
});

test('settings that cure nothing are not offered', async () => {
  expect(await withoutHarm(proofOf(setting(1, 0.03)), undefined, async () => proofOf([]))).toBeUndefined();
});

test("a proof's own findings get a further proof, and shimmer is met with snapping", async () => {
  const crawl = { rule: 'shimmer/crawl', kind: 'shimmer', verdict: 'fail', light: 'moon' };
  const { changes } = await repaired(proofOf([], [crawl]), async (next) => proofOf(next), 2, hintsOf);
  expect(changes.map(({ target, property }) => `${target} ${property}`)).toEqual([
    'sun shadow.normalBias',
    'moon shadow.updateMatrices',
  ]);
});
