import { formatAmount } from '../../model/result/format-amount.ts';
import type { Against, Upgrade } from '../../model/result/upgrade.ts';
import { describeAgainst, describeChange, faultChanges, mainNumbers, TREND_COLUMNS, trendRow } from '../changes.ts';
import { sideName } from '../wording.ts';
import { colours, terminalLines, terminalTable, terminalText } from './text.ts';

export function upgradeSummary(upgrade: Upgrade): string {
  const { scene, topology, from, to, pixels, numbers } = upgrade;
  const changes = [
    ...faultChanges(upgrade).map((change) => `${change[0].padEnd(6)} ${change[1].rule}: ${describeChange(change)}`),
    ...pixels.flatMap(({ file, diffRatio }) =>
      diffRatio > 0 ? `pixels ${file}: ${formatAmount(diffRatio, 'ratio')} differ` : [],
    ),
    ...numbers.map(
      (number) =>
        `number ${number.metric}: ${formatAmount(number.from, number.unit)} to ${formatAmount(number.to, number.unit)}`,
    ),
  ];
  const title = `${scene}/${topology}, from ${sideName(from)} (${from.verdict}) to ${sideName(to)} (${to.verdict})`;
  const unchanged = pixels.length > 0 || from.name ? 'Nothing changed.' : 'There was nothing to compare.';
  return `${colours.bold(terminalText(title))}\n${terminalLines(changes.join('\n') || unchanged, '  ')}`;
}

export const againstSummary = (against: Against): string =>
  [
    ...against.changes.map((change) => upgradeSummary({ ...change, numbers: mainNumbers(change) })),
    ...(against.trends.length > 0 ? [terminalTable(TREND_COLUMNS, against.trends.map(trendRow))] : []),
    colours.bold(terminalText(describeAgainst(against))),
  ].join('\n\n');
