import type { Comparison } from '../../model/result/comparison.ts';
import { comparisonNotes, comparisonTable } from '../decision.ts';
import { codeLead } from '../wording.ts';
import { colours, terminalLines, terminalTable, terminalText } from './text.ts';

export function comparisonSummary(comparison: Comparison): string {
  const { scene, recommended, reason, candidates, config, code } = comparison;
  const verdicts = candidates.flatMap(({ topology, verdict, reason, bottleneck }) => [
    terminalText(`${topology}: ${reason}`),
    ...(verdict === 'skipped'
      ? []
      : [colours.dim(terminalText(`  Bottleneck: ${bottleneck.kind} (${bottleneck.evidence}). ${bottleneck.remedy}`))]),
  ]);
  return [
    terminalTable(...comparisonTable(comparison)),
    ...comparisonNotes(comparison).map((note) => colours.dim(terminalText(note))),
    '',
    ...verdicts,
    '',
    colours.bold(terminalText(`Recommended for ${scene}: ${recommended ?? 'none'}. ${reason}`)),
    ...(code ? [terminalText(codeLead(comparison)), terminalLines(code, '  ')] : []),
    ...(config ? ['In the config:', terminalLines(config, '  ')] : []),
  ].join('\n');
}
