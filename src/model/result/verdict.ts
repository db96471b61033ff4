import type { Verdict } from './finding.ts';

const WORST_FIRST: readonly Verdict[] = ['fail', 'inconclusive', 'warn', 'pass', 'skipped'];

/** A comparator that puts failures first. */
export const worstFirst = (a: { verdict: Verdict }, b: { verdict: Verdict }): number =>
  WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict);

/** The verdict of a whole, from those of its parts. A warning is no gate, so it counts as a pass. */
export function combineVerdicts(parts: { verdict: Verdict }[]): Verdict {
  const worst = WORST_FIRST.find((verdict) => parts.some((part) => part.verdict === verdict)) ?? 'skipped';
  return worst === 'warn' ? 'pass' : worst;
}
