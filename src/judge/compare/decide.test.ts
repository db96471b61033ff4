import { describe, expect, test } from 'vitest';
import { bottleneckOf } from './bottleneck.ts';
import { clearlyCheaper, costsOf } from './cost.ts';
import { decide } from './decide.ts';

const numbersOf = (values) =>
  Object.fromEntries(Object.entries(values).map(([metric, value]) => [metric, { label: 'Measured', value }]));
const rival = (kind, draws, { verdict = 'pass', reuse = null, numbers = {} } = {}) => ({
  topology: kind,
  kind,
  verdict,
  findings: [],
  numbers: numbersOf({
    'cache.reuse': reuse,
    'truth.errorRatio': 0.01,
    'shadow.draws.mean': draws,
    'shadow.triangles.mean': 0,
    'contact.draws.mean': 0,
    'contact.triangles.mean': 0,
    ...numbers,
  }),
  cost: { value: draws / 200, unit: 'ms' },
});
const stock = (draws, more) => [
  rival('tile', 4 * draws, more),
  rival('csm', 2 * draws, more),
  rival('single', draws, more),
];
const winner = (...rivals) => decide(rivals).winner?.topology ?? null;
const on = (type, values, budgets = []) => ({
  environment: { adapter: { type } },
  numbers: numbersOf(values),
  budgets,
});

test('a small scene takes one map, though a cache would draw less', () => {
  expect(winner(rival('clipmap', 0, { reuse: 1 }), ...stock(40))).toBe('single');
});

test('a large static scene takes the cache', () => {
  expect(winner(...stock(5000), rival('clipmap', 300, { reuse: 0.95 }))).toBe('clipmap');
});

test('a cache needs reuse, and all three rivals', () => {
  expect(winner(...stock(5000), rival('clipmap', 300, { reuse: 0.01 }))).toBe('single');
  expect(winner(...stock(5000), rival('clipmap', 300))).toBe('single');
  const { winner: chosen, reasons } = decide([rival('single', 5000), rival('clipmap', 300, { reuse: 0.95 })]);
  expect([chosen.topology, reasons[1]]).toEqual(['single', 'A cache must first be compared with csm, tile.']);
});

test("a scene's own cache must earn its place too", () => {
  expect(winner(rival('as-authored', 0, { reuse: 1 }), rival('single', 4))).toBe('single');
  expect(winner(rival('as-authored', 0, { reuse: 1 }), ...stock(5000))).toBe('as-authored');
});

test('a cache that redraws every caster is not recommended because its rivals fail', () => {
  const failing = stock(200, { verdict: 'fail' });
  expect(winner(...failing, rival('clipmap', 440, { reuse: 1 }))).toBeNull();
  expect(decide([...failing, rival('clipmap', 20, { reuse: 1 })]).reason).toMatch(
    /texels. These fail a gate or cannot run: tile, csm, single.$/,
  );
});

test('a cache has not beaten rivals that were never measured', () => {
  const broken = stock(0, { verdict: 'fail' }).map((each) => ({ ...each, cost: null }));
  expect(winner(...broken, rival('cascade-atlas', 0, { reuse: 1 }))).toBeNull();
});

test('without truth, it says that quality is unknown, and takes no node that reads no map', () => {
  const untraced = (filterOps) => ({ numbers: { 'truth.errorRatio': null, 'shadow.filterOps': filterOps } });
  expect(decide([rival('custom', 0, untraced(0)), rival('single', 900, untraced(50))])).toMatchObject({
    winner: { topology: 'single' },
    reason: expect.stringContaining('Its quality is unknown'),
  });
});

test('it names a cheaper rival that is still in doubt', () => {
  const doubtful = rival('single', 1000, { verdict: 'inconclusive' });
  expect(decide([doubtful, rival('tile', 4000)]).reason).toContain('more evidence could favour them: single.');
  expect(decide([doubtful, rival('tile', 4000, { verdict: 'fail' })]).reason).toContain('inconclusive: single.');
});

test('the cheapest must pass its gates, and a tie goes to the simpler', () => {
  expect(winner(rival('single', 1000, { verdict: 'fail' }), rival('tile', 4000), rival('csm', 4200))).toBe('csm');
  expect(winner(rival('single', 1000, { verdict: 'inconclusive' }), rival('tile', 2000), rival('csm', 4200))).toBe(
    'tile',
  );
});

test('it says so when none passes', () => {
  expect(decide(stock(10, { verdict: 'fail' }))).toMatchObject({
    winner: null,
    reason: 'No topology passes the gates.',
  });
});

