import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { auditOf } from '../../judge/audit/audit.ts';
import { compareScenes } from '../../judge/compare/comparison.ts';
import { idleBudgets } from '../../judge/idle-budgets.ts';
import { judgeRun } from '../../judge/judge-run.ts';
import { untestedThree } from '../../judge/untested-three.ts';
import type { Gates } from '../../model/config/gates.ts';
import { evidenceFolder, type Manifest, type PlannedCase } from '../../model/evidence/manifest.ts';
import type { AuditedCase } from '../../model/result/audit.ts';
import type { Finding } from '../../model/result/finding.ts';
import type { Quantities } from '../../model/result/quantity.ts';
import { type CaseReport, REPORT_VERSION, type Report } from '../../model/result/report.ts';
import type { Tuning } from '../../model/result/tuning.ts';
import { decisionMarkdown } from '../../report/decision.ts';
import { reporters } from '../../report/registry.ts';
import { EVIDENCE_FILE, MANIFEST_FILE, REPORT_FILE } from '../../store/evidence.ts';
import { readInput } from '../../store/input-file.ts';
import { assertWritable, type Output, publish } from '../../store/output.ts';
import { withoutLocalPaths } from '../../store/privacy/redact.ts';
import { storedManifest } from '../../store/privacy/stored-plan.ts';
import { withScratch } from '../../store/scratch.ts';
import { storedJson } from '../../store/stored-json.ts';
import { catalog } from '../catalog.ts';
import { outDirectory, type RunOptions } from '../options.ts';
import { VERSION } from '../package.ts';
import { sourceInConfig } from '../plan/scenes.ts';
import { againstOf, type JudgedRun } from './against.ts';
import { runApproval } from './approve-command.ts';
import { type Judging, judgeSavedCase } from './judge-saved-case.ts';
import { upgradesOf } from './upgrades.ts';

/** Evidence on the disk, and what to judge it under. */
export interface SavedRun {
  manifest: Manifest;
  /** The cases to report, each with the run folder that holds it, or null. */
  cases: { planned: PlannedCase; directory: string | null }[];
  gates: Gates;
  numbers: Quantities;
  findings: Finding[];
  shard?: Report['shard'];
  tuned?: Tuned[];
  /** The runs to hold it against. */
  earlier?: SavedRun[];
}

export interface Tuned {
  tuning: Tuning;
  proof: CaseReport;
  /** The proof's pictures: where each goes in the output, and where it is now. */
  copies: Output['copies'];
  /** Adds the settings to the scene's module. */
  write(): Promise<void>;
}

/** The verdict stays that of the scenes as they ship. The exit code says whether the settings pass. */
function addTunings({ tuned }: SavedRun, report: Report, { copies, texts }: Output): void {
  if (!tuned) return;
  for (const [file, source] of tuned.flatMap((each) => [...each.copies])) copies.set(file, source);
  report.tunings = withoutLocalPaths(tuned.map(({ tuning }) => tuning));
  report.proofs = withoutLocalPaths(tuned.map(({ proof }) => proof));
  report.exitCode = judgeRun(report.proofs, report.findings).exitCode;
  texts.set('tune.json', () => storedJson({ scenes: report.tunings }));
}

const FILES_OF: Record<Manifest['command'], string[]> = {
  run: [],
  compare: ['decision.json', 'decision.md'],
  tune: ['tune.json'],
};

/** Refuses an output folder before the capture, not after it. */
export const assertOutputWritable = (command: Manifest['command'], options: RunOptions): void =>
  assertWritable(outDirectory(options), [
    MANIFEST_FILE,
    REPORT_FILE,
    ...FILES_OF[command],
    ...reporters.map(({ file }) => file),
  ]);

const ONLY_A_PROOF: Finding = {
  rule: 'judge/no-evidence',
  kind: 'setup',
  verdict: 'inconclusive',
  message: 'This folder holds the scenes with the settings that tune tried, not as they ship.',
  hint: 'Apply the settings, and check the scenes with `shadowcheck run`.',
};

function budgetWarnings({ manifest, gates, cases }: SavedRun): Finding[] {
  if (!cases.some(({ planned }) => planned.configured)) return [];
  return idleBudgets(gates.budgets, [...(manifest.config?.cases ?? []), ...manifest.cases.map(({ plan }) => plan)]);
}

