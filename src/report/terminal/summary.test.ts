import { join } from 'node:path';
import { expect, test } from 'vitest';
import { finding, judgedCase, reportOf } from '../../../test/support/sample-report.ts';
import { caseSummaries, runSummary } from './summary.ts';

const summaryOf = (fields) =>
  runSummary(reportOf([judgedCase('a', 'csm', { findings: [finding(fields)] })]), 'reports', String);

test('a fault leads to its page, and to tune if a setting can cure it', () => {
  const fix = [{ target: 'sun', subject: 'light', property: 'shadow.bias', from: -0.1, to: 0, why: 'it detaches' }];
  expect(summaryOf({ fix })).toMatch(/faults\/detachment\.md\n.*`tune`/);
  expect(summaryOf({})).not.toContain('tune');
});

test('the proof of a scene that tune leaves unchanged is not told a second time', () => {
  const judged = judgedCase('a', 'csm', { findings: [finding({})] });
  const toldWith = (code) => {
    const tuned = { proofs: [{ ...judged, id: 'the proof' }], tunings: [{ case: judged.id, code }] };
    const report = { ...reportOf([judged]), ...tuned };
    return caseSummaries(report, 'reports') + runSummary(report, 'reports', String);
  };
  expect(toldWith('light.shadow.bias = 0;')).toMatch(/the proof.*tuned settings/s);
  expect(toldWith('')).not.toMatch(/the proof|tuned settings/);
});

const broken = (metric, value, limit, unit, builtIn) => ({
  ...{ label: 'Gated', bound: 'max', verdict: 'fail', why: 'phones', margin: limit - value },
  ...{ metric, value, limit, unit, builtIn },
});
const linesOf = (fields) => caseSummaries(reportOf([judgedCase('quay', 'csm', fields)]), 'reports').split('\n');

test('each fault is told once, under its light, with where and when in words', () => {
  const place = { object: 'crate', origin: 'at (1, 0, 2)', others: [...'abcdef'], receiver: 'deck' };
  const findings = [
    finding({ ...place, light: 'lamp', view: 'path', frame: 11806, seconds: 196.77, picture: 'a.png' }),
    finding({
      rule: 'truth/acne',
      kind: 'acne',
      message: 'Stripes.',
      hint: '',
      light: 'sun',
      view: 'door',
      frame: 0,
      seconds: 0,
    }),
    finding({ rule: 'rules/redraw', kind: 'redraw', verdict: 'warn', message: 'Redrawn.', hint: '', light: 'lamp' }),
  ];
  expect(linesOf({ findings, budgets: [broken('truth.visibleErrorRatio', 0.004, 0.001, 'ratio', true)] })).toEqual([
    'FAIL quay/csm',
    '  Light lamp',
    '    fail Detached shadow (truth/detachment)',
    '      The shadow starts 0.5 m from the crate.',
    '      Seen on deck after 197 s. crate is at (1, 0, 2). The same goes for a, b, c, d and 2 more.',
    '      Fix: Use a bias of about -0.0004.',
    `      See: ${join('reports/cases/quay.csm/a.png')}`,
    '    warn Needless redraw (rules/redraw)',
    '      Redrawn.',
    '  Light sun',
    '    fail Shadow acne (truth/acne)',
    '      Stripes.',
    '      Seen from the view "door" at the start.',
  ]);
});

test("a budget of the user's own is named once, with the finding that explains it", () => {
  const bytes = {
    rule: 'resources/bytes',
    kind: 'budget',
    message: 'Large maps.',
    hint: '',
    budget: 'shadow.bytes ≤ 1 MiB',
  };
  const budgets = [
    broken('shadow.bytes', 2 ** 21, 2 ** 20, 'bytes', false),
    broken('truth.acneRatio', 0.000659912, 0, 'ratio', false),
  ];
  expect(linesOf({ findings: [finding(bytes)], budgets }).slice(1)).toEqual([
    '  fail Budget violated (resources/bytes)',
    '    shadow.bytes is 2 MiB, over your budget of 1 MiB (phones).',
    '    Large maps.',
    '  fail truth.acneRatio is 0.066%, over your budget of 0% (phones).',
  ]);
});
