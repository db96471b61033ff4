import { groupBy } from '../model/collections.ts';
import { describeProvenance } from '../model/evidence/provenance.ts';
import type { Audit, AuditEntry } from '../model/result/audit.ts';
import { formatAmount, formatNumber } from '../model/result/format-amount.ts';
import type { Table } from './decision.ts';
import { markdownTable, markdownText } from './markdown-text.ts';
import { colours, terminalTable, terminalText, verdictText } from './terminal/text.ts';
import { counted } from './wording.ts';

interface Section {
  title: string;
  note: string | null;
  table: Table;
}

function sourceText({
  source,
  formula,
  inputs = {},
  reason,
  verdict,
  margin,
  unit,
  edited,
  problem,
}: AuditEntry): string {
  const given = Object.entries(inputs).map(([name, value]) => `${name} = ${formatNumber(value)}`);
  return [
    problem && `PROBLEM: ${problem}`,
    edited && 'EDITED after the capture',
    verdict && (typeof margin === 'number' ? `${verdict}, margin ${formatAmount(margin, unit)}` : verdict),
    source,
    formula && [formula, given.join(', ')].filter(Boolean).join(' with '),
    reason,
  ]
    .filter(Boolean)
    .join('; ');
}

const row = (entry: AuditEntry): string[] => [
  entry.name,
  entry.label ?? 'none',
  [entry.bound, formatAmount(entry.value, entry.unit)].filter(Boolean).join(' '),
  sourceText(entry),
];

function sections({ entries }: Audit): Section[] {
  return [...groupBy(entries, (entry) => entry.case)].map(([id, own]) => {
    const provenance = own.find((entry) => entry.provenance)?.provenance;
    return {
      title: id ?? 'Config, defaults and gates',
      note: provenance ? `Measured on ${describeProvenance(provenance)}.` : null,
      table: [['Number', 'Label', 'Value', 'Source'], own.map(row)],
    };
  });
}

function conclusion({ entries }: Audit): string[] {
  const problems = entries.flatMap(({ case: id, name, problem }) =>
    problem ? `${id ?? 'config'}: ${name}: ${problem}` : [],
  );
  return [`${counted(entries.length, 'number')}, ${counted(problems.length, 'problem')}.`, ...problems];
}

/** `warnings` are about the run as a whole, such as edited budgets. */
export function auditMarkdown(audit: Audit, warnings: string[]): string {
  const body = sections(audit).flatMap(({ title, note, table }) => [
    `## ${markdownText(title)}`,
    ...(note ? [markdownText(note)] : []),
    markdownTable(...table),
  ]);
  return `${[`# Audit: ${audit.verdict}`, ...[...conclusion(audit), ...warnings].map(markdownText), ...body].join('\n\n')}\n`;
}

export function auditTerminal(audit: Audit, warnings: string[]): string {
  const body = sections(audit).map(({ title, note, table }) =>
    [
      colours.bold(terminalText(title)),
      ...(note ? [colours.dim(terminalText(note))] : []),
      terminalTable(...table),
    ].join('\n'),
  );
  const end = [...conclusion(audit), ...warnings].map(terminalText).join('\n');
  return [...body, `${verdictText(audit.verdict, audit.verdict.toUpperCase())} ${end}`].join('\n\n');
}
