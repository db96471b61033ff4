import { expect, test } from 'vitest';
import { z } from 'zod';
import { NO_GATES } from '../../model/config/gates.ts';
import { measuredQuantity } from '../../model/result/quantity.ts';
import { auditOf } from '../audit/audit.ts';
import { catalogOf } from '../catalog.ts';
import { judgeCase } from '../judge-case.ts';
import { knownAfter } from './record.ts';

/** Its part is the size of each object's gap. Like a real check, it names only the worst. */
const gaps = {
  id: 'truth',
  metrics: { gap: { unit: 'ratio', gate: { max: 0.01, why: 'it shows' } } },
  rules: {},
  schema: z.any(),
  judge({ findings, ...sizes }, { waived }) {
    const counted = Object.entries(sizes).filter(([object]) => !waived('truth/gap', ['lamp', object]));
    const [worst] = counted.toSorted((a, b) => b[1] - a[1]);
    const total = counted.reduce((sum, [, size]) => sum + size, 0);
    const diagnosis = worst && {
      rule: 'truth/gap',
      kind: 'detachment',
      message: 'A gap.',
      hint: '',
      light: 'lamp',
      object: worst[0],
    };
    return {
      findings,
      numbers: { gap: measuredQuantity(total, 'ratio', 'rays') },
      diagnoses: { gap: worst ? [diagnosis] : [] },
    };
  },
};
const catalog = catalogOf([gaps]);

function judge(truth, knownFaults = [], { waivers = [], checks = ['truth'] } = {}) {
  const evidence = { plan: { checks }, environment: null, notes: [], setup: {}, problems: [], parts: { truth } };
  return judgeCase(
    { evidence, knownFaults, measurements: [], gates: { ...NO_GATES, waivers }, capturedGates: NO_GATES },
    catalog,
  );
}
const accept = (part) => knownAfter(judge(part), [], 'accept');
const failing = ({ findings }) => findings.filter(({ verdict }) => verdict === 'fail').map(({ object }) => object);
const fixed = ({ knownFaults = [] }) => knownFaults.filter(({ isFixed }) => isFixed).map(({ object }) => object);

const TODAY = { wall: 0.5, 'Box Mesh at (1, 0, 2)': 0.04, 'Box Mesh at (5, 0, -2.5)': 0.02, speck: 0.001 };
const known = accept(TODAY);

test("today's faults are recorded without specks, and pass as known with their true numbers", () => {
  expect(known.map(({ size }) => size)).toEqual([0.04, 0.02, 0.5]);
  const judged = judge(TODAY, known);
  expect([judged.verdict, judged.findings]).toMatchObject(['pass', [{ excuse: 'known', object: 'wall' }]]);
  expect(judged.numbers.gap.value).toBeCloseTo(0.561);
  const { entries } = auditOf(
    { numbers: {}, gates: NO_GATES, capturedGates: null, cases: [{ ...judged, id: 'a' }] },
    catalog,
  );
  expect(entries).toContainEqual(
    expect.objectContaining({ name: expect.stringMatching(/known.*wall/), label: 'Measured', value: 0.5 }),
  );
});

test.each([
  ['objects without names move', { wall: 0.6, 'Box Mesh at (9, 0, 9)': 0.025, 'Box Mesh at (0, 0, 0)': 0.035 }, [], []],
  ['a small fault joins a large known one', { ...TODAY, crate: 0.012 }, ['crate'], []],
  ['one more object without a name has it', { ...TODAY, 'Box Mesh at (7, 7, 7)': 0.03 }, ['Box Mesh at (7, 7, 7)'], []],
  ['a known one grows', { ...TODAY, wall: 0.9 }, ['wall'], []],
  ['one is fixed but for a speck', { ...TODAY, wall: 0.002 }, [], ['wall']],
  ['one is fixed, and another appears', { ...TODAY, wall: 0, crate: 0.5 }, ['crate'], ['wall']],
])('when %s', (_, part, fails, fixes) => {
  const judged = judge(part, known);
  expect([failing(judged), fixed(judged)]).toEqual([fails, fixes]);
  expect(judged.verdict).toBe(fails.length > 0 ? 'fail' : 'pass');
});

test('objects without names may all be numbered anew', () => {
  const numbered = accept({ 'Box Mesh #1': 0.5, 'Box Mesh #2': 0.02 });
  const judged = judge({ 'Box Mesh #2': 0.5, 'Box Mesh #3': 0.02 }, numbered);
  expect([judged.verdict, fixed(judged)]).toEqual(['pass', []]);
});

test('a small fault is not called fixed because the large one beside it is', () => {
  const pair = accept({ wall: 0.5, crate: 0.008 });
  expect(fixed(judge({ crate: 0.008 }, pair))).toEqual(['wall']);
  expect(fixed(judge({ wall: 0.001, crate: 0.008 }, pair))).toEqual(['wall']);
});

test('pruning drops the fixed, lowers the smaller, keeps notes and accepts nothing', () => {
  const noted = known.map((each) => ({ ...each, ticket: 7 }));
  const now = { 'Box Mesh at (1, 0, 2)': 0.2, wall: 0.1, crate: 0.3 };
  const pruned = knownAfter(judge(now, noted), noted, 'prune');
  expect(pruned).toMatchObject([
    { size: 0.04, ticket: 7 },
    { object: 'wall', size: 0.1, ticket: 7 },
  ]);
  expect(failing(judge({ ...TODAY, wall: 0.1 }, pruned))).toEqual(['Box Mesh at (5, 0, -2.5)']);
});

test('a fault that was not looked for is not fixed, and stays recorded', () => {
  const doubt = { findings: [{ rule: 'truth/unchecked', kind: 'setup', verdict: 'inconclusive' }] };
  for (const judged of [judge({}, known, { checks: [] }), judge(undefined, known), judge(doubt, known)])
    expect([fixed(judged), knownAfter(judged, known, 'accept')]).toEqual([[], known]);
});

test('a fault that has no size is known by its count', () => {
  const trap = { rule: 'truth/trap', kind: 'setup', verdict: 'fail', message: 'A trap.', hint: '' };
  const once = accept({ findings: [trap] });
  expect(judge({ findings: [trap] }, once).verdict).toBe('pass');
  expect(judge({ findings: [trap, { ...trap, message: 'Another.' }] }, once).verdict).toBe('fail');
});

test('a waived fault is reported with its reason', () => {
  const { verdict, findings } = judge({ wall: 0.5 }, [], {
    waivers: [{ rule: 'truth/gap', objects: ['lamp'], why: 'art' }],
  });
  expect([verdict, findings]).toMatchObject([
    'pass',
    [{ excuse: 'waived', object: 'wall', message: 'A gap. Waived: art' }],
  ]);
});
