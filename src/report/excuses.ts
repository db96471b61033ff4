// How every report speaks of known, fixed and waived faults. The viewer bundles this file.
import type { Finding } from '../model/result/finding.ts';
import type { KnownFault } from '../model/result/known-fault.ts';
import type { CaseReport, Report } from '../model/result/report.ts';

export const fixedFaultsOf = ({ knownFaults = [] }: CaseReport): KnownFault[] =>
  knownFaults.filter(({ isFixed }) => isFixed);

export const faultName = ({ rule, object, light }: Pick<Finding, 'rule' | 'object' | 'light'>): string =>
  `${rule}${object ? ` of ${object}` : ''}${light ? ` under ${light}` : ''}`;

/** Such as `3 known faults` and `1 waived fault`. */
export function excuseCounts(cases: CaseReport[]): string[] {
  const counts = {
    known: cases.flatMap(({ faults = [] }) => faults).filter(({ excuse }) => excuse === 'known').length,
    fixed: cases.flatMap(fixedFaultsOf).length,
    waived: cases.flatMap(({ findings }) => findings).filter(({ excuse }) => excuse === 'waived').length,
  };
  return Object.entries(counts).flatMap(([word, count]) =>
    count > 0 ? `${count} ${word} fault${count > 1 ? 's' : ''}` : [],
  );
}

/** The commands that settle faults, each after the words that lead to it. */
export const faultCommands = ({ pruneCommand, knownFaultsCommand }: Report): [lead: string, command: string][] => [
  ...(pruneCommand ? [['To keep the fixed faults from coming back:', pruneCommand] as [string, string]] : []),
  ...(knownFaultsCommand
    ? [['To accept these faults for now, and fail only on new or larger ones:', knownFaultsCommand] as [string, string]]
    : []),
];