async function judgeCases(run: SavedRun, judging: Judging): Promise<CaseReport[]> {
  const cases: CaseReport[] = [];
  for (const { planned, directory } of run.cases) {
    cases.push(withoutLocalPaths(judgeSavedCase(planned, directory, judging)));
    // Lets Ctrl-C in.
    await setImmediate(undefined, { signal: judging.options.signal });
  }
  return cases;
}

async function judgeEarlier({ earlier = [] }: SavedRun, now: Judging): Promise<JudgedRun[]> {
  const judged: JudgedRun[] = [];
  for (const [index, run] of earlier.entries()) {
    const judging = {
      ...now,
      manifest: run.manifest,
      scratch: join(now.scratch, `earlier-${index}`),
      copies: new Map(),
    };
    judged.push({ cases: await judgeCases(run, judging), judging });
  }
  return judged;
}

async function judgeSavedRun(run: SavedRun, judging: Judging): Promise<Report> {
  const cases = await judgeCases(run, judging);
  const planned = run.cases.map((saved) => saved.planned);
  const comparisons =
    run.manifest.command === 'compare'
      ? compareScenes(
          planned.map((each) => ({ ...each, source: sourceInConfig(each, run.manifest) })),
          cases,
        )
      : undefined;
  const isProof = run.manifest.command === 'tune' && !run.manifest.isAsShipped;
  const audit = auditOf(
    { ...run, capturedGates: run.manifest.gates, cases: cases as AuditedCase[], comparisons },
    catalog,
  );
  return {
    schemaVersion: REPORT_VERSION,
    ...judgeRun(
      cases,
      [
        ...withoutLocalPaths(run.findings),
        ...budgetWarnings(run),
        ...untestedThree(cases),
        ...(isProof ? [ONLY_A_PROOF] : []),
      ],
      comparisons,
    ),
    shadowcheck: VERSION,
    capturedAt: run.manifest.capturedAt,
    environment: cases.find(({ environment }) => environment)?.environment ?? null,
    shard: run.shard,
    cases,
    ...runApproval(judging.options, run.manifest, cases),
    comparisons,
    upgrades: planned.some(({ revision, renderer }) => revision ?? renderer)
      ? upgradesOf(planned, cases, judging)
      : undefined,
    against: run.earlier?.length ? againstOf({ cases, judging }, await judgeEarlier(run, judging)) : undefined,
    // Each case already holds its own numbers and budgets.
    audit: { ...audit, entries: audit.entries.filter((entry) => entry.case === undefined || entry.problem) },
  };
}

/** Incomplete evidence is not carried into the report, and where it lies in the output folder there may be no other copy. */
const holdsIncompleteEvidence = (out: string, { cases }: SavedRun, { copies }: Judging): boolean =>
  cases.some(
    ({ planned, directory }) => directory === out && !copies.has(`${evidenceFolder(planned)}/${EVIDENCE_FILE}`),
  );

/** Judges saved evidence and writes the output folder: the evidence, `report.json` and every other report. */
export function conclude(run: SavedRun, options: RunOptions): Promise<Report> {
  return withScratch(async (scratch) => {
    const proved = run.tuned?.flatMap(({ tuning }) => (tuning.verdict === 'pass' ? tuning : []));
    const judging: Judging = { manifest: run.manifest, gates: run.gates, options, scratch, copies: new Map(), proved };
    const report = await judgeSavedRun(run, judging);
    const texts: Output['texts'] = new Map();
    addTunings(run, report, { copies: judging.copies, texts });
    texts.set(REPORT_FILE, () => storedJson(report));
    // Written after the evidence and the report: a folder that has a manifest is whole.
    texts.set(MANIFEST_FILE, () => storedJson(storedManifest(run.manifest)));
    const picture = (path: string): Buffer | undefined => {
      const source = judging.copies.get(path);
      return source === undefined ? undefined : readInput(source);
    };
    for (const reporter of reporters) texts.set(reporter.file, () => reporter.render(report, picture));
    const { comparisons } = report;
    if (comparisons) {
      texts.set('decision.json', () => storedJson({ comparisons }));
      texts.set('decision.md', () => comparisons.map(decisionMarkdown).join('\n'));
    }
    const out = outDirectory(options);
    await publish(
      out,
      { copies: judging.copies, texts },
      holdsIncompleteEvidence(out, run, judging) ? 'add' : 'replace',
    );
    for (const { write } of run.tuned ?? []) await write();
    return report;
  });
}
