import type { KnownFault } from '../../model/result/known-fault.ts';
import type { CaseReport } from '../../model/result/report.ts';
import { faultKey, isLarger, matchFaults, sizeOf } from './match.ts';

const SIGNIFICANT_DIGITS = 3;

/**
 * The known faults of a case after a run is approved. A line changes only if its fault clearly has, so that small
 * growth cannot add up, and branches merge. `prune` accepts nothing new or larger.
 */
export function knownAfter(
  { faults: all = [], knownFaults = [] }: Pick<CaseReport, 'faults' | 'knownFaults'>,
  earlier: KnownFault[],
  mode: 'accept' | 'prune',
): KnownFault[] {
  const faults = all.filter(({ verdict }) => verdict !== 'pass');
  const matches = matchFaults(faults, earlier);
  const found = faults.flatMap((fault): KnownFault[] => {
    const { rule, light, object, size: { unit } = { unit: 'count' } } = fault;
    const [was, size] = [matches.get(fault), Number(sizeOf(fault).toPrecision(SIGNIFICANT_DIGITS))];
    if (!was) return mode === 'accept' ? [{ rule, light, object, size, unit }] : [];
    const hasChanged = isLarger(was.size, size, unit) || (mode === 'accept' && isLarger(sizeOf(fault), was.size, unit));
    return [hasChanged ? { ...was, size } : was];
  });
  const [matched, fixed] = [
    new Set(matches.values()),
    new Set(knownFaults.filter(({ isFixed }) => isFixed).map(faultKey)),
  ];
  const unseen = earlier.filter((each) => !matched.has(each) && !fixed.has(faultKey(each)));
  return [...found, ...unseen].sort((a, b) => (faultKey(a) < faultKey(b) ? -1 : 1));
}
