import { join } from 'node:path';
import { formatAmount } from '../../model/result/format-amount.ts';
import type { Quantities } from '../../model/result/quantity.ts';
import { TUNING_METRICS, type Tuning } from '../../model/result/tuning.ts';
import { colours, terminalLines, terminalTable, terminalText } from './text.ts';

const figures = (numbers: Quantities): string[] =>
  Object.keys(TUNING_METRICS).map((metric) =>
    numbers[metric] ? formatAmount(numbers[metric].value, numbers[metric].unit) : '-',
  );

export function tuningSummary(
  { scene, summary, code, module, isUnwritten, before, after, topologies }: Tuning,
  out: string,
): string {
  const file = join(out, module);
  const rows = [
    ['Before', ...figures(before)],
    ['After', ...figures(after)],
    ...topologies.map(({ topology, verdict, numbers }) => [`${topology} (${verdict})`, ...figures(numbers)]),
  ];
  return [
    colours.bold(terminalText(`${scene}: ${summary}`)),
    ...(code || topologies.length > 0 ? [terminalTable(['', ...Object.values(TUNING_METRICS)], rows)] : []),
    ...(code ? [terminalLines(code, '  ')] : []),
    ...(isUnwritten ? [terminalText(`${file} is left as it was.`)] : []),
    ...(code && !isUnwritten
      ? [terminalText(`Paste that, or call the default export of ${file} before the first render.`)]
      : []),
    ...topologies.flatMap((tried) =>
      tried.code ? `Or use ${tried.topology}:\n${terminalLines(tried.code, '  ')}` : [],
    ),
  ].join('\n\n');
}
