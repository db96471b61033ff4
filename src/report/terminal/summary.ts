import { join } from 'node:path';
import { RENDERER_NAMES, rendererOf } from '../../model/config/renderers.ts';
import { VERDICTS } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import type { CaseReport, Report } from '../../model/result/report.ts';
import { faultyCasesFirst } from '../../model/result/verdict.ts';
import { excuseCounts, faultCommands, faultName, fixedFaultsOf } from '../excuses.ts';
import { allFindings, counted, describeProofs, faultPages, needsAttention, proofsWithNews } from '../wording.ts';
import { costLines } from './costs.ts';
import { findingLines, INDENT, MOST_SHOWN } from './findings.ts';
import { colours, terminalLines, terminalText, verdictText } from './text.ts';

const HEADLINES = [
  ['shadow.draws.mean', ''],
  ['shadow.bytes', ''],
  ['truth.errorRatio', 'truth error '],
  ['shimmer.ratio', 'shimmer '],
];

function excusedLines(judged: CaseReport): string[] {
  const excused = judged.findings.filter(({ excuse }) => excuse);
  const lines = [
    ...fixedFaultsOf(judged).map((fault) => `${INDENT}${colours.green('fixed')} ${terminalText(faultName(fault))}`),
    ...excused.map(({ excuse, rule, message }) => colours.dim(INDENT + terminalText(`${excuse} ${rule}: ${message}`))),
  ];
  const hidden = lines.length - MOST_SHOWN;
  return [...lines.slice(0, MOST_SHOWN), ...(hidden > 0 ? [`${INDENT}… and ${hidden} more in the report.`] : [])];
}

function caseLines(judged: CaseReport, out: string): string[] {
  const headlines = HEADLINES.flatMap(([metric, title]) => {
    const number = judged.numbers[metric];
    return number && number.value !== null ? title + formatAmount(number.value, number.unit) : [];
  });
  const findings = judged.findings.filter(
    ({ verdict }) => verdict !== 'pass' && (verdict !== 'skipped' || judged.verdict === 'skipped'),
  );
  const title = verdictText(judged.verdict, judged.verdict.toUpperCase());
  return [
    `${title} ${colours.bold(terminalText(judged.id))}  ${colours.dim(terminalText(headlines.join(', ')))}`.trimEnd(),
    ...findingLines(findings, judged.budgets, join(out, judged.folder)),
    ...costLines(judged).map((line) => INDENT + line),
    ...excusedLines(judged),
    ...judged.notes.map((note) => colours.dim(terminalLines(`note ${note}`, INDENT))),
  ];
}

function environmentLine({ environment, cases }: Report): string[] {
  if (!environment) return [];
  const { browser, adapter, width, height, dpr } = environment;
  const revisions = new Set(
    cases.flatMap((judged) =>
      judged.environment ? `r${judged.environment.three} ${RENDERER_NAMES[rendererOf(judged.environment)]}` : [],
    ),
  );
  const device =
    adapter.type === 'software'
      ? "software adapter (its times are not a GPU's)"
      : adapter.description || adapter.vendor;
  return [
    colours.dim(
      terminalText(`three ${[...revisions].join(', ')}; ${browser}; ${device}; ${width}x${height} at DPR ${dpr}`),
    ),
  ];
}

function tally(report: Report): string {
  const { cases, shard } = report;
  const counts = VERDICTS.map(
    (verdict) => [verdict, cases.filter((judged) => judged.verdict === verdict).length] as const,
  );
  const warnings = allFindings(report).filter(({ finding }) => finding.verdict === 'warn').length;
  const skipped = cases
    .flatMap(({ budgets }) => budgets)
    .filter(({ verdict, builtIn }) => verdict === 'skipped' && !builtIn).length;
  return [
    `${counted(cases.length, 'case')}${shard ? ` of shard ${shard.index}/${shard.count}` : ''}`,
    ...counts.flatMap(([verdict, count]) => (count > 0 ? `${count} ${verdict}` : [])),
    ...excuseCounts(cases),
    ...(warnings > 0 ? [counted(warnings, 'warning')] : []),
    ...(skipped > 0 ? [`${counted(skipped, 'budget')} skipped`] : []),
  ].join(', ');
}

/** Cases with the worst last, where the eye lands. `out` is the output folder as the user would type it. */
export function caseSummaries(report: Report, out: string): string {
  const [{ cases, comparisons }, proofs] = [report, proofsWithNews(report)];
  // A comparison says itself why each rival lost, but not what to do about one that could not be judged.
  const isShown = ({ verdict, findings }: CaseReport): boolean =>
    !comparisons ||
    verdict === 'inconclusive' ||
    findings.some(({ rule, verdict }) => verdict === 'fail' && rule.startsWith('capture/'));
  const blocks = [...cases.toSorted((a, b) => faultyCasesFirst(b, a)), ...proofs].filter(isShown).map((judged) => {
    const lines = caseLines(judged, out).join('\n');
    return needsAttention(judged) ? `\n${lines}` : lines;
  });
  return blocks.join('\n').trimStart();
}

/** The verdict of the run, and what to do next. */
export function runSummary(report: Report, out: string, inPackage: (path: string) => string): string {
  const isTunable =
    !report.tunings &&
    !report.comparisons &&
    allFindings(report).some(({ finding }) => finding.verdict === 'fail' && finding.fix?.length);
  const hasBrokenGate = report.cases.some(({ budgets }) => budgets.some(({ verdict }) => verdict === 'fail'));
  return [
    ...findingLines(report.findings, [], out),
    ...environmentLine(report),
    `${colours.bold(verdictText(report.verdict, report.verdict.toUpperCase()))} ${tally(report)}${describeProofs(report)} (exit ${report.exitCode})`,
    ...(report.comparisons ? [] : faultPages(report)).map(
      (page) => `Causes and fixes: ${terminalText(inPackage(page))}`,
    ),
    ...(isTunable ? ['To find and test better settings, run this again with `tune` in place of `run`.'] : []),
    `Report: ${terminalText(join(out, 'index.html'))}`,
    ...(hasBrokenGate
      ? [colours.dim('The report and `shadowcheck audit` give each gate and number with its label.')]
      : []),
    ...faultCommands(report).map(([lead, command]) => `${lead} ${terminalText(command)}`),
    ...(report.approveCommand ? [`If the pictures and numbers are right: ${terminalText(report.approveCommand)}`] : []),
  ].join('\n');
}
