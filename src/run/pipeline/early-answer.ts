import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { CaseEvidence, Problem } from '../../model/evidence/case.ts';
import { casesOfShards, evidenceFolder, type PlannedCase } from '../../model/evidence/manifest.ts';
import { isFault } from '../../model/result/verdict.ts';
import { readEvidence, writeEvidence } from '../../store/evidence.ts';
import { withoutLocalPaths } from '../../store/privacy/redact.ts';
import { withScratch } from '../../store/scratch.ts';
import { judgeSavedCase } from './judge-saved-case.ts';
import type { Bench } from './trials.ts';

const STOPPED: Problem = { kind: 'stopped', message: 'The run was stopped before this case was complete.' };

/** Until a case ends, the evidence on the disk says that it has not. */
export function writeAsStopped({ manifest, directory }: Bench, planned: PlannedCase, evidence: CaseEvidence): void {
  const folder = join(directory, evidenceFolder(planned));
  mkdirSync(folder, { recursive: true });
  writeEvidence(folder, manifest.fingerprint, { ...evidence, problems: [...evidence.problems, STOPPED] });
}

/**
 * Captures a run's cases, and announces each fault as soon as it is certain. A run that is stopped ends with the evidence
 * that it has, or rejects if it has none.
 */
export function captureWithEarlyAnswers(bench: Bench): Promise<void> {
  const { manifest, options, capturer, directory } = bench;
  const cases = casesOfShards(manifest);
  const announced = new Set<string>();
  let hasEvidence = false;
  return withScratch(async (scratch) => {
    const onEvidence = (planned: PlannedCase, evidence: CaseEvidence): void => {
      hasEvidence = true;
      writeAsStopped(bench, planned, evidence);
      if (!options.onProgress) return;
      const judging = { manifest, gates: manifest.gates, options, scratch, copies: new Map() };
      const { findings } = withoutLocalPaths(judgeSavedCase(planned, directory, judging));
      for (const finding of findings.filter(isFault)) {
        const key = JSON.stringify([planned.plan.id, finding.rule, finding.light]);
        if (!announced.has(key)) capturer.announce(planned.plan, finding);
        announced.add(key);
      }
    };
    await capturer.capture(manifest, cases, { onEvidence }).catch((error) => {
      if (!options.signal?.aborted || !hasEvidence) throw error;
      for (const planned of cases) {
        if (readEvidence(join(directory, evidenceFolder(planned)), manifest.fingerprint)) continue;
        const nothing = { plan: planned.plan, environment: null, notes: [], setup: {}, problems: [], parts: {} };
        writeAsStopped(bench, planned, nothing);
      }
    });
  });
}
