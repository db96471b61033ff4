import { describeProvenance } from '../model/evidence/provenance.ts';
import type { Comparison } from '../model/result/comparison.ts';
import { comparisonColumns } from '../model/result/comparison-columns.ts';
import { markdownCode, markdownTable, markdownText } from './markdown-text.ts';
import { comparedAmount } from './viewer/bare-amount.ts';
import { codeLead, describeCost } from './wording.ts';

export type Table = [header: string[], rows: string[][]];

/** Quality against cost, a row for each topology. */
export function comparisonTable({ candidates, costMetric }: Comparison): Table {
  const columns = comparisonColumns({ costMetric });
  const ran = candidates.filter(({ verdict }) => verdict !== 'skipped');
  const rows = ran.map(({ topology, verdict, numbers }) => [
    topology,
    verdict,
    ...columns.map(({ metric }) =>
      numbers[metric] ? comparedAmount(numbers[metric].value, numbers[metric].unit) : '-',
    ),
  ]);
  return [['Topology', 'Verdict', ...columns.map(({ title }) => title)], rows];
}

/** Where the table was measured and what its cost means. */
export const comparisonNotes = (comparison: Comparison): string[] => [
  ...(comparison.provenance ? [`Measured on ${describeProvenance(comparison.provenance)}.`] : []),
  ...describeCost(comparison),
];

export function decisionMarkdown(comparison: Comparison): string {
  const { scene, recommended, reason, candidates, config, code } = comparison;
  const verdicts = candidates.map(({ topology, verdict, reason, bottleneck }) => [
    topology,
    reason,
    ...(verdict === 'skipped' ? ['-', '-'] : [`${bottleneck.kind}: ${bottleneck.evidence}`, bottleneck.remedy]),
  ]);
  const blocks = [
    `# Shadow topology for ${markdownText(scene)}: ${markdownText(recommended ?? 'none')}`,
    markdownText(reason),
    markdownTable(...comparisonTable(comparison)),
    markdownText(comparisonNotes(comparison).join(' ')),
    markdownTable(['Topology', 'Decision', 'Bottleneck', 'Remedy'], verdicts),
    ...(code ? [markdownText(codeLead(comparison)), markdownCode(code, 'js')] : []),
    ...(config ? ['Merge this into the config:', markdownCode(config, 'json')] : []),
  ];
  return `${blocks.join('\n\n')}\n`;
}
