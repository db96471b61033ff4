import { createRequire } from 'node:module';
import type { Builder, TestCase } from 'junit-report-builder';
import type { Finding, Verdict } from '../model/result/finding.ts';
import { combineVerdicts } from '../model/result/verdict.ts';
import { excuseCounts, faultName, fixedFaultsOf } from './excuses.ts';
import type { Reporter } from './reporter.ts';
import { describeFinding, isPassingComparison } from './wording.ts';

// Its types declare a default export that the CommonJS file does not have.
const junit: Builder = createRequire(import.meta.url)('junit-report-builder');

/** The builder guards only the first `]]>` of a CDATA section, so a word joiner parts each one. */
const listed = (findings: Finding[]): string =>
  findings
    .map((finding) => `${finding.excuse ?? finding.verdict} ${finding.rule}: ${describeFinding(finding)}`)
    .join('\n\n')
    .replaceAll(']]>', ']]\u2060>');

/** Inconclusive is an error and never a skip, since CI services show a skip as green. */
function record(test: TestCase, verdict: Verdict, findings: Finding[]): void {
  const cause = findings.find((finding) => finding.verdict === verdict);
  const message = cause?.message ?? verdict;
  if (verdict === 'fail') test.failure(message, cause?.rule).stacktrace(listed(findings));
  else if (verdict === 'inconclusive') test.error(message, cause?.rule, listed(findings));
  else if (findings.length > 0) test.standardOutput(listed(findings));
  if (verdict === 'skipped') test.skipped();
}

/** One test for each case, and one for the run as a whole if it has findings of its own. */
export const junitReporter: Reporter = {
  file: 'junit.xml',
  render(report) {
    const { cases, findings } = report;
    const builder = junit.newBuilder();
    const suite = builder.testSuite().name('shadowcheck');
    if (findings.length > 0) {
      record(suite.testCase().className('shadowcheck').name('the run'), combineVerdicts(findings), findings);
    }
    for (const judged of cases) {
      const { scene, id, source, verdict, findings } = judged;
      const shown = verdict !== 'pass' && isPassingComparison(report) ? 'skipped' : verdict;
      const test = suite.testCase().className(scene).name(id).file(source);
      record(test, shown, findings);
      for (const count of excuseCounts([judged])) test.property('faults', count);
      for (const fault of fixedFaultsOf(judged)) test.property('fixed', faultName(fault));
    }
    return `${builder.build()}\n`;
  },
};
