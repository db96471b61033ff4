import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { worthTimingAgain } from '../../judge/compare/contention.ts';
import { obstacleOn } from '../../model/config/renderers.ts';
import type { Problem } from '../../model/evidence/case.ts';
import { evidenceFolder, type PlannedCase } from '../../model/evidence/manifest.ts';
import { writeEvidence } from '../../store/evidence.ts';
import { hintsOf, repaired } from '../../tune/proof.ts';
import { faultsOf } from '../../tune/trial.ts';
import { all } from './all.ts';
import { adopt, type Bench, judgeCaptured, savedTrial, trialsOf } from './trials.ts';

const ROUNDS = 3;
const MOST_DOUBLINGS = 3;
/** A rival's other checks follow its `truth`. */
const PARTIAL = { isPartial: true };

const isTraced = ({ plan }: PlannedCase): boolean => plan.checks.includes('truth');

function wantsLargerMap(bench: Bench, planned: PlannedCase): boolean {
  const { kind, mapSize } = planned.plan.topologyPlan;
  if (!isTraced(planned) || kind === 'as-authored' || mapSize !== undefined) return false;
  return faultsOf({ judged: judgeCaptured(bench, planned) }).length > 0;
}

/** So that no rival loses on a default, one that fails `truth` gets the map size that it needs, if one does. */
async function withFittingMap(bench: Bench, planned: PlannedCase): Promise<PlannedCase> {
  const first = savedTrial(bench, planned, []);
  const render = trialsOf(bench, { ...planned, plan: { ...planned.plan, checks: ['truth'] } }, PARTIAL);
  const finest = await repaired(first, render, MOST_DOUBLINGS, (trial) =>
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
  if (isTraced(planned))
    await capturer.capture(manifest, [{ ...planned, plan: { ...planned.plan, checks: ['truth'] } }], PARTIAL);
  const fitted = wantsLargerMap(bench, planned) ? await withFittingMap(bench, planned) : planned;
  // A set-up of ours that is out already is still shown with its price, but whether it also shimmers decides nothing.
  const isOurs = !['as-authored', 'custom'].includes(fitted.plan.topologyPlan.kind);
  const isOut = isOurs && isTraced(fitted) && judgeCaptured(bench, fitted).verdict === 'fail';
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
