import { type Cause, kindOf } from '../model/evidence/truth.ts';
import type { LiveLight } from '../model/protocol/tune.ts';
import { type Change, mergeChanges } from '../model/result/change.ts';
import { threshold } from '../model/thresholds.ts';
import { type Box, growthUnder } from '../truth/explain/fit-map.ts';
import {
  type Biases,
  biased,
  biasesOf,
  deeperCascades,
  type Frame,
  fittedBox,
  fittedFocus,
  hasSides,
  moreCascades,
  reframed,
  scaledBox,
  sharpened,
  type TunedLight,
} from './moves.ts';
import { causesOf, fails, isBetter, isClean, type Score } from './score.ts';
import { errorOf, isOf, sizeOf } from './trial.ts';

const UNSEEN_TEXEL = threshold('tune.unseenTexel');
const FINE_TEXEL = threshold('truth.fineTexel');
export const SMALLEST_MAP = 256;
const MOST_HINTS = 3;
/** Each is tried until one is clean. A depth bias serves where the normal points the wrong way, or there is none. */
const MORE_BIAS: Biases[] = [
  [1, 0],
  [1, 1],
  [0.3, 2.5],
  [2, 3],
];
const LESS_BIAS: Biases[] = [
  [0.5, 0],
  [0.15, 0],
  [0.15, 0.4],
];
const BIAS_STEP = 3;
/** The share of an error that is left by a change which is worth making for its own sake. */
const PLAIN_GAIN = 0.7;
/** And by one that is worth making beside others. */
const SLIGHT_GAIN = 0.85;
/** How much wider a map is made, where one that holds every shadow in view would be too coarse or too large. */
const WIDENINGS = [1.4, 1.7, 2, 3];
/** What the settings of a map can cure. Any other cause lies in an object or in the scene's code. */
const OF_THE_MAP =
  /^(acne|detachment|coarse|seam)\/|^missing\/(sides|joint|thin-joint|unexplained|bleed)|^parity\/unseen/;

/** What a light's search starts from, and must keep to. */
export interface LightTask extends Pick<LiveLight, 'options' | 'projects'> {
  /** With the user's settings, over every sample that the search may know of. */
  whole: Score;
  /** At the moments that are tried. */
  start: Score;
  /** Whether neither it nor any caster can go where no sample has seen it. */
  isStill: boolean;
  /** The side of the largest map that the budget allows. */
  mostSize: number;
  /** Whether the scene fails or nearly does, so that a light which passes is worth improving too. */
  isSceneFaulty: boolean;
}

/** Yields settings to try, and is given their score. */
type Steps<Result = void> = Generator<Change[], Result, Score>;

const keyOf = (changes: Change[]): string => `${changes.map(({ property, to }) => `${property}=${to}`).sort()}`;

/** Searches one light's settings. Formulas and hints propose, and only scores decide. */
export class LightSearch {
  best: Score;
  private readonly task: LightTask;
  /** With its frustum around the casters, whether or not that was enough. */
  private fitted?: Score;
  private readonly scores = new Map<string, Score>();

  constructor(task: LightTask) {
    this.task = task;
    this.best = task.start;
    this.scores.set(keyOf(task.start.changes), task.start);
  }

  *run(): Steps {
    const { whole, start, mostSize, isSceneFaulty } = this.task;
    if (sizeOf(start.light) > mostSize)
      this.best = yield* this.try(start, (light) =>
        reframed(light, { size: mostSize }, 'a larger map is over the budget'),
      );
    const isFaulty = fails(whole) || fails(this.best);
    const own = this.best;
    if (!isClean(whole) || !isClean(own)) yield* this.cure();
    if (fails(this.best)) return;
    if (isFaulty) yield* this.fit();
    if (isSceneFaulty || this.has(/^detachment/, whole)) yield* this.lowerBiases();
    if (isFaulty) return;
    // A light that passes is changed only for a plain gain, which may show at an hour that no sample has seen.
    const hasGained =
      errorOf([this.best.light]) < (isSceneFaulty ? SLIGHT_GAIN : PLAIN_GAIN) * errorOf([own.light]) ||
      (!isClean(own) && this.best.visibleError < PLAIN_GAIN * own.visibleError);
    if (!hasGained) this.best = own;
    yield* this.shrink();
  }

