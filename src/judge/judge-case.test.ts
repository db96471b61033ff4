import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { NO_GATES } from '../model/config/gates.ts';
import { UsageError } from '../model/errors.ts';
import { provenanceOf } from '../model/evidence/provenance.ts';
import { measuredQuantity, unavailableQuantity } from '../model/result/quantity.ts';
import { catalogOf } from './catalog.ts';
import { editFindings } from './edits.ts';
import { judgeCase } from './judge-case.ts';
import { judgeRun } from './judge-run.ts';

/** Checks whose part is their result, so that a test states what a check found. */
const echo = (id, metrics) => ({
  id,
  metrics,
  rules: {},
  schema: z.object({}).loose(),
  judge: (part) => part.run?.() ?? part,
});
const catalog = catalogOf([
  echo('truth', { error: { unit: 'ratio', gate: { max: 0.01, why: 'it shows' } } }),
  echo('trace', { draws: { unit: 'count' }, 'cpu.p95': { unit: 'ms', timed: true } }),
]);

const plan = {
  scene: 'quay',
  topology: 'csm',
  adapter: 'software',
  frames: 60,
  warmupFrames: 4,
  seed: 1,
  target: { refreshHz: 60 },
};
const environmentOn = (type, description = 'Card A') => ({
  adapter: { type, description },
  width: 640,
  height: 360,
  dpr: 1,
});
const number = (value, more) => ({ ...measuredQuantity(value, 'count', 'probe'), ...more });
const gate = (metric, limit, more) => ({
  label: 'Gated',
  metric,
  unit: 'count',
  bound: 'max',
  limit,
  why: 'ours',
  builtIn: false,
  ...more,
});
const acne = { rule: 'truth/acne', kind: 'acne', message: 'Stripes.', hint: 'Bias.', object: 'crate' };

function judge(
  parts,
  {
    budgets = [],
    waivers = [],
    problems = [],
    measurements = [],
    environment = environmentOn('software'),
    ...more
  } = {},
) {
  const gates = { budgets, waivers, profile: null };
  const evidence = {
    plan: { ...plan, checks: Object.keys(parts), ...more },
    environment,
    notes: [],
    setup: {},
    problems,
    parts,
  };
  return judgeCase({ evidence, baseline: null, measurements, gates, capturedGates: gates }, catalog);
}
const truth = (error, more) => ({ truth: { numbers: { error: number(error) }, ...more } });
const rules = ({ findings }) => findings.map(({ rule, verdict }) => `${verdict} ${rule}`);
const exitCode = (...cases) => judgeRun(cases, []).exitCode;

describe('gates', () => {
  test('a value at the limit passes, and one over it fails with its margin', () => {
    expect(judge(truth(0.01)).verdict).toBe('pass');
    const judged = judge(truth(0.03));
    expect(rules(judged)).toEqual(['fail budget/error']);
    expect(judged.budgets[0].margin).toBeCloseTo(-0.02);
  });

  test("a check's diagnoses replace the bare figure, and only when the gate fails", () => {
    expect(rules(judge(truth(0.03, { diagnoses: { error: [acne] } })))).toEqual(['fail truth/acne']);
    expect(rules(judge(truth(0.001, { diagnoses: { error: [acne] } })))).toEqual([]);
  });

  test('a budget replaces the built-in gate only where it applies, and only on its own side', () => {
    const verdict = (more) => judge(truth(0.03), { budgets: [gate('error', 0.05, more)] }).verdict;
    expect([verdict({}), verdict({ scenes: ['other'] }), verdict({ bound: 'min', limit: 0 })]).toEqual([
      'pass',
      'fail',
      'fail',
    ]);
  });

  test('a budget that is narrowed away, or whose check did not run, is listed as skipped', () => {
    const judged = judge(truth(0), { budgets: [gate('error', -1, { adapter: 'hardware' }), gate('draws', 0)] });
    expect(judged.budgets.map(({ verdict }) => verdict)).toEqual(['pass', 'skipped', 'skipped']);
    expect(judged.verdict).toBe('pass');
  });

  test.each([[undefined], [unavailableQuantity('ratio', 'probe', 'no timestamps')], [number(Number.NaN)]])(
    '%j never passes',
    (error) => {
      expect(judge({ truth: { numbers: { error } } }).verdict).toBe('inconclusive');
    },
  );

  test.each([
    [{ samples: 100, interval: [4, 6] }, 8, 'pass'],
    [{ samples: 100, interval: [4, 6] }, 3, 'fail'],
    [{ samples: 100, interval: [4, 6] }, 5.5, 'inconclusive'],
    [{ samples: 100, interval: [4, 6] }, 4.5, 'inconclusive'],
    [{ samples: 40, interval: [4, null] }, 1000, 'inconclusive'],
    [{ samples: 40, interval: [4, null] }, 3, 'fail'],
    [{ samples: 10, interval: [4, 6] }, 3, 'inconclusive'],
  ])('a p95 of 5 with %j against %d is %s', (more, limit, verdict) => {
    const judged = judge({ trace: { numbers: { 'cpu.p95': number(5, more) } } }, { budgets: [gate('cpu.p95', limit)] });
    expect(judged.verdict).toBe(verdict);
    expect(judged.numbers['cpu.p95'].source).toContain('software');
  });

  test('a warning decides nothing, and a waiver covers only its objects and never absent evidence', () => {
    const waivers = [{ rule: 'truth/acne', objects: ['crate'], why: 'off screen' }];
    const verdict = (finding) => judge(truth(0, { findings: [{ ...acne, ...finding }] }), { waivers }).verdict;
    const findings = [
      { verdict: 'warn', object: 'wall' },
      { verdict: 'fail' },
      { verdict: 'fail', object: 'wall' },
      { verdict: 'inconclusive' },
    ];
    expect(findings.map(verdict)).toEqual(['pass', 'pass', 'fail', 'inconclusive']);
  });

  test("a waiver of every object lifts the built-in gate that its rule explains, and never the config's own", () => {
    const waiver = { rule: 'truth/acne', why: 'meant' };
    const verdict = (diagnoses, more) =>
      judge(truth(0.03, { diagnoses: { error: diagnoses } }), { waivers: [waiver], ...more }).verdict;
    expect(verdict([acne])).toBe('pass');
    expect([
      verdict([]),
      verdict([acne, { ...acne, rule: 'truth/missing' }]),
      verdict([acne], { waivers: [{ ...waiver, objects: ['crate'] }] }),
      verdict([acne], { budgets: [gate('error', 0.02)] }),
    ]).toEqual(Array(4).fill('fail'));
  });

  test('an edited, added or removed gate is flagged, and a new reason is not', () => {
    const gates = (...budgets) => ({ ...NO_GATES, budgets });
    const captured = gates(gate('draws', 10));
    expect(editFindings(gates(gate('draws', 10, { why: 'reworded' })), captured)).toEqual([]);
    expect(editFindings(gates(gate('draws', 20)), captured)[0].message).toContain(
      'Then: draws max 10. Now: draws max 20.',
    );
    expect(editFindings(NO_GATES, captured)).toHaveLength(1);
    expect(editFindings({ ...captured, waivers: [{ rule: 'truth/acne', why: 'x' }] }, captured)).toHaveLength(1);
  });
});

