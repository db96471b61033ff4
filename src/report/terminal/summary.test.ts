import { expect, test } from 'vitest';
import { finding, judgedCase, reportOf } from '../../../test/support/sample-report.ts';
import { runSummary } from './summary.ts';

const summaryOf = (fields) =>
  runSummary(reportOf([judgedCase('a', 'csm', { findings: [finding(fields)] })]), 'reports', String);

test('a fault leads to its page, and to tune if a setting can cure it', () => {
  expect(summaryOf({ fix: [{ target: 'sun', property: 'shadow.bias' }] })).toMatch(/faults\/detachment\.md\n.*`tune`/);
  expect(summaryOf({})).not.toContain('tune');
});
