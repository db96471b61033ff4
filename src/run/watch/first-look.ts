import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Moment } from '../../capture/kept-page.ts';
import type { CasePlan } from '../../model/config/plan.ts';
import { evidenceFolder, type PlannedCase } from '../../model/evidence/manifest.ts';
import type { TruthPart } from '../../model/evidence/truth.ts';
import type { Finding } from '../../model/result/finding.ts';
import type { CaseReport, Report } from '../../model/result/report.ts';
import { readEvidence, writeEvidence } from '../../store/evidence.ts';

const showsInOneFrame = ({ kind }: Finding): boolean => kind !== 'stale';

/**
 * What `truth` judges right after a save. A save is most often an answer to the last verdict, so that is the frame of its
 * worst fault. Where there is none, the look stays where it was `before`.
 */
export function firstLookAt(last: CaseReport | undefined, before: Moment = { frame: 0 }): Moment {
  const worst = last?.findings.find(
    (finding) =>
      finding.verdict === 'fail' && finding.rule.startsWith('truth/') && finding.view && showsInOneFrame(finding),
  );
  return worst ? { view: worst.view, frame: worst.frame ?? 0 } : before;
}

export function describeLook({ view, frame }: Moment, { target }: CasePlan): string {
  if (view === 'path') return `truth in one frame, ${Number((frame / target.refreshHz).toFixed(1))} s after the start,`;
  return `truth in the first frame${view === undefined ? '' : ` of view "${view}"`}`;
}

/**
 * Copies to `to` as much of a case's earlier evidence as a first look has, so that a fault which was not looked for is
 * never called fixed. False if the earlier evidence has none of that.
 */
export function copyCounterpart(
  planned: PlannedCase,
  run: string,
  folders: Record<'look' | 'from' | 'to', string>,
): boolean {
  const [look, from, to] = [folders.look, folders.from, folders.to].map((root) => join(root, evidenceFolder(planned)));
  const [now, earlier] = [look, from].map((folder) => readEvidence(folder, run)?.evidence);
  if (!now || !earlier) return false;
  const [seen, was] = [now, earlier].map(({ parts }) => (parts.truth as TruthPart | undefined)?.samples ?? []);
  const samples = was.filter(({ view, frame }) => seen.some((each) => each.view === view && each.frame === frame));
  if (samples.length === 0) return false;
  rmSync(to, { recursive: true, force: true });
  cpSync(from, to, { recursive: true });
  writeEvidence(to, run, { ...earlier, plan: { ...earlier.plan, checks: ['truth'] }, parts: { truth: { samples } } });
  return true;
}

/**
 * A report that cannot pass, and offers nothing to approve, since some of its cases are still being checked.
 * @param looks By case id: what has been looked at, if anything.
 */
export function asPartial(report: Report, looks: Map<string, string | undefined>): Report {
  const cases = report.cases.map(({ approveCommand: _, ...judged }): CaseReport => {
    if (!looks.has(judged.id)) return judged;
    const look = looks.get(judged.id);
    const partial: Finding = {
      rule: 'watch/partial',
      kind: 'setup',
      verdict: 'inconclusive',
      message: look
        ? `Only ${look} has been checked since the save.`
        : 'This case has not been checked since the save.',
      hint: 'Wait for the whole verdict, or save again.',
    };
    const findings = [...judged.findings.filter(({ rule }) => rule !== 'judge/no-evidence'), partial];
    const checks = judged.checks.map((check) =>
      check.verdict === 'pass' ? { ...check, verdict: partial.verdict } : check,
    );
    const verdict = judged.verdict === 'fail' ? 'fail' : partial.verdict;
    return { ...judged, verdict, checks, findings, knownFaults: undefined };
  });
  const fails = report.verdict === 'fail';
  const { approveCommand, approvePrefix, knownFaultsCommand, pruneCommand, ...rest } = report;
  const against = report.against && {
    ...report.against,
    changes: report.against.changes.map((change) => ({
      ...change,
      fixedFaults: change.fixedFaults.filter(showsInOneFrame),
    })),
  };
  return { ...rest, cases, against, verdict: fails ? 'fail' : 'inconclusive', exitCode: fails ? report.exitCode : 3 };
}
