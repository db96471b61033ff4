import type { Report } from '../../model/result/report.ts';
import { describeChange, describePartial, faultChanges } from '../changes.ts';
import { allFindings } from '../wording.ts';
import { colours, terminalLines, terminalText } from './text.ts';

/** The first look after a save. It never says that anything has passed. */
export function partialSummary(report: Report, partly: string): string {
  const changes = report.against?.changes.flatMap(faultChanges) ?? [];
  const faults = allFindings(report).filter(
    ({ finding, owner }) =>
      finding.verdict === 'fail' &&
      owner?.findings.some(({ rule }) => rule === 'watch/partial') &&
      changes.every(([word, { rule, light }]) => word === 'fixed' || rule !== finding.rule || light !== finding.light),
  );
  const lines = [
    ...changes.map((change) => `${change[0].padEnd(6)} ${describeChange(change)}`),
    ...faults.map(({ finding }) => `fault  ${finding.message}`),
  ];
  const title = colours.bold(terminalText(describePartial(report, partly)));
  return [title, ...lines.map((line) => terminalLines(line, '  '))].join('\n');
}
