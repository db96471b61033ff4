import { join } from 'node:path';
import { formatAmount } from '../../model/result/format-amount.ts';
import type { Tuning } from '../../model/result/tuning.ts';
import { rowsOf, TUNING_METRICS } from '../../model/result/tuning-rows.ts';
import { colours, terminalLines, terminalTable, terminalText } from './text.ts';

export function tuningSummary(tuning: Tuning, out: string): string {
  const { scene, summary, code, module, isUnwritten, choices, verdict } = tuning;
  const file = join(out, module);
  const rows = rowsOf(tuning).map(({ name, numbers }) => [
    name,
    ...Object.keys(TUNING_METRICS).map((metric) =>
      numbers[metric] ? formatAmount(numbers[metric].value, numbers[metric].unit) : '-',
    ),
  ]);
  const use = isUnwritten ? `${file} is left as it was.` : code && `Paste that, or call the default export of ${file}.`;
  // Where the written settings pass, the report has the code of the others.
  const remedies = verdict === 'fail' ? choices : [];
  return [
    colours.bold(terminalText(`${scene}: ${summary}`)),
    rows.length > 1 && terminalTable(['', ...Object.values(TUNING_METRICS)], rows),
    code && terminalLines(code, '  '),
    use && terminalText(use),
    ...remedies.map(
      (choice) => choice.code && `Or use ${terminalText(choice.name)}:\n${terminalLines(choice.code, '  ')}`,
    ),
    choices.length > remedies.length && 'The report shows each choice with its picture and its code.',
  ]
    .filter(Boolean)
    .join('\n\n');
}
