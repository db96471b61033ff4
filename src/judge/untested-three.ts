import { TESTED_REVISIONS } from '../model/config/revisions.ts';
import type { Finding } from '../model/result/finding.ts';
import type { CaseReport } from '../model/result/report.ts';

/** The probes read private fields of three, which any revision may change. */
export function untestedThree(cases: CaseReport[]): Finding[] {
  const { oldest, newest } = TESTED_REVISIONS;
  const revisions = new Set(
    cases.flatMap(({ environment }) => (environment ? Number.parseInt(environment.three, 10) : [])),
  );
  return [...revisions]
    .filter((revision) => revision < oldest || revision > newest)
    .map((revision) => ({
      rule: 'run/untested-three',
      kind: 'setup',
      verdict: 'warn',
      message: `This version of shadowcheck is tested on three r${oldest} to r${newest}, and this run used r${revision}.`,
      hint: 'If a finding looks wrong, see whether it holds on a tested revision.',
    }));
}
