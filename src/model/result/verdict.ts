import type { Finding, Verdict } from './finding.ts';

const WORST_FIRST: readonly Verdict[] = ['fail', 'inconclusive', 'warn', 'pass', 'skipped'];

/** A comparator that puts failures first. */
export const worstFirst = (a: { verdict: Verdict }, b: { verdict: Verdict }): number =>
  WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict);

/** A changed picture is often only the trace of a fault, so it comes after those of its verdict. */
export const faultsFirst = (a: Finding, b: Finding): number =>
  worstFirst(a, b) || Number(a.kind === 'golden') - Number(b.kind === 'golden');

/** A failure that approving cannot settle. A damaged baseline is none: approving replaces it. */
export const isFault = ({ verdict, kind, rule }: Finding): boolean =>
  verdict === 'fail' && kind !== 'golden' && kind !== 'budget' && rule !== 'judge/input';

/** Worst first; of the cases that fail, those with a fault before those that only changed. */
export const faultyCasesFirst = <Case extends { verdict: Verdict; findings: Finding[] }>(a: Case, b: Case): number =>
  worstFirst(a, b) || Number(b.findings.some(isFault)) - Number(a.findings.some(isFault));

/** The verdict of a whole, from those of its parts. A warning is no gate, so it counts as a pass. */
export function combineVerdicts(parts: { verdict: Verdict }[]): Verdict {
  const worst = WORST_FIRST.find((verdict) => parts.some((part) => part.verdict === verdict)) ?? 'skipped';
  return worst === 'warn' ? 'pass' : worst;
}
