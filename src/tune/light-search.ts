import { clamp } from '../model/clamp.ts';
import { type Cause, kindOf } from '../model/evidence/truth.ts';
import type { LiveLight } from '../model/protocol/tune.ts';
import { type Change, mergeChanges } from '../model/result/change.ts';
import { threshold } from '../model/thresholds.ts';
import { type Biases, biasesOf, type TunedLight } from '../truth/explain/biases.ts';
import {
  boxOf,
  type Frame,
  fittedFrame,
  hasSides,
  isStill,
  sizeOf,
  texelGrowthUnder,
} from '../truth/explain/fit-map.ts';
import { CHEAP_MAP, sized, widened } from '../truth/explain/refit.ts';
import { bisection, type Range } from './bisection.ts';
import { biased, deeperCascades, moreCascades, reframed, sharpened } from './moves.ts';
import { causesOf, fails, isBetter, isClean, type Score } from './score.ts';
import { errorOf } from './trial.ts';

const UNSEEN_TEXEL = threshold('tune.unseenTexel');
export const SMALLEST_MAP = 256;
/** Of the trials in which one thing is followed up: a hint, or a range that is halved. */
const MOST_STEPS = 3;
/** As shares of the filter's reach. */
const BIAS_RANGE: Range = [1 / 16, 4];
const BIAS_MARGIN = threshold('tune.biasMargin');
/** The share of an error that is left by a change which is worth making for its own sake. */
const PLAIN_GAIN = 1 - threshold('tune.plainGain');
const CLEAR_GAIN = 1 - threshold('tune.clearGain');
const ALONG_NORMAL: Biases = [1, 0];
/** A depth bias serves where the normal points the wrong way, or there is none. */
const ALONG_LIGHT: Biases = [0.2, 2];
/** No bias needs to be more times the filter's reach. */
const MOST_BIAS = 2;
/** What the settings of a map can cure. Any other cause lies in an object or in the scene's code. */
const OF_THE_MAP =
  /^(acne|detachment|coarse|seam)\/|^missing\/(sides|joint|thin-joint|unexplained|bleed)|^parity\/unseen/;

/** What a light's search starts from, and must keep to. */
export interface LightTask extends Pick<LiveLight, 'options'> {
  /** With the user's settings, over every sample that the search may know of. */
  whole: Score;
  /** At the moments that are tried. */
  start: Score;
  /** Whose hints are tried first. With the user's settings, they are those that `run` gives. */
  hinting: Score;
  /** The side of the largest map that the budget allows. */
  mostSize: number;
}

/** Yields settings to try, and is given their score. */
type Steps<Result = void> = Generator<Change[], Result, Score>;

const HOLDS_SHADOWS = 'the map holds the shadows that show';

const times = (biases: Biases, factor: number): Biases => biases.map((share) => share * factor) as Biases;

const keyOf = (changes: Change[]): string => `${changes.map(({ property, to }) => `${property}=${to}`).sort()}`;

/** The hints, or their frustum in the largest map that is allowed, with the biases for that. */
function withinSize(light: TunedLight, hints: Change[], mostSize: number): Change[] {
  const hinted = (property: string): number | undefined =>
    hints.findLast((hint) => hint.property === `shadow.${property}`)?.to as number;
  if ((hinted('mapSize.width') ?? 0) <= mostSize) return hints;
  const box = hasSides(light) ? boxOf((side) => hinted(`camera.${side}`) ?? light.box[side]) : undefined;
  const others = hints.filter(({ property }) => !/mapSize|left|right|bottom|top|focus|radius|ias$/.test(property));
  return [...others, ...reframed(light, { box, focus: hinted('focus'), size: mostSize }, HOLDS_SHADOWS)];
}

const hasGained = (score: Score, over: Score, share: number): boolean =>
  errorOf([score.light]) < share * errorOf([over.light]) ||
  (!isClean(over) && score.visibleError < share * over.visibleError);

/** Searches one light's settings. Formulas and hints propose, and only scores decide. */
export class LightSearch {
  best: Score;
  private readonly task: LightTask;
  /** With its frustum around the shadows or the casters, whether or not that was enough. */
  private fitted?: Score;
  /** With the first hints, just as they were given, if that passes. */
  private hinted?: Score;
  private readonly scores = new Map<string, Score>();

  constructor(task: LightTask) {
    this.task = task;
    this.best = task.start;
    this.scores.set(keyOf(task.start.changes), task.start);
  }

  *run(): Steps {
    const { whole, start, mostSize } = this.task;
    if (sizeOf(start.light) > mostSize)
      this.best = yield* this.try(start, (light) =>
        reframed(light, { size: mostSize }, 'a larger map is over the budget'),
      );
    const own = this.best;
    const isFaulty = fails(whole) || fails(own);
    const isFlawed = !isClean(whole) || !isClean(own);
    if (isFlawed) yield* this.cure();
    if (fails(this.best)) this.best = this.hinted ?? this.best;
    if (fails(this.best)) return;
    if (isFaulty) yield* this.fit();
    if (isFlawed || this.has(/^detachment/, whole)) yield* this.lowerBiases();
    if (isFaulty) {
      // So that `run` and `tune` give the same values, unless there is a reason to differ.
      const { best, hinted = best } = this;
      if (sizeOf(best.light) >= sizeOf(hinted.light) && !hasGained(best, hinted, CLEAR_GAIN)) this.best = hinted;
      return;
    }
    // A light that passes is changed only for a plain gain, which may show at an hour that no sample has seen.
    if (!hasGained(this.best, own, PLAIN_GAIN)) this.best = own;
    yield* this.shrink();
  }

