import { z } from 'zod';
import { messageOf, UsageError } from '../../model/errors.ts';
import type { Problem } from '../../model/evidence/case.ts';
import type { Finding, Verdict } from '../../model/finding.ts';
import type { Check, CheckContext, CheckResult } from '../check.ts';
import { explainingProblem, voidingProblem } from './problems.ts';

/** A check's result, or why it has none. */
export interface CheckOutcome {
  result: CheckResult;
  unjudged?: { verdict: Verdict; reason: string };
}

function notJudged(rule: string, verdict: Verdict, message: string, hint: string): CheckOutcome {
  const finding: Finding = { rule, kind: 'setup', verdict, message, hint };
  return { result: { findings: [finding] }, unjudged: { verdict: 'inconclusive', reason: message } };
}

const AGAIN = 'Capture it again with this version of shadowcheck.';

/** Runs a check on its part of the evidence. It never throws: one check's trouble must not hide another's findings. */
export function runCheck(check: Check, problems: Problem[], context: CheckContext): CheckOutcome {
  const part = context.evidence.parts[check.id];
  const problem =
    voidingProblem(problems, check.id) ?? (part === undefined ? explainingProblem(problems, check.id) : undefined);
  if (problem) {
    const verdict = problem.kind === 'unsupported' ? 'skipped' : 'inconclusive';
    return { result: {}, unjudged: { verdict, reason: problem.message } };
  }
  if (part === undefined)
    return notJudged('judge/no-evidence', 'inconclusive', `Nothing was captured for ${check.id}.`, AGAIN);

  const parsed = check.schema.safeParse(part);
  if (!parsed.success) {
    const message = `The evidence for ${check.id} is damaged: ${z.prettifyError(parsed.error).slice(0, 400)}`;
    return notJudged('judge/no-evidence', 'inconclusive', message, AGAIN);
  }
  try {
    const result = check.judge(parsed.data, context);
    return result.skipped ? { result, unjudged: { verdict: 'skipped', reason: result.skipped } } : { result };
  } catch (error) {
    if (error instanceof UsageError)
      return notJudged('judge/input', 'fail', error.message, 'Restore the file, or replace it.');
    return notJudged(
      'judge/no-evidence',
      'inconclusive',
      `${check.id} could not be judged: ${messageOf(error)}`,
      AGAIN,
    );
  }
}
