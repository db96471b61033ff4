import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cacheCheck } from './check.ts';
import { countOf, joined, shared, without } from './texel-set.ts';

const MAP = [0, 0, 8, 8];
const event = (type) => (region, more) => ({
  type: `cache/${type}`,
  light: 'sun',
  level: 0,
  reason: 'test',
  contentEpoch: 0,
  region,
  ...more,
});
const [desired, invalidated, rendered, committed] = ['desired', 'invalidated', 'rendered', 'committed'].map(event);
const pass = (more) => ({ pass: { owner: 'sun#1', draws: 3, width: 8, height: 8, ...more } });
const drawn = (region, whole = region) => [pass(), rendered(region), committed(whole)];
const lines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');

function judgeText(records, frames, plan = {}) {
  const evidence = { parts: {}, plan: { frames: 1, topologyPlan: { kind: 'custom' }, ...plan } };
  const context = { evidence, text: (file) => ({ records, frames })[file], waived: () => false };
  return cacheCheck.judge({ log: { records: 'records', frames: 'frames', unwatchedPasses: 0 } }, context);
}

/** Each frame lists its passes and records in the order that they happened. */
function filesOf(script) {
  const records = [];
  let passes = 0;
  const frames = script.map((steps, frame) => {
    const observed = { frame, cameras: [7], passes: [] };
    for (const step of steps) {
      if (step.pass) observed.passes.push({ ...step.pass, index: passes++ });
      else records.push({ ...step, seen: { frame, passes } });
    }
    return observed;
  });
  return [lines(records), lines(frames)];
}

const judge = (...script) => judgeText(...filesOf(script), { frames: script.length });
const faults = (...script) => judge(...script).findings.map(({ rule, frame }) => `${rule.slice(6)} @${frame}`);
const value = (metric, ...script) => judge(...script).numbers[`cache.${metric}`].value;

describe('invariants', () => {
  it.each([
    ['a strip', [drawn([8, 0, 10, 8], [2, 0, 10, 8])]],
    ['a repair', [[invalidated([1, 1, 3, 3]), ...drawn([1, 1, 3, 3], MAP)]]],
    ['a withdrawal, repaired later', [[invalidated([1, 1, 3, 3]), committed(null)], drawn([1, 1, 3, 3], MAP)]],
    ['a change outside the map', [[invalidated([20, 20, 22, 22])]]],
    ['a declared deferral', [[invalidated(null, { deferred: true })], drawn(MAP)]],
    ['a bare clear before a pass', [[pass({ draws: 0 }), ...drawn(MAP)]]],
    ['the passes of a light with no cache', [[pass({ owner: 'lamp#2' }), ...drawn(MAP)]]],
    ['a centre on the grid', [[committed(MAP, { centreMetres: [1e5 + 0.25, -0.75], texelMetres: 0.25 })]]],
  ])('accepts %s', (_, later) => expect(faults(drawn(MAP), ...later)).toEqual([]));

  it.each([
    ['published-before-render', [[committed([2, 0, 10, 8]), pass(), rendered([8, 0, 10, 8])]]],
    ['published-before-render', [[committed([2, 0, 10, 8])], drawn([8, 0, 10, 8], [2, 0, 10, 8])]],
    ['commit-without-pass', [[committed([2, 0, 10, 8])]]],
    ['commit-without-pass', [[rendered(MAP), committed(MAP)]]],
    ['pass-without-commit', [[pass()]]],
    ['pass-without-commit', [[pass(), rendered(MAP)]]],
    ['off-grid', [[committed(MAP, { centreMetres: [1.1, 1], texelMetres: 0.25 })]]],
    ['stale-sampled', [[invalidated([1, 1, 3, 3])]]],
    ['stale-sampled', [[invalidated([1, 1, 3, 3]), ...drawn([1, 1, 3, 2], MAP)]]],
    ['stale-sampled', [[invalidated(null), committed(null), committed(MAP)]]],
  ])('finds %s (%#)', (rule, later) => expect(faults(drawn(MAP), ...later)).toEqual([`${rule} @1`]));

  it('does not believe a small pass that claims a large region', () => {
    expect(faults(drawn(MAP), [pass({ width: 2 }), rendered(MAP), committed(MAP)])).toContain('commit-without-pass @1');
  });

  it('does not let texels that scrolled out be published again undrawn', () => {
    expect(faults(drawn(MAP), drawn([8, 0, 10, 8], [2, 0, 10, 8]), [committed(MAP)])).toEqual([
      'commit-without-pass @2',
    ]);
  });

  it('judges a view only in the frames that its camera draws', () => {
    const story = (view) => [[pass(), rendered(MAP, { view }), committed(MAP, { view }), invalidated(null, { view })]];
    expect([faults(...story('main#7')), faults(...story('other#8'))]).toEqual([['stale-sampled @0'], []]);
  });
});

