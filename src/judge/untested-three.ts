import { NEWEST_REVISION } from '../model/config/renderers.ts';
import type { Finding } from '../model/result/finding.ts';
import type { CaseReport } from '../model/result/report.ts';

/** The probes read private fields of three, which any revision may change. */
export function untestedThree(cases: CaseReport[]): Finding[] {
  const revisions = new Set(
    cases.flatMap(({ environment }) => (environment ? Number.parseInt(environment.three, 10) : [])),
  );
  return [...revisions]
    .filter((revision) => revision > NEWEST_REVISION)
    .map((revision) => ({
      rule: 'run/untested-three',
      kind: 'setup',
      verdict: 'warn',
      message: `This version of shadowcheck is tested on three up to r${NEWEST_REVISION}, and this run used r${revision}.`,
      hint: 'If a finding looks wrong, see whether it holds on a tested revision.',
    }));
}