describe('Measured budgets', () => {
  const verdict = (metric, value, approvedOn, more) => {
    const budgets = [{ ...gate(metric), label: 'Measured', tolerance: 0.05, relative: true }];
    const measurements = approvedOn ? [{ provenance: provenanceOf(plan, approvedOn), values: { [metric]: 20 } }] : [];
    return judge(
      { trace: { numbers: { [metric]: number(value) } } },
      { budgets, measurements, environment: environmentOn('hardware'), ...more },
    ).verdict;
  };
  const [own, other] = [environmentOn('hardware'), environmentOn('hardware', 'Card B')];

  test('allow growth up to the tolerance', () => {
    expect([10, 21, 21.01].map((value) => verdict('draws', value, own))).toEqual(['pass', 'pass', 'fail']);
  });

  test('share counts between cards, and never times', () => {
    expect([verdict('draws', 20, other), verdict('cpu.p95', 20, other), verdict('cpu.p95', 20, own)]).toEqual([
      'pass',
      'inconclusive',
      'pass',
    ]);
  });

  test('are inconclusive with nothing approved, or under other conditions', () => {
    const verdicts = [
      verdict('draws', 20, null),
      verdict('draws', 20, { ...own, width: 320 }),
      verdict('draws', 20, own, { frames: 8 }),
    ];
    expect(verdicts).toEqual(Array(3).fill('inconclusive'));
  });
});

describe('problems', () => {
  test.each([
    ['scene', 2],
    ['validation', 1],
    ['unsupported', 3],
    ['no-webgpu', 3],
    ['timeout', 3],
    ['crash', 3],
  ])('%s alone is exit %d', (kind, code) => {
    const judged = judge({ truth: undefined }, { problems: [{ kind, message: 'Why.' }] });
    expect([exitCode(judged), judged.findings.map(({ rule }) => rule)]).toEqual([code, [`capture/${kind}`]]);
  });

  test('a blank frame or a lost device is inconclusive, whatever its pixels say', () => {
    for (const kind of ['blank', 'device-lost']) {
      expect(judge(truth(1), { problems: [{ kind, check: 'truth', message: 'Why.' }] }).verdict).toBe('inconclusive');
    }
  });

  test('a software adapter never stands in for hardware', () => {
    expect(exitCode(judge(truth(0), { adapter: 'hardware' }))).toBe(3);
  });

  test('a part that is absent, damaged or unreadable does not pass', () => {
    const throwing = (error) => ({
      run: () => {
        throw error;
      },
    });
    const parts = [undefined, 'damaged', throwing(new Error('ours')), throwing(new UsageError('corrupt baseline'))];
    expect(parts.map((part) => exitCode(judge({ truth: part })))).toEqual([3, 3, 3, 2]);
  });

  test('2 wins over 1, 1 over 3, and a run that measured nothing is 3', () => {
    const broken = judge({ truth: undefined }, { problems: [{ kind: 'scene', message: 'Why.' }] });
    const [failed, unsure, skipped, passed] = [
      truth(1),
      { truth: {} },
      { truth: { skipped: 'No light.' } },
      truth(0),
    ].map((parts) => judge(parts));
    expect([
      exitCode(failed, broken),
      exitCode(unsure, failed),
      exitCode(skipped),
      exitCode(),
      exitCode(skipped, passed),
    ]).toEqual([2, 1, 3, 3, 0]);
  });
});
