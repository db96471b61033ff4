import { sum } from 'simple-statistics';
import { MOST_VISIBLE_ERROR, VISIBLE_ERROR, WRONG_SHADOWS } from '../checks/truth/metrics.ts';
import type { Cause, LightResult } from '../model/evidence/truth.ts';
import type { Change } from '../model/result/change.ts';
import type { Finding } from '../model/result/finding.ts';
import { threshold } from '../model/thresholds.ts';
import { propertiesOf } from '../truth/explain/changes.ts';
import { sizeOf } from '../truth/explain/fit-map.ts';
import { errorOf, isOf, type Judge, lightsOf, onlyLight, type Trial } from './trial.ts';

const CLEAN_ERROR = threshold('tune.cleanShare') * MOST_VISIBLE_ERROR;
const LEAST_GAIN = threshold('tune.leastGain');
/** A cause with less of a light's visible error is a speck beside the others. */
const LEAST_CAUSE_SHARE = 0.1;

/** How one light fared in one trial. */
export interface Score {
  light: LightResult;
  /** Its own, without those that the scene's code overruled: they were never rendered. */
  changes: Change[];
  faults: Finding[];
  /** What its faults suggest for the light, or else the errors that keep it from being clean. */
  hints: Change[];
  /** What a player sees of its error, as the verdict measures it. */
  visibleError: number;
}

export function scoreOf(wanted: LightResult, { changes, samples }: Trial, judge: Judge): Score {
  const own = onlyLight(samples, wanted);
  const [light] = lightsOf(own);
  if (!light) return { light: wanted, changes: [], faults: [], hints: [], visibleError: Number.POSITIVE_INFINITY };
  const { findings, numbers } = judge(own);
  const seen = propertiesOf(light);
  const failing = (all: Finding[]): Finding[] => all.filter(({ verdict }) => verdict === 'fail');
  const faults = failing(findings);
  const hinting = faults.length > 0 ? faults : failing(judge(own, CLEAN_ERROR).findings);
  return {
    light,
    changes: changes.filter((change) => isOf(light, change) && (seen[change.property] ?? change.to) === change.to),
    faults,
    hints: hinting.flatMap(({ fix = [] }) => fix.filter((change) => isOf(light, change))),
    visibleError: sum([VISIBLE_ERROR, WRONG_SHADOWS].map((metric) => numbers[metric]?.value ?? 0)),
  };
}

export const fails = ({ faults, visibleError }: Score): boolean => faults.length > 0 || !Number.isFinite(visibleError);

/** It passes with room to spare, so that views which the search does not see are likely to pass too. */
export const isClean = (score: Score): boolean => !fails(score) && score.visibleError <= CLEAN_ERROR;

/** The causes of its visible error, the largest first. */
export function causesOf({ faults }: LightResult): Cause[] {
  const pixelsOf = (wanted?: Cause): number =>
    sum(faults.map(({ cause, pixels }) => (cause === (wanted ?? cause) ? pixels : 0)));
  return [...new Set(faults.map(({ cause }) => cause))]
    .filter((cause) => pixelsOf(cause) >= LEAST_CAUSE_SHARE * pixelsOf())
    .sort((a, b) => pixelsOf(b) - pixelsOf(a));
}

/**
 * A pass beats a failure, then a map no larger than `ownSize` beats a larger one, and then less error wins if it is
 * worth a change. So more memory is taken only for a pass that nothing cheaper gives.
 */
export function isBetter(score: Score, best: Score, ownSize: number): boolean {
  const [ranks, bestRanks] = [score, best].map((each) => [
    Number(fails(each)),
    Math.max(sizeOf(each.light), ownSize),
    Number(!isClean(each)),
  ]);
  const differing = ranks.findIndex((rank, index) => rank !== bestRanks[index]);
  if (differing >= 0) return ranks[differing] < bestRanks[differing];
  const looksAlike =
    isClean(best) || (!fails(best) && Math.abs(score.visibleError / best.visibleError - 1) < LEAST_GAIN);
  const [error, bestError] = [score, best].map((each) => (looksAlike ? errorOf([each.light]) : each.visibleError));
  return error < (1 - LEAST_GAIN) * bestError;
}
