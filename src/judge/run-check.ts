import { z } from 'zod';
import type { Check, CheckContext, CheckResult } from '../checks/check.ts';
import { messageOf, UsageError } from '../model/errors.ts';
import type { Problem } from '../model/evidence/case.ts';
import type { Finding, Verdict } from '../model/result/finding.ts';
import { explainingProblem, voidingProblem, wrongInput } from './problems.ts';

/** A check's result, or why it has none. */
export interface CheckOutcome {
  result: CheckResult;
  /** Judges the same evidence as if other faults were waived. */
  judgeWith?(waived: CheckContext['waived']): CheckResult;
  unjudged?: { verdict: Verdict; reason: string };
}

const notJudged = (finding: Finding): CheckOutcome => ({
  result: { findings: [finding] },
  unjudged: { verdict: 'inconclusive', reason: finding.message },
});

const noEvidence = (message: string): CheckOutcome =>
  notJudged({
    rule: 'judge/no-evidence',
    kind: 'setup',
    verdict: 'inconclusive',
    message,
    hint: 'Capture it again with this version of shadowcheck.',
  });

/** Runs a check on its part of the evidence. It never throws: one check's trouble must not hide another's findings. */
export function runCheck(check: Check, problems: Problem[], context: CheckContext): CheckOutcome {
  const part = context.evidence.parts[check.id];
  const problem =
    voidingProblem(problems, context.evidence, check.id) ??
    (part === undefined ? explainingProblem(problems, check.id) : undefined);
  if (problem) {
    const verdict = problem.kind === 'unsupported' ? 'skipped' : 'inconclusive';
    return { result: {}, unjudged: { verdict, reason: problem.message } };
  }
  const reason = context.evidence.skipped?.[check.id];
  if (reason) return { result: {}, unjudged: { verdict: 'skipped', reason } };
  if (part === undefined) return noEvidence(`Nothing was captured for ${check.id}.`);

  const parsed = check.schema.safeParse(part);
  if (!parsed.success)
    return noEvidence(`The evidence for ${check.id} is damaged: ${z.prettifyError(parsed.error).slice(0, 400)}`);
  try {
    const result = check.judge(parsed.data, context);
    if (result.skipped) return { result, unjudged: { verdict: 'skipped', reason: result.skipped } };
    return { result, judgeWith: (waived) => check.judge(parsed.data, { ...context, waived }) };
  } catch (error) {
    if (error instanceof UsageError) return notJudged(wrongInput(error));
    return noEvidence(`${check.id} could not be judged: ${messageOf(error)}`);
  }
}
