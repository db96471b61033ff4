import { expect, test } from 'vitest';
import { bottleneckOf } from './bottleneck.ts';
import { clearlyCheaper, costsOf } from './cost.ts';
import { decide } from './decide.ts';

const numbersOf = (values) => Object.fromEntries(Object.entries(values).map(([metric, value]) => [metric, { value }]));
const rival = (kind, draws, { verdict = 'pass', reuse = null } = {}) => ({
  topology: kind,
  kind,
  verdict,
  findings: [],
  numbers: numbersOf({ 'cache.reuse': reuse }),
  cost: { value: draws, unit: 'draws/frame' },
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
  const values = { 'shadow.draws.mean': 50, 'shadow.triangles.mean': 20_000, 'frame.cpu.p50': 3, 'frame.gpu.p50': 4 };
  expect(costsOf([on('software', values)])).toMatchObject([{ value: 52, unit: 'draws/frame' }]);
  expect(costsOf([on('hardware', values)])).toMatchObject([{ value: 4, unit: 'ms' }]);
  const time = (value, spread) => ({ value, unit: 'ms', interval: [value - spread, value + spread] });
  expect([clearlyCheaper(time(4, 0.5), time(6, 0.5)), clearlyCheaper(time(4, 2), time(6, 0.5))]).toEqual([true, false]);
});

test('the bottleneck is a broken resource gate, else the longest stage', () => {
  const times = { 'shadow.cpu.traversal.p50': 2, 'shadow.cpu.encode.p50': 1, 'shadow.gpu.p50': 1, 'frame.gpu.p50': 9 };
  const broken = (metric, unit) => [{ verdict: 'fail', metric, unit, value: 2, limit: 1 }];
  const cases = [
    on('hardware', times),
    on('software', times),
    on('software', { ...times, 'shadow.cpu.encode.p50': 5 }),
    on('software', times, broken('shadow.bytes', 'bytes')),
    on('software', times, broken('bind.usage', 'ratio')),
    on('software', {}),
  ];
  expect(cases.map((judged) => bottleneckOf(judged).kind)).toEqual([
    'receiver',
    'traversal',
    'update',
    'memory',
    'binding',
    'unknown',
  ]);
});
