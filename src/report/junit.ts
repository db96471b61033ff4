import { createRequire } from 'node:module';
import type { Builder, TestCase } from 'junit-report-builder';
import type { Finding, Verdict } from '../model/result/finding.ts';
import { combineVerdicts } from '../model/result/verdict.ts';
import type { Reporter } from './reporter.ts';
import { describeFinding, isPassingComparison } from './wording.ts';

// Its types declare a default export that the CommonJS file does not have.
const junit: Builder = createRequire(import.meta.url)('junit-report-builder');

/** The builder guards only the first `]]>` of a CDATA section, so a word joiner parts each one. */
const listed = (findings: Finding[]): string =>
  findings
    .map((finding) => `${finding.verdict} ${finding.rule}: ${describeFinding(finding)}`)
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
    for (const { scene, id, source, verdict, findings } of cases) {
      const shown = verdict !== 'pass' && isPassingComparison(report) ? 'skipped' : verdict;
      record(suite.testCase().className(scene).name(id).file(source), shown, findings);
    }
    return `${builder.build()}\n`;
  },
};