  /** A larger map comes last. */
  private *cure(): Steps {
    yield* this.widen(yield* this.followHints());
    if (fails(this.best) && this.has(/^coarse|joint/)) yield* this.fit();
    yield* this.tryBiases(this.best);
    if (!fails(this.best) || !this.has(OF_THE_MAP)) return;
    if (this.has(/^(acne|detachment|coarse|missing)/)) yield* this.try(this.best, sharpened);
    if (fails(this.best) && this.has(/^(coarse|seam)/)) yield* this.try(this.best, moreCascades);
    let latest = this.fitted ?? this.best;
    for (let size = 2 * sizeOf(latest.light); fails(this.best) && size <= this.task.mostSize; size *= 2) {
      if (this.hinted && size >= sizeOf(this.hinted.light)) return;
      const finer = yield* this.reframe(latest, { size }, 'a smaller map is too coarse for the view');
      if (finer.visibleError > PLAIN_GAIN * latest.visibleError && !this.has(/^coarse/, finer)) return;
      latest = finer;
    }
  }

  /** Other texels may need other biases than in proportion. */
  private *reframe(from: Score, frame: Frame, why: string): Steps<Score> {
    const score = yield* this.try(from, (light) => reframed(light, frame, why));
    return fails(score) && !this.has(/^coarse|sides/, score) ? yield* this.tryBiases(score) : score;
  }

  /** One fault may hide another, so the hints are followed even through a trial that is no better. Returns the last. */
  private *followHints(): Steps<Score> {
    const { start, hinting, mostSize } = this.task;
    const own = this.best;
    let [latest, hints] = [own, this.hintsOf(own === start ? hinting : own)];
    const first = yield* this.try(own, (light) => withinSize(light, hints, mostSize));
    if (!fails(first)) this.hinted = first;
    // A hint's dearer map waits until nothing cheaper has passed.
    if (sizeOf(first.light) > this.cheapSize) this.best = own;
    for (let round = 0; round < MOST_STEPS; round++) {
      const before = latest;
      latest = yield* this.try(latest, (light) => withinSize(light, hints, this.cheapSize));
      // To move sides again that have just been moved is left to `widen`.
      const isWidened = this.has(/sides/, before) && this.has(fails(latest) ? /^coarse/ : /^coarse|sides/, latest);
      if (latest === before || isClean(latest) || isWidened) break;
      hints = this.hintsOf(latest);
    }
    return latest;
  }

  private hintsOf(score: Score): Change[] {
    // A lamp's angle or distance also decides what it lights, so only a fault is worth another.
    const isFaulty = [this.task.whole, this.best].some(fails);
    const hints = score.hints.filter(({ property }) => isFaulty || property.startsWith('shadow.'));
    return [...hints, ...deeperCascades(this.tuned(score))];
  }

  /** The side of the largest map that is taken before all else has been tried. A light that passes keeps its own. */
  private get cheapSize(): number {
    const { whole, start, mostSize } = this.task;
    return Math.min(mostSize, Math.max(sizeOf(start.light), fails(whole) ? CHEAP_MAP : 0));
  }

  /** Where a map that holds every shadow in view is too coarse, one between that and the user's may hold those that show. */
  private *widen(hinted: Score): Steps {
    const { start, whole } = this.task;
    const cut = whole.light.faults.flatMap(({ cause, needs }) => (cause === 'missing/sides' ? needs : []));
    if (cut.length === 0 || !hasSides(start.light) || !fails(hinted) || !this.has(/^coarse|sides/, hinted)) return;
    if (this.has(/^coarse/, hinted)) this.fitted = hinted;
    for (const step of bisection([1, 2], MOST_STEPS)) {
      const { light } = whole;
      const frame = sized(light, widened(light, cut, Math.log2(step.factor)), light.reach ?? {}, Infinity);
      const size = clamp(Number(frame.size), sizeOf(start.light), this.cheapSize);
      const score = yield* this.reframe(start, { ...frame, size }, HOLDS_SHADOWS);
      if (!fails(score)) return;
      step.wantsMore = !this.has(/^coarse/, score);
      if (!step.wantsMore) this.fitted = score;
    }
  }

  /** Spends the map's texels on the casters. A blur that was chosen in texels would narrow with them. */
  private *fit(): Steps {
    const { whole } = this.task;
    const { light } = this.best;
    if (!fails(this.best) && (!isStill(whole.light) || (light.settings?.radius ?? 1) > 1)) return;
    const { hasMoved, hasMovers, mayMove } = whole.light;
    // The clip coordinates of all samples hold only under the frustum that they were taken with.
    const frame = fittedFrame(hasSides(light) ? whole.light : { ...light, hasMoved, hasMovers, mayMove });
    if (texelGrowthUnder(light, frame) < 1)
      this.fitted = yield* this.reframe(
        this.best,
        frame,
        'the frustum holds the casters, and spends no texels elsewhere',
      );
  }

