import { expect, test } from 'vitest';
import { finding, judgedCase, reportOf } from '../../../test/support/sample-report.ts';
import { runSummary } from './summary.ts';

const summaryOf = (fields) =>
  runSummary(reportOf([judgedCase('a', 'csm', { findings: [finding(fields)] })]), 'reports', String);

test('a fault leads to its page, and to tune if a setting can cure it', () => {
  const fix = [{ target: 'sun', subject: 'light', property: 'shadow.bias', from: -0.1, to: 0, why: 'it detaches' }];
  expect(summaryOf({ fix })).toMatch(/faults\/detachment\.md\n.*`tune`/);
  expect(summaryOf({})).not.toContain('tune');
});
