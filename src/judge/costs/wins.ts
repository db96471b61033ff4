import { sum } from 'simple-statistics';
import type { RulesEvidence } from '../../model/evidence/rules.ts';
import type { CostRow, Costs, Win } from '../../model/result/costs.ts';
import type { Finding } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { threshold } from '../../model/thresholds.ts';

const [LEAST_SHADOW, LEAST_SAVING] = [threshold('costs.leastShadow'), threshold('costs.leastSaving')];
const UNITS = { draws: 'draws/frame', triangles: 'triangles/frame', bytes: 'bytes' };
const SAVED = ['draws', 'triangles', 'bytes'] as const;
const MOST_NAMES = 3;

export const amountIn = ({ numbers }: CostRow, name: string): number => numbers[name]?.value ?? 0;

const costOf = (rows: CostRow[]): Win['saves'] => {
  const [draws, triangles, bytes] = SAVED.map((name) => sum(rows.map((row) => amountIn(row, name))));
  return { draws, triangles, bytes };
};

const isFaint = ({ numbers }: CostRow): boolean => (numbers.visibleShadow?.value ?? 1) < LEAST_SHADOW;

function shadowWords(rows: CostRow[]): string {
  const most = rows.reduce((largest, row) => Math.max(largest, amountIn(row, 'visibleShadow')), 0);
  return most === 0
    ? 'no shadow in any judged view'
    : `shadow on at most ${formatAmount(most, 'ratio')} of a judged view`;
}

function win(what: string, saves: Win['saves']): Win {
  const amounts = SAVED.flatMap((name) => (saves[name] > 0 ? formatAmount(saves[name], UNITS[name]) : []));
  return { message: `${what} saves ${amounts.join(', ')}.`, saves };
}

/** What each change alone would save, the largest first. Two may save the same work, so they do not add up. */
export function winsOf({ lights, casters }: Omit<Costs, 'wins'>, rules?: RulesEvidence): Win[] {
  const whole = costOf(lights);
  const shareOf = (saves: Win['saves']): number =>
    Math.max(...SAVED.map((name) => saves[name] / (whole[name] || Infinity)));
  const isWorthIt = (saves: Win['saves']): boolean => shareOf(saves) >= LEAST_SAVING;
  const switchOff = (row: CostRow): Win =>
    win(`${row.name} casts ${shadowWords([row])}: \`castShadow = false\` on it`, costOf([row]));

  const faint = casters.filter(isFaint);
  const small = faint.filter((row) => !isWorthIt(costOf([row])));
  const examples = small
    .slice(0, MOST_NAMES)
    .map(({ name }) => name)
    .join(', ');
  const idle = (rules?.histories ?? []).map(({ name, idleRedraws, idleDraws, idleTriangles }) => {
    const frames = rules?.frames || 1;
    return win(
      `The maps of ${name} were drawn in ${idleRedraws} of ${frames} frames in which nothing had moved: \`shadow.autoUpdate = false\`, with \`shadow.needsUpdate = true\` on a change,`,
      { draws: idleDraws / frames, triangles: idleTriangles / frames, bytes: 0 },
    );
  });
  return [
    ...[...lights.filter(isFaint), ...faint].map(switchOff),
    win(
      `${small.length} lighter casters, such as ${examples}, each cast ${shadowWords(small)}: \`castShadow = false\` on them`,
      costOf(small),
    ),
    ...idle,
  ]
    .filter(({ saves }) => isWorthIt(saves))
    .sort((a, b) => shareOf(b.saves) - shareOf(a.saves));
}

/** Gives the finding of a broken budget on `metric` the casters that cost most, and the wins that would lower it. */
export function withCosts(finding: Finding, metric: string, costs?: Costs): Finding {
  if (!costs || finding.kind !== 'budget' || finding.verdict !== 'fail' || !/^(shadow|frame)\./.test(metric))
    return finding;
  const name = /bytes/i.test(metric) ? 'bytes' : /triangles|vert|gpu/i.test(metric) ? 'triangles' : 'draws';
  const heaviest = costs.casters
    .filter((row) => amountIn(row, name) > 0)
    .sort((a, b) => amountIn(b, name) - amountIn(a, name))
    .slice(0, MOST_NAMES)
    .map((row) => `${row.name} (${formatAmount(amountIn(row, name), '')})`);
  const wins = costs.wins
    .filter(({ saves }) => saves[name] > 0)
    .sort((a, b) => b.saves[name] - a.saves[name])
    .slice(0, MOST_NAMES);
  return {
    ...finding,
    message: finding.message + (heaviest.length > 0 ? ` Shadow ${name} by caster: ${heaviest.join(', ')}.` : ''),
    hint: [...wins.map(({ message }) => message), finding.hint].join(' '),
  };
}
