import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import { evidenceFolder, type Manifest, type PlannedCase } from '../../model/evidence/manifest.ts';
import { truthPartSchema } from '../../model/evidence/truth.ts';
import type { Change } from '../../model/result/change.ts';
import type { CaseReport } from '../../model/result/report.ts';
import { readEvidence, writeEvidence } from '../../store/evidence.ts';
import { accumulated, functionText } from '../../tune/module-text.ts';
import { isHeldOut } from '../../tune/moments.ts';
import type { JudgedTrial } from '../../tune/trial.ts';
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

export interface SavedTrial extends JudgedTrial {
  judged: CaseReport;
  planned: PlannedCase;
  origins: NonNullable<CaseEvidence['origins']>;
  /** Where its evidence waits. */
  folder: string;
}

let count = 0;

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
  const { parts, origins = [] } = readEvidence(folder, manifest.fingerprint)?.evidence ?? {};
  const samples = truthPartSchema.safeParse(parts?.truth).data?.samples ?? [];
  return { changes, judged, samples, planned, origins, folder };
}

/** Renders a case with some changes in fresh pages, and judges it under the run's gates. They come on top of the `earlier` ones. */
export const trialsOf =
  (bench: Bench, { plan, ...rest }: PlannedCase, round?: CaptureRound, earlier: Change[] = []) =>
  async (changes: Change[]): Promise<SavedTrial> => {
    const tuned = changes.filter(({ subject }) => subject === 'topology').map(({ property, to }) => [property, to]);
    const topologyPlan = { ...plan.topologyPlan, ...Object.fromEntries(tuned) };
    const settings = accumulated(earlier, changes);
    const shadowSettings = settings.length > 0 ? functionText(settings) : undefined;
    const planned = { ...rest, plan: { ...plan, topologyPlan, shadowSettings } };
    await bench.capturer.capture(bench.manifest, [planned], round);
    return savedTrial(bench, planned, changes);
  };

/** The trial as `run` would judge it, which takes no held-out view. */
export function inOwnViews(bench: Bench, trial: SavedTrial): SavedTrial {
  if (!trial.samples.some(isHeldOut)) return trial;
  const { manifest, directory } = bench;
  const { evidence } = readEvidence(trial.folder, manifest.fingerprint) as { evidence: CaseEvidence };
  const parts = { ...evidence.parts, truth: { samples: trial.samples.filter((sample) => !isHeldOut(sample)) } };
  adopt(bench, trial);
  writeEvidence(join(directory, evidenceFolder(trial.planned)), manifest.fingerprint, { ...evidence, parts });
  return savedTrial(bench, trial.planned, trial.changes);
}

/** Makes a trial's evidence that of its case. */
export function adopt({ directory }: Bench, { planned, folder }: SavedTrial): void {
  const place = join(directory, evidenceFolder(planned));
  rmSync(place, { recursive: true, force: true });
  mkdirSync(dirname(place), { recursive: true });
  cpSync(folder, place, { recursive: true });
}
