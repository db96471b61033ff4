import { isAbsolute, relative } from 'node:path';
import { type Manifest, runIdOf } from '../../model/evidence/manifest.ts';
import type { CaseReport, Report } from '../../model/result/report.ts';
import { isFault } from '../../model/result/verdict.ts';
import { shellWord, withArguments } from '../../report/shell.ts';
import { ownCommand } from '../../store/own-command.ts';
import { DEFAULT_BASELINES, DEFAULT_OUT, type RunOptions } from '../options.ts';

const IS_WINDOWS = process.platform === 'win32';
/** How a check's hint speaks of approving. Only the run knows the command. */
const IN_HINTS = '`shadowcheck approve`';

/** The command that approves these cases of this run and of no other; with no ids, all of them. */
export function approveCommand(
  { out, baselines }: RunOptions,
  manifest: Manifest,
  ids: string[] = [],
  flags: string[] = [],
): string {
  const flag = (name: string, value: string | undefined, usual: string): string[] =>
    value === undefined || value === usual
      ? []
      : [name, shellWord(isAbsolute(value) ? relative('', value) || '.' : value, IS_WINDOWS)];
  const words = [
    `${ownCommand('approve')} --run ${runIdOf(manifest)}`,
    ...flags,
    ...flag('--out', out, DEFAULT_OUT),
    ...flag('--baselines', baselines, DEFAULT_BASELINES),
  ];
  return withArguments(words.join(' '), ids, IS_WINDOWS);
}

/** Puts a case's own command in its hints. A case with a fault gets none: its pictures show the fault. */
export function adviseApproval(
  findings: CaseReport['findings'],
  command: string,
): Pick<CaseReport, 'findings' | 'approveCommand'> {
  const isFaulty = findings.some(isFault);
  const isOpen = findings.some(({ verdict, hint }) => verdict !== 'skipped' && hint.includes(IN_HINTS));
  const advised = (hint: string): string =>
    isFaulty
      ? 'Fix the faults of this case first, or accept them with `approve --known-faults`: the baseline would show them.'
      : hint.replace(IN_HINTS, () => `\`${command}\``);
  return {
    findings: findings.map((each) => (each.hint.includes(IN_HINTS) ? { ...each, hint: advised(each.hint) } : each)),
    approveCommand: isOpen && !isFaulty ? command : undefined,
  };
}

export function runApproval(
  options: RunOptions,
  manifest: Manifest,
  cases: CaseReport[],
): Pick<Report, 'approveCommand' | 'approvePrefix' | 'knownFaultsCommand' | 'pruneCommand'> {
  const commandIf = (isWanted: (judged: CaseReport) => unknown, ...flags: string[]): string | undefined =>
    cases.some(isWanted) ? approveCommand(options, manifest, [], flags) : undefined;
  const hasFaults = cases.some(({ findings }) => findings.some(isFault));
  const known = {
    knownFaultsCommand: commandIf(({ faults }) => faults?.some(isFault), '--known-faults'),
    // It approves the pictures too, which must not show a fault that nobody has accepted.
    pruneCommand: hasFaults
      ? undefined
      : commandIf(({ knownFaults }) => knownFaults?.some(({ isFixed }) => isFixed), '--known-faults', '--prune'),
  };
  const ids = cases.flatMap(({ id, approveCommand }) => (approveCommand ? id : []));
  if (ids.length === 0) return known;
  return {
    ...known,
    approveCommand: approveCommand(options, manifest, hasFaults ? ids : []),
    approvePrefix: approveCommand(options, manifest),
  };
}
