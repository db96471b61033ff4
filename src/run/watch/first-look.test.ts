import { expect, test } from 'vitest';
import { finding, judgedCase, reportOf } from '../../../test/support/sample-report.ts';
import { headline } from '../../report/wording.ts';
import { asPartial, firstLookAt } from './first-look.ts';

const failing = (...faults) => judgedCase('a', 'csm', { findings: faults.map(finding) });

test('the first look goes to the worst fault that one frame can show, and stays there once it is fixed', () => {
  const moment = { view: 'path', frame: 900 };
  const others = [
    { rule: 'shimmer/crawl', view: 'default' },
    { kind: 'stale', view: 'path', frame: 3 },
  ];
  expect(firstLookAt(failing(...others, moment))).toEqual(moment);
  expect(firstLookAt(failing(...others))).toEqual({ frame: 0 });
  expect(firstLookAt(failing(), moment)).toEqual(moment);
});

test('a partial report neither passes nor offers anything to approve', () => {
  const passed = judgedCase('a', 'csm', { checks: [{ id: 'truth', verdict: 'pass' }], approveCommand: 'approve a' });
  const report = asPartial(reportOf([passed], { pruneCommand: 'approve --prune' }), new Map([['a/csm', 'truth']]));
  expect(JSON.stringify(report)).not.toMatch(/"pass"|approve/);
  expect([headline(report), report.exitCode]).toEqual(['Partly checked: no fault so far', 3]);
});