  private *cure(): Steps {
    yield* this.followHints();
    if (this.has(/^missing\/sides/, this.task.whole)) yield* this.widen();
    const ownSize = sizeOf(this.task.start.light);
    if (sizeOf(this.best.light) > ownSize) yield* this.reframe(this.best, { size: ownSize }, 'it is enough');
    if (fails(this.best) && this.has(/^coarse|joint/)) yield* this.fit();
    yield* this.tryBiases(this.best);
    if (!fails(this.best) || !this.has(OF_THE_MAP)) return;
    if (this.has(/^(acne|detachment|coarse|missing)/)) yield* this.try(this.best, sharpened);
    if (fails(this.best) && this.has(/^(coarse|seam)/)) yield* this.try(this.best, moreCascades);
    let latest = this.fitted ?? this.best;
    for (let size = 2 * sizeOf(latest.light); fails(this.best) && size <= this.task.mostSize; size *= 2) {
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

  /** One fault may hide another, so the hints are followed even through a trial that is no better. */
  private *followHints(): Steps {
    let latest = this.best;
    let { faults } = this.best === this.task.start && this.best.changes.length === 0 ? this.task.whole : this.best;
    for (let round = 0; round < MOST_HINTS && faults.length > 0; round++) {
      const fixes = faults.flatMap(({ fix = [] }) => fix.filter((change) => isOf(latest.light, change)));
      latest = yield* this.try(latest, (light) => [...this.withinLimits(light, fixes), ...deeperCascades(light)]);
      ({ faults } = latest);
    }
  }

  /** A hint's frustum and size, within the budget, and no tighter than its texels need where things may move. */
  private withinLimits(light: TunedLight, fixes: Change[]): Change[] {
    const hinted = (property: string): number | undefined =>
      fixes.findLast((fix) => fix.property === `shadow.${property}`)?.to as number;
    const [left, right, bottom, top] = (['left', 'right', 'bottom', 'top'] as const).map(
      (side) => hinted(`camera.${side}`) ?? light.box[side],
    );
    const [box, size] = [{ left, right, bottom, top }, hinted('mapSize.width') ?? sizeOf(light)];
    const roomy = hasSides(light) ? this.withRoom(light, box) : box;
    if (roomy === box && size <= this.task.mostSize) return fixes;
    const frame = {
      box: hasSides(light) ? roomy : undefined,
      size: roomy === box ? this.task.mostSize : sizeOf(light),
    };
    const others = fixes.filter(({ property }) => !/mapSize|left|right|bottom|top|ias$/.test(property));
    return [...others, ...reframed(light, frame, 'the map holds the shadows in view, in texels as fine as they need')];
  }

  private withRoom(light: TunedLight, box: Box): Box {
    const needed = Math.min(1, FINE_TEXEL / 3 / (light.reach?.texelShare ?? 0));
    const growth = growthUnder(light, box);
    return this.task.isStill || growth >= needed ? box : scaledBox(box, needed / growth);
  }

  /** The user's own frustum, widened until no shadow that shows is cut off. */
  private *widen(): Steps {
    const { start } = this.task;
    if (!hasSides(start.light)) return;
    for (const factor of WIDENINGS) {
      if (isClean(this.best) && sizeOf(this.best.light) <= sizeOf(start.light)) return;
      const box = scaledBox(start.light.box, factor);
      const wider = yield* this.reframe(start, { box }, 'the map holds the shadows that show');
      if (!this.has(/^missing\/sides/, wider) || this.has(/^coarse/, wider)) return;
    }
  }

  /** Spends the map's texels on the casters. A blur that was chosen in texels would narrow with them. */
  private *fit(): Steps {
    const { whole, isStill, projects } = this.task;
    const { light } = this.best;
    if (!fails(this.best) && (!isStill || (light.settings?.radius ?? 1) > 1)) return;
    const fitted = fittedBox(whole.light);
    const box = fitted && this.withRoom({ ...light, options: {} }, fitted);
    const focus = isStill && !projects ? fittedFocus(light) : undefined;
    if (focus || (box && growthUnder(light, box) < 0.9))
      this.fitted = yield* this.reframe(
        this.best,
        { box, focus },
        'the frustum holds the casters, and spends no texels elsewhere',
      );
  }

  /** Returns the best of the score and those of other biases. */
  private *tryBiases(from: Score): Steps<Score> {
    const cause = causesOf(from.light).find((each) => OF_THE_MAP.test(each) && !/^coarse|sides/.test(each));
    const [likely, other] =
      cause && ['acne', 'parity'].includes(kindOf(cause)) ? [MORE_BIAS, LESS_BIAS] : [LESS_BIAS, MORE_BIAS];
    // A cause may be named wrongly, so a light that fails gets a trial in each direction whatever it is.
    const own = biasesOf(this.tuned(from));
    const nearby =
      Math.max(...own) > 0.3 && Math.max(...own) < 1.5
        ? [own.map((share) => share * (likely === MORE_BIAS ? 1.7 : 0.6)) as Biases]
        : [];
    const ladder = [...(cause ? [...nearby, ...likely] : []), ...(fails(from) ? [likely[0], other[1]] : [])];
    let best = from;
    for (const biases of ladder) {
      if (isClean(best)) break;
      const score = yield* this.try(from, (light) => biased(light, biases));
      if (isBetter(score, best, sizeOf(from.light))) best = score;
      else if (!fails(best)) break;
    }
    return best;
  }

  /**
   * Less bias is less error, until acne begins. It steps down while that gains much, by a half step if a whole one is too
   * far, and then settles between the last two good trials, so that views which it has not seen have a margin.
   */
  private *lowerBiases(): Steps {
    const [ownNormal, ownDepth] = biasesOf(this.tuned(this.best));
    // A depth bias opens a gap at every foot, or makes acne if its sign is wrong, so a normal bias is tried in its place.
    if (ownDepth < 0 || ownDepth > Math.max(0.5, 2 * ownNormal))
      yield* this.try(this.best, (light) => biased(light, [0.5, Math.max(0, Math.min(ownDepth / 3, 1))]));
    const first = this.best;
    const [normal, depth] = biasesOf(this.tuned(first)).map((share) => Math.min(share, 2));
    const lowered = (factor: number) => (light: TunedLight) => biased(light, [normal / factor, depth / factor]);
    let [above, lowest] = [1, 1];
    for (let factor = BIAS_STEP, step = 0; step < 2 && Math.max(normal, depth) / lowest >= 0.1; step++) {
      const before = this.best;
      const score = yield* this.try(first, lowered(factor));
      const gain = errorOf([score.light]) / errorOf([before.light]);
      if (this.best !== before) [above, lowest] = [lowest, factor];
      if (this.best !== before ? gain > PLAIN_GAIN : gain < 1 / PLAIN_GAIN) break;
      factor = this.best === before ? Math.sqrt(factor) : factor * BIAS_STEP;
    }
    const between = lowered(lowest ** 0.65 * above ** 0.35)(this.tuned(first));
    if (lowest > 1) this.best = { ...this.best, changes: mergeChanges([...first.changes, ...between]) };
    // Under a wide filter, the normal bias that clears it shifts every shadow. A depth bias shifts none.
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
