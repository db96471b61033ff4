import { groupBy } from '../model/collections.ts';
import type { Finding, Verdict } from '../model/result/finding.ts';
import { formatAmount } from '../model/result/format-amount.ts';
import type { CaseReport, Report } from '../model/result/report.ts';
import type { Against, Upgrade } from '../model/result/upgrade.ts';
import { faultyCasesFirst } from '../model/result/verdict.ts';
import {
  type ChangeWord,
  describeAgainst,
  describeChange,
  faultChanges,
  mainNumbers,
  relativeChange,
  TREND_COLUMNS,
  trendRow,
} from './changes.ts';
import { faultCommands, faultName, fixedFaultsOf } from './excuses.ts';
import { markdownCode, markdownTable, markdownText } from './markdown-text.ts';
import { oneLine } from './one-line.ts';
import type { Reporter } from './reporter.ts';
import {
  allFindings,
  byLight,
  counted,
  describePixelChange,
  describeRun,
  describeWhereabouts,
  faultPages,
  findingTitle,
  formatHint,
  headline,
  listRules,
  needsAttention,
  sideName,
} from './wording.ts';

const MARKS: Record<Verdict, string> = { fail: '❌', inconclusive: '❔', warn: '⚠️', pass: '✅', skipped: '➖' };
const COLUMNS = {
  'truth.errorRatio': 'Truth error',
  'shimmer.ratio': 'Shimmer',
  'shadow.draws.mean': 'Shadow draws',
  'shadow.bytes': 'Shadow bytes',
};

// Eight lists of this length stay under the 65,536 characters that GitHub allows a comment.
const LIST_CHARACTERS = 7500;
const TEXT_CHARACTERS = 700;

const clipped = (text: string): string => (text.length > TEXT_CHARACTERS ? `${text.slice(0, TEXT_CHARACTERS)}…` : text);
const prose = (text: string): string => markdownText(clipped(text));

/** As many whole lines as fit, and a count of the rest. */
function fitted(lines: string[], noun: string): string {
  let room = LIST_CHARACTERS;
  const kept = lines.filter((line) => {
    room -= line.length + 1;
    return room >= 0;
  });
  const rest = lines.length - kept.length;
  return kept.join('\n') + (rest > 0 ? `\n\n…and ${counted(rest, `more ${noun}`)} in index.html.` : '');
}

const fittedTable = (header: string[], rows: string[][], noun: string): string =>
  rows.length === 0 ? '' : fitted(markdownTable(header, rows).split('\n'), noun);

function findingItem(finding: Finding): string {
  const hint = formatHint(clipped(finding.hint), markdownText, (code) => `\`${oneLine(code)}\``);
  return [
    `- ${MARKS[finding.verdict]} **${prose(findingTitle(finding))}** (${prose(finding.rule)})`,
    prose(finding.message),
    prose(describeWhereabouts({ ...finding, light: undefined })),
    finding.hint && `**What to do:** ${hint.join('')}`,
  ]
    .filter(Boolean)
    .join('<br>');
}

/** One item for each finding. The first of each case and light carries their heading. */
function findingItems(report: Report): string[] {
  const found = allFindings(report).filter(({ finding }) => needsAttention(finding));
  const ordered = [...groupBy(found, ({ owner }) => owner).values()].flatMap((own) =>
    byLight(own, ({ finding }) => finding).flat(),
  );
  const headings = ordered.map(({ owner, finding: { light } }) =>
    prose(`${owner?.id ?? 'The run'}${light === undefined ? '' : `, light ${light}`}`),
  );
  return ordered.map(({ finding }, index) => {
    const heading = headings[index] === headings[index - 1] ? '' : `\n### ${headings[index]}\n\n`;
    return heading + findingItem(finding);
  });
}

function caseTable(cases: CaseReport[]): string {
  const columns = Object.entries(COLUMNS).filter(([metric]) => cases.some(({ numbers }) => metric in numbers));
  const rows = cases
    .toSorted(faultyCasesFirst)
    .map(({ id, verdict, numbers }) => [
      id,
      `${MARKS[verdict]} ${verdict}`,
      ...columns.map(([metric]) => (numbers[metric] ? formatAmount(numbers[metric].value, numbers[metric].unit) : '')),
    ]);
  return fittedTable(['Case', 'Verdict', ...columns.map(([, title]) => title)], rows, 'case');
}

