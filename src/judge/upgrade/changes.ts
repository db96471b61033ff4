import { CHECK_IDS } from '../../model/config/plan.ts';
import type { Finding } from '../../model/result/finding.ts';
import type { Quantity } from '../../model/result/quantity.ts';
import type { CaseReport } from '../../model/result/report.ts';
import type { Upgrade } from '../../model/result/upgrade.ts';
import type { Catalog } from '../catalog.ts';
import { isLarger, matchFaults, sizeOf } from '../faults/match.ts';

type Changes = Required<Pick<Upgrade, 'newFaults' | 'worseFaults' | 'betterFaults' | 'fixedFaults' | 'numbers'>>;

/** Each fault alone where they were singled out, known or not. A changed golden is told by the pixels. */
const faultsOf = ({ findings, faults = [] }: CaseReport): Finding[] => [
  ...faults,
  ...findings.filter(
    ({ verdict, kind, rule }) =>
      (verdict === 'warn' ||
        (verdict === 'fail' && !faults.some((fault) => fault.rule === rule && fault.verdict === 'fail'))) &&
      kind !== 'golden',
  ),
];

/** A fault that one side could not look for is neither new nor fixed. Nor does a broken scene cure any. */
function wasJudged({ verdict, checks }: CaseReport, { rule }: Finding): boolean {
  const [owner] = rule.split('/');
  const check = checks.find(({ id }) => id === owner);
  const isOfCheck = (CHECK_IDS as readonly string[]).includes(owner);
  return verdict !== 'skipped' && !(isOfCheck && ['inconclusive', 'skipped'].includes(check?.verdict ?? 'skipped'));
}

function faultChanges(from: CaseReport, to: CaseReport): Omit<Changes, 'numbers'> {
  const [before, after] = [faultsOf(from), faultsOf(to)];
  const matches = matchFaults(after, before);
  const later = new Map([...matches].map(([fault, was]) => [was, fault]));
  const counts = (fault?: Finding): boolean => fault !== undefined && fault.verdict !== 'pass';
  /** Whether it counts, and on the other side is absent, or a speck and clearly smaller. */
  const standsAlone = (fault: Finding, other?: Finding): boolean =>
    counts(fault) && (!other || (!counts(other) && isLarger(sizeOf(fault), sizeOf(other), fault.size?.unit)));
  const resized = [...matches].flatMap(([fault, was]) =>
    counts(fault) && counts(was) && fault.size && was.size
      ? { ...fault, size: { ...fault.size, was: was.size.value } }
      : [],
  );
  return {
    newFaults: after.filter((fault) => standsAlone(fault, matches.get(fault)) && wasJudged(from, fault)),
    worseFaults: resized.filter(({ size }) => isLarger(size.value, size.was, size.unit)),
    betterFaults: resized.filter(({ size }) => isLarger(size.was, size.value, size.unit)),
    fixedFaults: before.filter((fault) => standsAlone(fault, later.get(fault)) && wasJudged(to, fault)),
  };
}

function intervalsApart({ interval: a }: Quantity, { interval: b }: Quantity): boolean {
  if (!a || !b) return false;
  return (a[1] ?? Infinity) < (b[0] ?? -Infinity) || (b[1] ?? Infinity) < (a[0] ?? -Infinity);
}

/** Whether two cases measured a number under the same conditions. A time also needs the same device. */
export function isAlike({ provenance: a }: CaseReport, { provenance: b }: CaseReport, isTimed = false): boolean {
  return (['resolution', 'dpr', 'trace', ...(isTimed ? ['device' as const] : [])] as const).every(
    (key) => a?.[key] === b?.[key],
  );
}

/** What differs between one case on two revisions, or in two runs, apart from its pixels. */
export function changesBetween(from: CaseReport, to: CaseReport, catalog: Catalog): Changes {
  const numbers = [...catalog.metrics].flatMap(([metric, { unit, timed, check }]) => {
    const [before, after] = [from.numbers[metric], to.numbers[metric]];
    if (check === 'golden' || typeof before?.value !== 'number' || typeof after?.value !== 'number') return [];
    const changed = timed ? intervalsApart(before, after) : before.value !== after.value;
    return changed && isAlike(from, to, timed) ? [{ metric, unit, from: before.value, to: after.value }] : [];
  });
  return { ...faultChanges(from, to), numbers };
}
