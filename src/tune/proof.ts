// What is decided in fresh pages: whether settings hold where the search has not looked, and harm nothing.
import { ratioOf } from '../checks/truth/diagnose.ts';
import { MOST_VISIBLE_ERROR, VISIBLE_ERROR } from '../checks/truth/metrics.ts';
import type { LightResult } from '../model/evidence/truth.ts';
import { type Change, mergeChanges } from '../model/result/change.ts';
import type { Finding } from '../model/result/finding.ts';
import { threshold } from '../model/thresholds.ts';
import { MAX_MAP_SIZE, sizeOf } from '../truth/explain/fit-map.ts';
import { isHeldOut } from './moments.ts';
import { snapped } from './moves.ts';
import { faultsOf, isOf, type JudgedTrial, keyOf, lightsOf } from './trial.ts';

/** What a finer map of a topology can cure. */
const TEXEL_FAULTS = ['coarse', 'acne', 'detachment', 'seam', 'missing'];

/** What a trial's findings suggest. A topology that shadowcheck sets up derives all of its light but the map's size. */
export function hintsOf(trial: JudgedTrial): Change[] {
  const faults = faultsOf(trial);
  const fixes = faults.flatMap(({ fix = [] }) => fix);
  if (trial.judged.kind === 'as-authored') {
    const crawls = ({ name }: LightResult): boolean =>
      faults.some(({ kind, light }) => kind === 'shimmer' && light === name);
    return [...fixes, ...lightsOf(trial.samples).filter(crawls).flatMap(snapped)];
  }
  const from = trial.judged.numbers['topology.mapSize']?.value ?? MAX_MAP_SIZE;
  const isCoarse = faults.some(
    ({ kind, fix }) => TEXEL_FAULTS.includes(kind) && !fix?.some(({ subject }) => subject !== 'light'),
  );
  const why = 'a smaller map is too coarse for the view';
  const finer: Change = { target: 'topology', subject: 'topology', property: 'mapSize', from, to: 2 * from, why };
  return [...fixes.filter(({ subject }) => subject !== 'light'), ...(isCoarse && from < MAX_MAP_SIZE ? [finer] : [])];
}

/** Renders what each trial calls for, at most so many times, and returns the first trial with the fewest faults. */
export async function repaired<Run extends JudgedTrial>(
  first: Run,
  render: (changes: Change[]) => Promise<Run>,
  rounds: number,
  calledFor: (trial: Run) => Change[],
): Promise<Run> {
  const keyOfAll = (changes: Change[]): string =>
    JSON.stringify(changes.map(({ path, property, to }) => [path, property, to]));
  let [best, latest] = [first, first];
  for (let round = 0; round < rounds; round++) {
    const next = mergeChanges([...latest.changes, ...calledFor(latest)]);
    if (keyOfAll(next) === keyOfAll(latest.changes)) break;
    latest = await render(next);
    if (faultsOf(latest).length < faultsOf(best).length && latest.judged.verdict !== 'inconclusive') best = latest;
  }
  return best;
}

const counts = ({ verdict }: Finding): boolean => verdict !== 'pass' && verdict !== 'skipped';

/** Hidden by a fault or not, the other two say that a shadow is absent by choice, which no setting of a map brings about. */
const isOurs = (finding: Finding): boolean =>
  counts(finding) && !['truth/shadowless', 'truth/unchecked'].includes(finding.rule);

/** Only then can it matter how the scene as it ships looks in those views. */
export const isWrongInHeldOutViews = ({ samples, judged }: JudgedTrial): boolean =>
  judged.findings.some((finding) => isOurs(finding) && isHeldOut({ view: finding.view ?? '' })) ||
  samples
    .filter(isHeldOut)
    .some((sample) => sample.lights.some((light) => ratioOf(light.faults, light, sample) > MOST_VISIBLE_ERROR));

/** The faults and warnings of a proof that the scene does not have with its own settings. */
export function addedFindings(proof: JudgedTrial, own: JudgedTrial): Finding[] {
  const had = own.judged.findings.filter(counts);
  return proof.judged.findings.filter(
    (found) => isOurs(found) && !had.some(({ rule, light }) => rule === found.rule && light === found.light),
  );
}

/** The lights that the proof leaves worse off: with a new finding, with more visible error in some view, or failing still at a higher price. */
export function harmedLights(proof: JudgedTrial, own: JudgedTrial): LightResult[] {
  const added = addedFindings(proof, own);
  const shareIn = (
    { samples }: JudgedTrial,
    light: LightResult,
    { view, frame }: { view: string; frame: number },
  ): number | undefined => {
    const sample = samples.find((each) => each.view === view && each.frame === frame);
    const seen = sample?.lights.find((each) => keyOf(each) === keyOf(light));
    return sample && seen && ratioOf(seen.faults, seen, sample);
  };
  return lightsOf(proof.samples).filter((light) => {
    const was = lightsOf(own.samples).find((each) => keyOf(each) === keyOf(light));
    const isDearer =
      was &&
      sizeOf(light) > sizeOf(was) &&
      faultsOf(proof).some((fault) => fault.light === light.name && fault.rule.startsWith('truth/'));
    // An app's later samples fall on other frames in each page, and are then held against the worst that it had.
    const ownWorst = Math.max(...own.samples.map((moment) => shareIn(own, light, moment) ?? 0));
    const looksWorse = proof.samples.some(
      (moment) =>
        (shareIn(proof, light, moment) ?? 0) >
        Math.max(1.1 * (shareIn(own, light, moment) ?? ownWorst), MOST_VISIBLE_ERROR),
    );
    return isDearer || looksWorse || added.some((finding) => finding.light === light.name);
  });
}

/** Settings that leave a scene failing are worth making only if they cure a fault, or plainly lessen the error. */
function helps(proof: JudgedTrial, own: JudgedTrial): boolean {
  const left = faultsOf(proof);
  const isCured = ({ rule, light }: Finding): boolean =>
    !left.some((each) => each.rule === rule && each.light === light);
  const [error, ownError] = [proof, own].map(({ judged }) => judged.numbers[VISIBLE_ERROR]?.value ?? 0);
  return left.length === 0 || faultsOf(own).some(isCured) || error < (1 - threshold('tune.plainGain')) * ownError;
}

/**
 * The proof if it helps, and harms nothing. Otherwise each harmed light keeps its own settings, if that harms nothing in turn.
 * Undefined where the scene is best left as it is.
 * @param ownFor The scene with its own settings, under the checks and in the views where this trial shows something.
 */
export async function withoutHarm<Run extends JudgedTrial>(
  proof: Run,
  prove: (changes: Change[]) => Promise<Run>,
  ownFor: (trial: Run) => Promise<JudgedTrial>,
): Promise<Run | undefined> {
  const harmOf = async (trial: Run): Promise<{ isHarmless: boolean; lights: LightResult[] }> => {
    const own = await ownFor(trial);
    const lights = harmedLights(trial, own);
    return { isHarmless: lights.length + addedFindings(trial, own).length === 0 && helps(trial, own), lights };
  };
  const { isHarmless, lights } = await harmOf(proof);
  if (isHarmless) return proof;
  const kept = proof.changes.filter((change) => !lights.some((light) => isOf(light, change)));
  if (kept.length === 0 || kept.length === proof.changes.length) return undefined;
  const again = await prove(kept);
  return (await harmOf(again)).isHarmless ? again : undefined;
}