  /** Returns the best of the score and those of other biases. A cause may be named wrongly, so a light that fails always gets some. */
  private *tryBiases(from: Score): Steps<Score> {
    const causeOf = ({ light }: Score): Cause | undefined =>
      causesOf(light).find((each) => OF_THE_MAP.test(each) && !/^coarse|sides/.test(each));
    // Too much depth bias may want only less of it, as on leaves, whose normals point away from the light as often as not.
    const isOfDepth = [from, this.task.start].some((score) => /back-face|depth-bias/.test(`${causeOf(score)}`));
    let best = from;
    for (const direction of isOfDepth ? [ALONG_LIGHT, ALONG_NORMAL] : [ALONG_NORMAL, ALONG_LIGHT]) {
      if (isClean(best) || !(fails(best) || (best === from && causeOf(from)))) break;
      for (const step of bisection(BIAS_RANGE, MOST_STEPS)) {
        const score = yield* this.try(from, (light) => biased(light, times(direction, step.factor)));
        const cause = causeOf(score);
        if (isBetter(score, best, sizeOf(from.light))) best = score;
        if (!cause || isClean(best) || !(best === score || fails(best))) break;
        step.wantsMore = ['acne', 'parity'].includes(kindOf(cause));
      }
    }
    return best;
  }

  /** Less bias is less error, until acne begins. It goes down while that gains much, and back up by a margin for the views that it has not seen. */
  private *lowerBiases(): Steps {
    const [ownNormal, ownDepth] = biasesOf(this.tuned(this.best));
    // A depth bias opens a gap at every foot, or makes acne if its sign is wrong, so a normal bias is tried in its place.
    if ((ownDepth < 0 || ownDepth > Math.max(0.5, 2 * ownNormal)) && !this.has(/back-face/, this.task.whole))
      yield* this.try(this.best, (light) => biased(light, [0.5, clamp(ownDepth / 3, 0, 1)]));
    const first = this.best;
    const biases = biasesOf(this.tuned(first)).map((share) => Math.min(share, MOST_BIAS)) as Biases;
    let lowest = 1;
    for (const step of bisection([BIAS_RANGE[0], 1], Math.max(...biases) > BIAS_RANGE[0] ? 2 : 0)) {
      const before = this.best;
      const score = yield* this.try(first, (light) => biased(light, times(biases, step.factor)));
      const gain = errorOf([score.light]) / errorOf([before.light]);
      step.wantsMore = this.best === before;
      if (!step.wantsMore) lowest = step.factor;
      if (gain > PLAIN_GAIN && gain < 1 / PLAIN_GAIN) break;
    }
    const safe = biased(this.tuned(first), times(biases, lowest * BIAS_MARGIN));
    if (lowest < 1) this.best = { ...this.best, changes: mergeChanges([...first.changes, ...safe]) };
    // Under a wide filter, the normal bias that clears it shifts every shadow. A depth bias shifts none.
    const [normal, depth] = biases;
    if ((first.light.settings?.radius ?? 1) > 2 && normal > 0.3)
      yield* this.try(first, (light) => biased(light, [normal / 4, depth + 0.75 * normal]));
  }

  /** A smaller map, where even its texels would be too fine to see. */
  private *shrink(): Steps {
    const before = this.best;
    const { reach, hasMoved } = this.task.whole.light;
    const factor = 2 ** Math.floor(Math.log2(UNSEEN_TEXEL / (reach?.texelShare ?? 1)));
    const size = Math.max(SMALLEST_MAP, sizeOf(before.light) / factor);
    if (hasMoved || size >= sizeOf(before.light)) return;
    const smaller = yield* this.try(before, (light) => reframed(light, { size }, 'a larger map would look no sharper'));
    this.best = isClean(smaller) ? smaller : before;
  }

  private has(wanted: RegExp, { light }: Score = this.best): boolean {
    return causesOf(light).some((cause: Cause) => wanted.test(cause));
  }

  /** The light of a score, with its node's options as that score's changes left them. */
  tuned({ light, changes }: Score): TunedLight {
    const options = Object.entries(this.task.options).map(([property, value]) => [
      property,
      changes.find((change) => change.property === property)?.to ?? value,
    ]);
    return { ...light, options: Object.fromEntries(options) };
  }

  /** Scores a move from some settings, unless its result is known, and keeps the best. */
  private *try(from: Score, move: (light: TunedLight) => Change[]): Steps<Score> {
    const changes = mergeChanges([...from.changes, ...move(this.tuned(from))]);
    const score = this.scores.get(keyOf(changes)) ?? (yield changes);
    this.scores.set(keyOf(changes), score);
    const isAllowed = sizeOf(score.light) <= this.task.mostSize;
    if (isAllowed && isBetter(score, this.best, sizeOf(this.task.start.light))) this.best = score;
    return score;
  }
}
