import type { Comparison } from '../model/result/comparison.ts';
import type { Finding, Verdict } from '../model/result/finding.ts';
import type { CaseReport, Report } from '../model/result/report.ts';
import { combineVerdicts } from '../model/result/verdict.ts';
import { WRONG_INPUT_RULES } from './problems.ts';

const NOTHING_MEASURED: Finding = {
  rule: 'run/nothing-measured',
  kind: 'setup',
  verdict: 'inconclusive',
  message: 'The run measured nothing: it had no case, or every check was skipped.',
  hint: 'Widen --check or --topology, or use fewer shards.',
};

/** Losers are expected in a comparison: it fails only when it has nothing to recommend, and no rival is in doubt. */
function comparisonVerdict({ recommended, candidates }: Comparison): { verdict: Verdict } {
  if (recommended !== null) return { verdict: 'pass' };
  const isInDoubt = candidates.some(({ verdict }) => verdict === 'inconclusive');
  return { verdict: !isInDoubt && combineVerdicts(candidates) === 'fail' ? 'fail' : 'inconclusive' };
}

/** The verdict and exit code of a run. Wrong input (2) wins over a violated gate (1), and that over doubt (3). */
export function judgeRun(
  cases: Pick<CaseReport, 'verdict' | 'findings'>[],
  runFindings: Finding[],
  comparisons?: Comparison[],
): Pick<Report, 'verdict' | 'exitCode' | 'findings'> {
  const findings = combineVerdicts(cases) === 'skipped' ? [...runFindings, NOTHING_MEASURED] : runFindings;
  const verdict = combineVerdicts([...(comparisons?.map(comparisonVerdict) ?? cases), ...findings]);
  const wrongInput = cases.some((judged) => judged.findings.some(({ rule }) => WRONG_INPUT_RULES.includes(rule)));
  if (wrongInput) return { verdict: 'fail', exitCode: 2, findings };
  return { verdict, exitCode: verdict === 'fail' ? 1 : verdict === 'pass' ? 0 : 3, findings };
}
