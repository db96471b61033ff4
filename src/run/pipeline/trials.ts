import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CheckId } from '../../model/config/plan.ts';
import { evidenceFolder, type Manifest, type PlannedCase } from '../../model/evidence/manifest.ts';
import { truthPartSchema } from '../../model/evidence/truth.ts';
import type { Change } from '../../model/result/change.ts';
import type { CaseReport } from '../../model/result/report.ts';
import { readEvidence } from '../../store/evidence.ts';
import { accumulated, functionText } from '../../tune/module-text.ts';
import type { RunTrial, Trial } from '../../tune/trial.ts';
import { catalog } from '../catalog.ts';
import type { RunOptions } from '../options.ts';
import type { CaptureRound, Capturer } from './capturer.ts';
import { judgeSavedCase } from './judge-saved-case.ts';

/** A run under way: its browsers, and the folder that they capture into. */
export interface Bench {
  manifest: Manifest;
  options: RunOptions;
  capturer: Capturer;
  directory: string;
}

export interface SavedTrial extends Trial {
  judged: CaseReport;
  planned: PlannedCase;
  /** Where its evidence waits. */
  folder: string;
}

let count = 0;

function withChanges(
  planned: PlannedCase,
  changes: Change[],
  checks: CheckId[],
  hasHeldOutViews: boolean,
  earlier: Change[],
): PlannedCase {
  const ofTopology = changes.filter(({ subject }) => subject === 'topology');
  const tuned = Object.fromEntries(ofTopology.map(({ property, to }) => [property, to]));
  const settings = accumulated(earlier, changes);
  const shadowSettings = settings.length > 0 ? functionText(settings) : undefined;
  const topologyPlan = { ...planned.plan.topologyPlan, ...tuned };
  return { ...planned, plan: { ...planned.plan, topologyPlan, shadowSettings, hasHeldOutViews, checks } };
}

export const judgeCaptured = ({ manifest, options, directory }: Bench, planned: PlannedCase): CaseReport =>
  judgeSavedCase(planned, directory, {
    manifest,
    gates: manifest.gates,
    options,
    scratch: directory,
    copies: new Map(),
  });

/** Judges what has just been captured of a case, and sets its evidence aside. */
export function savedTrial(bench: Bench, planned: PlannedCase, changes: Change[]): SavedTrial {
  const { manifest, directory } = bench;
  const judged = judgeCaptured(bench, planned);
  const folder = join(directory, `trial-${++count}`);
  renameSync(join(directory, evidenceFolder(planned)), folder);
  const samples =
    truthPartSchema.safeParse(readEvidence(folder, manifest.fingerprint)?.evidence.parts.truth).data?.samples ?? [];
  return { changes, judged, samples, planned, folder };
}

/** Renders a case with some changes in a fresh page, and judges it under the run's gates. They come on top of the `earlier` ones. */
export function trialsOf(
  bench: Bench,
  original: PlannedCase,
  round?: CaptureRound,
  earlier: Change[] = [],
): RunTrial<SavedTrial> {
  const { manifest, capturer } = bench;
  const { checks } = original.plan;
  const gated = original.configured ? manifest.gates.budgets.filter(({ metric }) => /bytes/i.test(metric)) : [];
  const budgeted = catalog.checks
    .filter(({ id, metrics }) => id !== 'lifecycle' && gated.some(({ metric }) => metric in metrics))
    .map(({ id }) => id);
  const wanted: Record<string, CheckId[]> = {
    search: ['truth', ...budgeted],
    measure: ['truth', 'trace', 'resources', 'rules'],
    proof: checks,
  };
  return async (changes, purpose) => {
    const planned = withChanges(
      original,
      changes,
      checks.filter((id) => wanted[purpose].includes(id)),
      purpose === 'proof',
      purpose === 'measure' ? [] : earlier,
    );
    await capturer.capture(manifest, [planned], round);
    return savedTrial(bench, planned, changes);
  };
}

/** Makes a trial's evidence that of its case. */
export function adopt({ directory }: Bench, { planned, folder }: SavedTrial): void {
  const place = join(directory, evidenceFolder(planned));
  rmSync(place, { recursive: true, force: true });
  mkdirSync(dirname(place), { recursive: true });
  renameSync(folder, place);
}
