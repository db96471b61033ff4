import { formatAmount } from '../../model/result/format-amount.ts';
import type { Upgrade } from '../../model/result/upgrade.ts';
import { sideName } from '../wording.ts';
import { colours, terminalLines, terminalText } from './text.ts';

export function upgradeSummary({
  scene,
  topology,
  from,
  to,
  pixels,
  newFaults,
  fixedFaults,
  numbers,
}: Upgrade): string {
  const changes = [
    ...newFaults.map(({ rule, message }) => `new    ${rule}: ${message}`),
    ...fixedFaults.map(({ rule, message }) => `fixed  ${rule}: ${message}`),
    ...pixels.flatMap(({ file, diffRatio }) =>
      diffRatio > 0 ? `pixels ${file}: ${formatAmount(diffRatio, 'ratio')} differ` : [],
    ),
    ...numbers.map(
      (number) =>
        `number ${number.metric}: ${formatAmount(number.from, number.unit)} to ${formatAmount(number.to, number.unit)}`,
    ),
  ];
  const title = `${scene}/${topology}, from ${sideName(from)} (${from.verdict}) to ${sideName(to)} (${to.verdict})`;
  const unchanged = pixels.length > 0 ? 'Nothing changed.' : 'There was nothing to compare.';
  return `${colours.bold(terminalText(title))}\n${terminalLines(changes.join('\n') || unchanged, '  ')}`;
}
