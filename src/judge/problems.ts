import type { CheckId } from '../model/config/plan.ts';
import type { CaseEvidence, Problem } from '../model/evidence/case.ts';
import type { Finding, Verdict } from '../model/result/finding.ts';
import { withExceededLimit } from './exceeded-limit.ts';

const OUTCOMES: Record<Problem['kind'], { verdict: Verdict; hint: string }> = {
  scene: { verdict: 'fail', hint: 'Correct the scene or its topology.' },
  validation: {
    verdict: 'fail',
    hint: 'The browser drops the work that it rejects, so the picture cannot be trusted.',
  },
  limit: { verdict: 'fail', hint: 'Bind fewer, or ask for more with `requiredLimits` where the device has it.' },
  'adapter-limit': { verdict: 'inconclusive', hint: 'Check this scene on a GPU, with `--adapter hardware`.' },
  unsupported: { verdict: 'skipped', hint: 'Use another topology, or a renderer and revision that have this one.' },
  'no-webgpu': { verdict: 'inconclusive', hint: 'Run `shadowcheck doctor` to see what this machine offers.' },
  'device-lost': { verdict: 'inconclusive', hint: 'Look for an endless shader loop or a very large allocation.' },
  blank: { verdict: 'inconclusive', hint: 'Point the camera at something that is lit.' },
  timeout: {
    verdict: 'inconclusive',
    hint: 'Look for an endless loop or wait; if the scene is only slow, raise --timeout.',
  },
  crash: { verdict: 'inconclusive', hint: 'The machine may have run out of memory; try a smaller --size.' },
  memory: { verdict: 'inconclusive', hint: 'If the scene needs that much, raise --max-memory.' },
  bug: { verdict: 'inconclusive', hint: 'Please report it. Until it is fixed, leave this check out with --check.' },
  stopped: { verdict: 'inconclusive', hint: 'Run it again to the end. The faults that are listed are certain.' },
  unobservable: { verdict: 'inconclusive', hint: 'Leave this check out with --check or `checks`.' },
};

/** Findings with these rules mean that an input is wrong, which is exit 2. */
export const WRONG_INPUT_RULES = ['capture/scene', 'judge/input'];

export const wrongInput = ({ message }: Error): Finding => ({
  rule: 'judge/input',
  kind: 'setup',
  verdict: 'fail',
  message,
  hint: 'Restore the file, or replace it.',
});

export const problemFinding = ({ kind, message, hint }: Problem): Finding => ({
  rule: `capture/${kind}`,
  kind: kind === 'limit' ? 'budget' : 'setup',
  verdict: OUTCOMES[kind].verdict,
  message,
  hint: hint ?? OUTCOMES[kind].hint,
});

/** What capture met, and one thing more that no capture may overlook: a software adapter where hardware was asked for. */
export function problemsOf({ problems: met, plan, environment }: CaseEvidence): Problem[] {
  const problems = withExceededLimit(met, environment);
  const wrongAdapter = plan.adapter === 'hardware' && environment?.adapter.type === 'software';
  if (!wrongAdapter || problems.some(({ kind }) => kind === 'no-webgpu')) return problems;
  const message = '--adapter hardware was asked for, but the browser gave a software adapter.';
  return [...problems, { kind: 'no-webgpu', message }];
}

const concerns = (problem: Problem, check: CheckId): boolean => problem.check === undefined || problem.check === check;

/** Whether it leaves a case with no usable frame. */
export const endsCase = ({ kind }: Problem): boolean => !['validation', 'unobservable', 'memory', 'bug'].includes(kind);

/** The problem that makes a check's part worthless even if it exists: a blank frame differs from any baseline. */
export const voidingProblem = (
  problems: Problem[],
  { incomplete }: CaseEvidence,
  check: CheckId,
): Problem | undefined =>
  problems.find(
    (problem) =>
      ['limit', 'adapter-limit', 'unsupported', 'no-webgpu'].includes(problem.kind) ||
      // An incomplete part was kept while the device still lived.
      ((problem.kind === 'blank' || (problem.kind === 'device-lost' && !incomplete?.includes(check))) &&
        concerns(problem, check)),
  );

/** The problem that explains why a check has no part. */
export const explainingProblem = (problems: Problem[], check: CheckId): Problem | undefined =>
  problems.find((problem) => concerns(problem, check)) ?? problems.find(endsCase);

/** Why a check that has a part cannot pass. What it found before the page ended still stands. */
export function cutShortBy(problems: Problem[], { incomplete }: CaseEvidence, check: CheckId): string | undefined {
  const broken = problems.find(({ kind }) => kind === 'scene');
  if (broken || !incomplete?.includes(check)) return broken?.message;
  return `It is incomplete. ${explainingProblem(problems, check)?.message ?? ''}`.trim();
}