test('times rank only on hardware, are never summed, and tie where their intervals overlap', () => {
  const values = { 'frame.draws.mean': 50, 'frame.cpu.mean': 3, 'frame.gpu.mean': 4, 'frame.gpu.p50': 1 };
  expect(costsOf([on('software', values)])[0].source).toContain('estimated');
  expect(costsOf([on('hardware', values)])).toMatchObject([{ value: 4, unit: 'ms' }]);
  const time = (value, spread) => ({ value, unit: 'ms', interval: [value - spread, value + spread] });
  expect([clearlyCheaper(time(4, 0.5), time(6, 0.5)), clearlyCheaper(time(4, 2), time(6, 0.5))]).toEqual([true, false]);
});

describe('without a GPU', () => {
  /** Each kind has its draws, and its shader operations for each pixel. */
  function decideAt(width, height, kinds) {
    const rivals = Object.entries(kinds).map(([kind, [draws, operations]]) => {
      const numbers = { 'frame.draws.mean': draws, 'shadow.receiverOps': operations && operations * width * height };
      return {
        ...rival(kind, draws, { reuse: kind === 'clipmap' ? 1 : null, numbers }),
        environment: { width, height, dpr: 1, adapter: { type: 'software' } },
      };
    });
    const costs = costsOf(rivals);
    const { winner: chosen, reason } = decide(rivals.map((each, index) => ({ ...each, cost: costs[index] })));
    return { chosen: chosen.topology, reason, costs };
  }
  const against = (draws, operations, clipmap) => ({
    single: [draws, operations],
    csm: [2 * draws, operations],
    tile: [4 * draws, operations],
    clipmap,
  });

  test('a cache that saves draws wins while draws set the pace, and loses once its receivers do', () => {
    expect(decideAt(640, 360, against(3000, 500, [500, 600])).chosen).toBe('clipmap');
    expect(decideAt(3840, 2160, against(400, 500, [100, 1500])).chosen).toBe('single');
  });

  test('a small picture costs what 1080p does, and a larger one more', () => {
    const [small, full, large] = [180, 1080, 2160].map(
      (height) => decideAt((height * 16) / 9, height, { single: [1, 500] }).costs[0].value,
    );
    expect([small / full, large / full]).toEqual([expect.closeTo(1), expect.closeTo(4)]);
  });

  test('it says so where the answer depends on the GPU', () => {
    const { chosen, reason } = decideAt(1920, 1080, against(1000, 300, [100, 700]));
    expect([chosen, reason]).toEqual(['single', expect.stringMatching(/depends on the GPU.*: clipmap\.$/)]);
  });

  test('a count that one rival lacks is left out for all, and named', () => {
    const { costs } = decideAt(640, 360, { single: [10, 500], csm: [10, null] });
    expect(costs[0].value).toBe(costs[1].value);
    expect(costs[0].source).toMatch(/left out: .*shadow.receiverOps/);
  });
});

describe('the bottleneck', () => {
  const times = {
    'frame.cpu.mean': 6,
    'shadow.cpu.traversal.mean': 2,
    'shadow.cpu.encode.mean': 1,
    'contact.cpu.mean': 0,
    'frame.gpu.mean': 9,
    'shadow.gpu.mean': 2,
    'contact.gpu.mean': 0,
    'receiver.gpu.mean': 6,
  };
  const broken = (metric, unit) => [{ verdict: 'fail', metric, unit, value: 2, limit: 1 }];

  test.each([
    ['receiver', 'the GPU sets the pace', on('hardware', times)],
    ['update', 'post-processing, not shading, fills it', on('hardware', { ...times, 'receiver.gpu.mean': 1 })],
    ['traversal', 'the CPU sets the pace', on('hardware', { ...times, 'frame.cpu.mean': 12 })],
    ['traversal', 'the GPU is software', on('software', times)],
    ['update', 'encoding is longer', on('software', { ...times, 'shadow.cpu.encode.mean': 5 })],
    ['update', 'the contact depth makes it so', on('software', { ...times, 'contact.cpu.mean': 2 })],
    ['memory', 'a gate on bytes is broken', on('software', times, broken('shadow.bytes', 'bytes'))],
    ['binding', 'a gate on bindings is broken', on('software', times, broken('bind.usage', 'ratio'))],
    ['unknown', 'nothing was measured', on('software', {})],
  ])('is %s when %s', (kind, _, judged) => {
    expect(bottleneckOf(judged).kind).toBe(kind);
  });

  test("has the clipmap's own remedy for traversal", () => {
    expect(bottleneckOf({ ...on('software', times), kind: 'clipmap' }).remedy).toContain("hint(object, 'static')");
  });
});
