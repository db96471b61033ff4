import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { truthUntilAFault } from '../../capture/steps/truth.ts';
import { worthTimingAgain } from '../../judge/compare/contention.ts';
import { obstacleOn } from '../../model/config/renderers.ts';
import type { Problem } from '../../model/evidence/case.ts';
import { evidenceFolder, type PlannedCase } from '../../model/evidence/manifest.ts';
import { ENDED_AT_A_FAULT } from '../../model/evidence/truth.ts';
import type { Change } from '../../model/result/change.ts';
import { writeEvidence } from '../../store/evidence.ts';
import { hintsOf, repaired } from '../../tune/proof.ts';
import { faultsOf } from '../../tune/trial.ts';
import { all } from './all.ts';
import type { CaptureRound } from './capturer.ts';
import { adopt, type Bench, judgeCaptured, type SavedTrial, trialsOf } from './trials.ts';

const ROUNDS = 3;
const MOST_DOUBLINGS = 3;
/** A rival's other checks follow its `truth`. */
const PARTIAL = { isPartial: true };

const isTraced = ({ plan }: PlannedCase): boolean => plan.checks.includes('truth');

const isOurs = ({ plan }: PlannedCase): boolean => !['as-authored', 'custom'].includes(plan.topologyPlan.kind);

/** One fault rules a set-up of ours out, so its `truth` ends there. If the gates let that fault pass, it is taken whole. */
async function traceRival(bench: Bench, planned: PlannedCase, changes: Change[]): Promise<SavedTrial> {
  const render = (round: CaptureRound): Promise<SavedTrial> =>
    trialsOf(bench, { ...planned, plan: { ...planned.plan, checks: ['truth'] } }, round)(changes);
  const trial = await render(isOurs(planned) ? { ...PARTIAL, steps: { truth: truthUntilAFault } } : PARTIAL);
  return trial.judged.verdict !== 'fail' && trial.judged.notes.includes(ENDED_AT_A_FAULT) ? render(PARTIAL) : trial;
}

/** Captures `truth`. So that no rival loses on a default, one that fails gets the map size that it needs, if one does. */
async function withFittingMap(bench: Bench, planned: PlannedCase): Promise<PlannedCase> {
  const { kind, mapSize } = planned.plan.topologyPlan;
  const render = (changes: Change[]): Promise<SavedTrial> => traceRival(bench, planned, changes);
  const first = await render([]);
  const doublings = kind === 'as-authored' || mapSize !== undefined ? 0 : MOST_DOUBLINGS;
  const finest = await repaired(first, render, doublings, (trial) =>
    hintsOf(trial).filter(({ subject }) => subject === 'topology'),
  );
  const best = faultsOf(finest).length === 0 ? finest : first;
  adopt(bench, best);
  if (best === first) return planned;
  const { topologyPlan } = best.planned.plan;
  const inherited = { ...planned.inherited, mapSize: topologyPlan.mapSize };
  return { ...planned, inherited, plan: { ...planned.plan, topologyPlan } };
}

/** Every check of a rival, with one round of its trace. Returns the rival as it is to be ranked. */
async function captureOnce(bench: Bench, planned: PlannedCase): Promise<PlannedCase> {
  const { manifest, capturer } = bench;
  const fitted = isTraced(planned) ? await withFittingMap(bench, planned) : planned;
  // A set-up of ours that is out already is still shown with its price, but whether it also shimmers decides nothing.
  const isOut = isOurs(fitted) && isTraced(fitted) && judgeCaptured(bench, fitted).verdict === 'fail';
  const checks = fitted.plan.checks.filter((check) => !isOut || check !== 'shimmer');
  const ranked = { ...fitted, plan: { ...fitted.plan, checks } };
  await capturer.capture(manifest, [ranked], { captured: () => ['truth'] });
  return ranked;
}

/** Only a loaded app tells its renderer and revision. What they rule out is then skipped without a load of its own. */
async function captureAll(bench: Bench, rivals: PlannedCase[]): Promise<PlannedCase[]> {
  const [first, ...others] = rivals;
  if (first.plan.source.kind !== 'url') return all(rivals.map((planned) => captureOnce(bench, planned)));
  const scout = await captureOnce(bench, first);
  const { environment } = judgeCaptured(bench, scout);
  const captureIfPossible = async (planned: PlannedCase): Promise<PlannedCase> => {
    const { plan } = planned;
    const message = obstacleOn(environment, plan.topologyPlan.kind);
    if (!message) return captureOnce(bench, planned);
    const folder = join(bench.directory, evidenceFolder(planned));
    mkdirSync(folder, { recursive: true });
    const problems: Problem[] = [{ kind: 'unsupported', message }];
    writeEvidence(folder, bench.manifest.fingerprint, { plan, environment, notes: [], setup: {}, problems, parts: {} });
    return planned;
  };
  return [scout, ...(await all(others.map(captureIfPossible)))];
}

/** Each round starts further along the rivals, so that a machine that drifts hits all of them alike. */
async function timeAgain(bench: Bench, rivals: PlannedCase[]): Promise<void> {
  const rounds = rivals.map(({ plan }) => (plan.checks.includes('trace') ? 1 : ROUNDS));
  for (let round = 1; rounds.some((done) => done < ROUNDS); round++) {
    const isWorthIt = worthTimingAgain(rivals.map((planned) => judgeCaptured(bench, planned)));
    const due = rivals.filter((_, index) => isWorthIt[index] && rounds[index]++ < ROUNDS);
    if (due.length === 0) return;
    const start = Math.round((round * due.length) / ROUNDS) % due.length;
    await bench.capturer.capture(bench.manifest, [...due.slice(start), ...due.slice(0, start)], { isRepeat: true });
  }
}

/** Captures a comparison, scene by scene, and returns its cases as they are to be ranked. */
export async function captureRivals(bench: Bench): Promise<PlannedCase[]> {
  const { cases } = bench.manifest;
  const ranked: PlannedCase[] = [];
  for (const scene of new Set(cases.map(({ plan }) => plan.scene))) {
    const own = cases.filter(({ plan }) => plan.scene === scene);
    const rivals = await captureAll(bench, own);
    await timeAgain(bench, rivals);
    ranked.push(...rivals);
  }
  return ranked;
}