const upgradeRow = (upgrade: Upgrade): string[] => [
  `${upgrade.scene}/${upgrade.topology}`,
  `${sideName(upgrade.from)} → ${sideName(upgrade.to)}`,
  describePixelChange(upgrade),
  listRules(upgrade.newFaults),
  listRules(upgrade.fixedFaults),
  String(upgrade.numbers.length),
];

const CHANGE_MARKS: Record<ChangeWord, string> = { new: '🆕', worse: '🔺', better: '🔻', fixed: MARKS.pass };

function againstSections(against: Against, { environment }: Report): (string | false)[] {
  const faults = against.changes.flatMap((upgrade) =>
    faultChanges(upgrade).map((change) => {
      const [word, fault] = change;
      const title = findingTitle({ ...fault, verdict: fault.excuse ? 'fail' : fault.verdict, excuse: undefined });
      return `- ${CHANGE_MARKS[word]} **${prose(title)}, ${word}** in **${prose(upgrade.to.case)}** (${prose(fault.rule)}): ${prose(describeChange(change))}`;
    }),
  );
  const numbers = against.changes.flatMap((upgrade) =>
    mainNumbers(upgrade).map((number) => {
      const { metric, unit, from, to } = number;
      const name =
        unit === 'ms' && environment?.adapter.type === 'software' ? `${metric} (software, not a GPU's)` : metric;
      return [upgrade.to.case, name, formatAmount(from, unit), formatAmount(to, unit), relativeChange(number)];
    }),
  );
  return [
    `**${prose(describeAgainst(against))}**`,
    fitted(faults, 'change'),
    fittedTable(['Case', 'Metric', 'Before', 'After', 'Change'], numbers, 'number'),
    against.trends.length > 0 &&
      `<details><summary>Trends over ${counted(against.runs.length, 'run')}</summary>\n\n${fittedTable(TREND_COLUMNS, against.trends.map(trendRow), 'trend')}\n\n</details>`,
  ];
}

/** The report for a pull request: the verdict, what broke and what to do, then every case. */
export function renderSummary(report: Report): string {
  const { cases, comparisons = [], upgrades = [], against, approveCommand } = report;
  const pages = faultPages(report).map((page) => `\`${page}\``);
  const sections = [
    `## ${MARKS[report.verdict]} shadowcheck: ${headline(report)}`,
    ...(against ? againstSections(against, report) : []),
    prose(describeRun(report).join(' · ')),
    fitted(findingItems(report), 'finding').trimStart(),
    fitted(
      (against ? [] : cases).flatMap((judged) =>
        fixedFaultsOf(judged).map(
          (fault) => `- ${MARKS.pass} **Fixed** in **${prose(judged.id)}**: ${prose(faultName(fault))}`,
        ),
      ),
      'fixed fault',
    ),
    pages.length > 0 && `Causes and fixes, in the shadowcheck package: ${pages.join(', ')}`,
    ...faultCommands(report).map(([lead, command]) => `${lead}\n\n${markdownCode(command, 'sh')}`),
    approveCommand && `If the new pictures and measurements are right:\n\n${markdownCode(approveCommand, 'sh')}`,
    fittedTable(
      ['Scene', 'Recommended', 'Why'],
      comparisons.map(({ scene, recommended, reason }) => [scene, recommended ?? 'none', reason]),
      'scene',
    ),
    fittedTable(
      ['Case', 'three', 'Pixels changed', 'New faults', 'Fixed', 'Numbers changed'],
      upgrades.map(upgradeRow),
      'upgrade',
    ),
    cases.length > 0 &&
      `<details><summary>${counted(cases.length, 'case')}</summary>\n\n${caseTable(cases)}\n\n</details>`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

export const summaryReporter: Reporter = { file: 'summary.md', render: renderSummary };