describe('measures', () => {
  const behind = [drawn(MAP), [desired([4, 0, 12, 8], { needed: [4, 0, 9, 8] })], [], []];

  it('counts reuse, debt, invalid coverage and age', () => {
    expect(value('reuse', ...behind)).toBe(0.75);
    expect(value('debt.max', ...behind)).toBe(0.5);
    expect(value('debt.mean', ...behind)).toBe(0.375);
    expect(value('invalidCoverage.max', ...behind)).toBeCloseTo(0.2);
    expect(value('age.max', ...behind)).toBe(3);
  });

  it('ages a deferred map', () => {
    const deferral = [invalidated(null, { deferred: true })];
    expect(value('age.max', drawn(MAP), deferral, deferral, drawn(MAP))).toBe(2);
  });

  it('warns of a cache that keeps nothing and pays for it in draws', () => {
    const whole = (draws) => [pass({ draws }), rendered(MAP), committed(MAP)];
    expect(judge(whole(90), whole(90)).findings).toMatchObject([{ rule: 'cache/no-reuse', verdict: 'warn' }]);
    expect(faults(whole(2), whole(2))).toEqual([]);
    expect(faults(whole(90), [])).toEqual([]);
  });

  it('gives the timeline the draws that were seen, not those claimed', () => {
    const { details } = judge([], [pass({ draws: 40 }), rendered(MAP, { draws: 1 }), committed(MAP)]);
    expect(details).toEqual({
      frames: 2,
      lanes: [{ name: 'sun level 0', staleFrames: [], commits: [{ frame: 1, reason: 'test', draws: 40 }] }],
    });
  });
});

describe('absent and unreadable logs', () => {
  const withNoLog = (kind) => cacheCheck.judge({ log: null }, { evidence: { plan: { topologyPlan: { kind } } } });

  it('skips a scene with no cache, and does not pass a cache that said nothing', () => {
    expect(withNoLog('csm').skipped).toBeTruthy();
    expect(withNoLog('clipmap').findings[0].verdict).toBe('inconclusive');
  });

  it('names the line and the field', () => {
    const { findings, numbers } = judge(drawn(MAP), [committed([4, 0, 0, 8])]);
    expect(findings).toMatchObject([{ verdict: 'inconclusive', message: expect.stringContaining('line 3, region') }]);
    expect(numbers['cache.reuse'].value).toBeNull();
  });
});

describe('fuzzing', () => {
  const holds = (...args) => fc.assert(fc.property(...args), { seed: 5, numRuns: 200 });
  const regionOf = (corner, side) =>
    fc.tuple(corner, corner, side, side).map(([x, y, width, height]) => [x, y, x + width, y + height]);
  const region = regionOf(fc.integer({ min: -6, max: 6 }), fc.integer({ min: 1, max: 8 }));
  const [records, frames] = filesOf([drawn(MAP), [invalidated([1, 1, 3, 3]), ...drawn([1, 1, 3, 3], MAP)]]);

  function expectSound({ numbers, findings }) {
    for (const { value, unit, reason } of Object.values(numbers)) {
      expect(value === null ? Boolean(reason) : value >= 0 && value <= (unit === 'ratio' ? 1 + 1e-9 : 1e6)).toBe(true);
    }
    for (const { rule } of findings) expect(cacheCheck.rules).toHaveProperty([rule]);
  }

  it('calls any other text inconclusive', () =>
    holds(fc.oneof(fc.string({ unit: 'binary' }), fc.json()), (text) => {
      expect(judgeText(text, frames).findings).toMatchObject([{ verdict: 'inconclusive' }]);
    }));

  it('survives a log with characters cut out or put in', () =>
    holds(fc.nat(records.length), fc.nat(12), fc.string({ maxLength: 4 }), (at, cut, added) =>
      expectSound(judgeText(records.slice(0, at) + added + records.slice(at + cut), frames)),
    ));

  it('survives any value in any field', () =>
    holds(fc.constantFrom(...Object.keys(committed(MAP)), 'view', 'texelMetres'), fc.jsonValue(), (field, junk) =>
      expectSound(judge([pass(), rendered(MAP), committed(MAP, { centreMetres: [1, 1], [field]: junk })])),
    ));

  it('gives sound numbers for well-formed events in any order, with regions of any size', () => {
    const anyRegion = fc.oneof(region, regionOf(fc.integer(), fc.maxSafeNat()));
    const record = fc.tuple(fc.constantFrom(desired, invalidated, rendered, committed), anyRegion, fc.nat(1));
    const step = fc.oneof(
      fc.constant(pass()),
      record.map(([make, where, level]) => make(where, { level })),
    );
    holds(fc.array(fc.array(step), { minLength: 1 }), (script) => expectSound(judge(...script)));
  });

  it('agrees with a texel-by-texel count on unions, differences and intersections', () =>
    holds(fc.array(region), fc.array(region), (first, second) => {
      const cellsOf = (regions) =>
        new Set(
          regions.flatMap(([x0, y0, x1, y1]) =>
            Array.from(
              { length: (x1 - x0) * (y1 - y0) },
              (_, i) => `${x0 + (i % (x1 - x0))},${y0 + Math.floor(i / (x1 - x0))}`,
            ),
          ),
        );
      const [a, b] = [first, second].map((regions) => regions.reduce((set, each) => joined(set, [each]), []));
      const others = cellsOf(second);
      const both = [...cellsOf(first)].filter((cell) => others.has(cell)).length;
      expect([countOf(a), countOf(shared(a, b)), countOf(without(a, b))]).toEqual([
        cellsOf(first).size,
        both,
        cellsOf(first).size - both,
      ]);
    }));
});
