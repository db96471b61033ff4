import { expect, test } from 'vitest';
import { finding, judgedCase, reportOf } from '../../../test/support/sample-report.ts';
import { headline } from '../../report/wording.ts';
import { asPartial, firstLookAt } from './first-look.ts';

const plan = { checks: ['truth', 'shimmer', 'golden'] };
const failing = (check, fault) =>
  judgedCase('a', 'csm', { checks: [{ id: check, verdict: 'fail' }], findings: [finding(fault)] });

test('the first look goes to the worst fault, unless one frame cannot show it', () => {
  const moment = { view: 'path', frame: 900 };
  expect(firstLookAt(plan, failing('truth', moment))).toEqual({ moment });
  expect(firstLookAt(plan, judgedCase('a', 'csm'), moment)).toEqual({ moment });
  expect(firstLookAt(plan, failing('truth', { ...moment, kind: 'stale' }))).toEqual({ checks: ['truth'] });
  expect(firstLookAt(plan, failing('shimmer', { rule: 'shimmer/crawl' }))).toEqual({ checks: ['shimmer'] });
});

test('a partial report neither passes nor offers anything to approve', () => {
  const passed = judgedCase('a', 'csm', { checks: [{ id: 'truth', verdict: 'pass' }], approveCommand: 'approve a' });
  const report = asPartial(reportOf([passed], { pruneCommand: 'approve --prune' }), new Map([['a/csm', 'truth']]));
  expect(JSON.stringify(report)).not.toMatch(/"pass"|approve/);
  expect([headline(report), report.exitCode]).toEqual(['Partly checked: no fault so far', 3]);
});
