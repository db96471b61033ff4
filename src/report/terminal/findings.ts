import { join } from 'node:path';
import { NO_REASON } from '../../model/config/gates.ts';
import type { Finding } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import type { BudgetResult } from '../../model/result/report.ts';
import { byLight, counted, describeWhereabouts, findingTitle } from '../wording.ts';
import { colours, terminalLines, terminalText, verdictText } from './text.ts';

export const MOST_SHOWN = 8;
export const INDENT = '  ';

function describeBreach({ metric, value, bound, limit, unit, why }: BudgetResult): string {
  const side = bound === 'max' ? 'over' : 'under';
  const amounts = `${formatAmount(value, unit, limit)}, ${side} your budget of ${formatAmount(limit, unit)}`;
  return `${metric} is ${amounts}${why === NO_REASON ? '' : ` (${why})`}.`;
}

const explains = ({ budget }: Finding, { metric }: BudgetResult): boolean => budget?.split(' ')[0] === metric;

function oneFinding(finding: Finding, breach: BudgetResult | undefined, pictureFolder: string): string[] {
  const { verdict, rule, message, hint, picture } = finding;
  const title = colours.bold(terminalText(findingTitle({ ...finding, budget: undefined })));
  const where = describeWhereabouts({ ...finding, light: undefined });
  return [
    `${verdictText(verdict)} ${title} ${colours.dim(terminalText(`(${rule})`))}`,
    ...(breach ? [terminalLines(describeBreach(breach), INDENT)] : []),
    terminalLines(message, INDENT),
    ...(where ? [terminalLines(where, INDENT)] : []),
    ...(hint ? [colours.cyan(terminalLines(`Fix: ${hint}`, INDENT))] : []),
    ...(picture ? [colours.dim(terminalLines(`See: ${join(pictureFolder, picture)}`, INDENT))] : []),
  ];
}

const indented = (lines: string[]): string[] => lines.map((text) => INDENT + text.replaceAll('\n', `\n${INDENT}`));

/**
 * Each fault once: what it looks like, where, and what to do. A built-in gate is only how a fault was found, so it is
 * left to the report. A budget of the user's own is named, with the finding that explains it if there is one.
 */
export function findingLines(findings: Finding[], budgets: BudgetResult[], pictureFolder: string): string[] {
  const shown = findings.slice(0, MOST_SHOWN);
  const breaches = budgets.filter(
    ({ verdict, builtIn, metric }) =>
      verdict === 'fail' && !builtIn && !shown.some(({ rule }) => rule === `budget/${metric}`),
  );
  const breachOf = (finding: Finding): BudgetResult | undefined =>
    breaches.find((breach) => shown.find((each) => explains(each, breach)) === finding);
  const unexplained = breaches.filter((breach) => !shown.some((finding) => breachOf(finding) === breach));
  const hidden = findings.length - shown.length;
  return indented([
    ...byLight(shown, (finding) => finding).flatMap((group) => {
      const lines = group.flatMap((finding) => oneFinding(finding, breachOf(finding), pictureFolder));
      const [{ light }] = group;
      return light === undefined ? lines : [colours.bold(terminalText(`Light ${light}`)), ...indented(lines)];
    }),
    ...(hidden > 0 ? [`… and ${counted(hidden, 'more finding')} in the report.`] : []),
    ...unexplained.map((breach) => `${verdictText('fail')} ${terminalText(describeBreach(breach))}`),
  ]);
}
