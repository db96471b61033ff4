import type { Finding } from '../../model/result/finding.ts';
import type { Quantity } from '../../model/result/quantity.ts';
import type { CaseReport } from '../../model/result/report.ts';
import type { Upgrade } from '../../model/result/upgrade.ts';
import type { Catalog } from '../catalog.ts';

/** A changed golden is told by the pixels, and a message holds figures that move with every revision. */
const faultsOf = ({ findings }: CaseReport): Finding[] =>
  findings.filter(({ verdict, kind }) => (verdict === 'fail' || verdict === 'warn') && kind !== 'golden');
const sameFault = (a: Finding, b: Finding): boolean =>
  a.rule === b.rule && a.light === b.light && a.object === b.object;

/** A fault that one side could not look for is neither new nor fixed. */
const wasJudged = ({ verdict, checks }: CaseReport, { rule }: Finding): boolean =>
  verdict !== 'skipped' && !checks.some((check) => rule.startsWith(`${check.id}/`) && check.verdict === 'inconclusive');

const onlyIn = (side: CaseReport, other: CaseReport): Finding[] =>
  faultsOf(side).filter(
    (fault) => wasJudged(other, fault) && !faultsOf(other).some((known) => sameFault(fault, known)),
  );

function intervalsApart({ interval: a }: Quantity, { interval: b }: Quantity): boolean {
  if (!a || !b) return false;
  return (a[1] ?? Infinity) < (b[0] ?? -Infinity) || (b[1] ?? Infinity) < (a[0] ?? -Infinity);
}

/** What differs between one case on two revisions, apart from its pixels. */
export function changesBetween(
  from: CaseReport,
  to: CaseReport,
  catalog: Catalog,
): Pick<Upgrade, 'newFaults' | 'fixedFaults' | 'numbers'> {
  const numbers = [...catalog.metrics].flatMap(([metric, { unit, timed, check }]) => {
    const [before, after] = [from.numbers[metric], to.numbers[metric]];
    if (check === 'golden' || typeof before?.value !== 'number' || typeof after?.value !== 'number') return [];
    const changed = timed ? intervalsApart(before, after) : before.value !== after.value;
    return changed ? [{ metric, unit, from: before.value, to: after.value }] : [];
  });
  return { newFaults: onlyIn(to, from), fixedFaults: onlyIn(from, to), numbers };
}
