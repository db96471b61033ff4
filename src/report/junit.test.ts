import { expect, test } from 'vitest';
import { finding, judgedCase, reportOf } from '../../test/support/sample-report.ts';
import { junitReporter } from './junit.ts';

const xmlOf = (verdict, runFindings = []) =>
  junitReporter.render(
    reportOf([judgedCase('quay', 'csm', { findings: [finding({ verdict })] })], { findings: runFindings }),
  );

test('a failure carries its message, rule and hint', () => {
  const xml = xmlOf('fail');
  expect(xml).toContain('tests="1" failures="1" errors="0" skipped="0"');
  expect(xml).toContain('<failure message="The shadow starts 0.5 m from the crate." type="truth/detachment">');
  expect(xml).toContain('What to do: Use a bias of about -0.0004.');
});

test('an inconclusive case is an error, with its reason', () => {
  expect(xmlOf('inconclusive')).toContain('tests="1" failures="0" errors="1" skipped="0"');
  expect(xmlOf('inconclusive')).toContain('What to do:');
});

test('a warning passes, and is in the output', () => {
  expect(xmlOf('warn')).toContain('tests="1" failures="0" errors="0" skipped="0"');
  expect(xmlOf('warn')).toContain('<system-out><![CDATA[warn truth/detachment');
});

test('a skipped case is skipped', () => {
  const report = reportOf([judgedCase('quay', 'csm'), judgedCase('quay', 'sun', { verdict: 'skipped' })]);
  expect(junitReporter.render(report)).toContain('tests="2" failures="0" errors="0" skipped="1"');
});

test('a fault of the run as a whole is a test of its own, so that the file is never green for a red run', () => {
  const xml = xmlOf('warn', [finding({ rule: 'shard/missing', verdict: 'inconclusive' })]);
  expect(xml).toContain('tests="2" failures="0" errors="1"');
});

test('the losers of a comparison that passes are skipped', () => {
  const report = reportOf([judgedCase('quay', 'csm', { findings: [finding()] })], { comparisons: [] });
  expect(junitReporter.render(report)).toContain('failures="1"');
  expect(junitReporter.render({ ...report, verdict: 'pass' })).toContain('failures="0" errors="0" skipped="1"');
});
