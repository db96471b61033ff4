import { sum } from 'simple-statistics';
import type { LightResult } from '../model/evidence/truth.ts';
import type { LiveScene, Moment } from '../model/protocol/tune.ts';
import { type Change, keyOfChange, mergeChanges, SNAPPED } from '../model/result/change.ts';
import { threshold } from '../model/thresholds.ts';
import { largestMapOf, sizeOf } from '../truth/explain/fit-map.ts';
import { LightSearch, SMALLEST_MAP } from './light-search.ts';
import { chooseMoments } from './moments.ts';
import { reframed, snapped } from './moves.ts';
import type { Room } from './room.ts';
import { causesOf, fails, type Score, scoreOf } from './score.ts';
import { errorOf, isOf, type Judge, keyOf, lightsOf, type Samples, type Trial, texelsOf } from './trial.ts';

const UNSEEN_TEXEL = threshold('tune.unseenTexel');
const PASSABLE_TEXEL = threshold('truth.passableTexel');
const MOST_ROUNDS = 3;
/** No setting may hide these: the light is not where the scene's code means it to be. */
const OF_LOGIC = ['missing/target-left-behind', 'missing/underground'];
/** Nodes of other kinds copy their light's settings, or ignore them. */
const FOLLOW_THEIR_LIGHT = /^(single|csm|sun|clipmap|cascade-atlas|cached-spot|cached-point)$/;

export interface SearchedScene extends LiveScene, Room {
  /** With the user's own settings: every sample of `truth`. */
  samples: Samples;
  /** What an earlier tune left in the module. */
  earlier: Change[];
  judge: Judge;
  /** Renders some of the samples again with these changes in place of any before. */
  try(changes: Change[], moments: Moment[]): Promise<Samples>;
}

/** Settings that cost less or look better than the best ones. */
export interface Alternative extends Trial {
  name: string;
  /** Its figures as multiples of the best settings', by metric. */
  factors: Record<string, number>;
  /** How much more of it is visibly wrong. */
  addedError: number;
}

/** Finds the settings of one scene. Each light has a search of its own, and one trial serves them all. */
export class Search {
  trials = 0;
  /** Every property that a trial has changed. */
  readonly tried = new Set<string>();
  readonly moments: Moment[];
  private readonly scene: SearchedScene;
  /** The samples that it may know of. The rest are left for the proof. */
  private readonly seen: Samples;
  private readonly lights: LightResult[];
  /** The best so far: the changes to objects and the renderer, which all lights share, and each light's own. */
  private best: { shared: Change[]; scores: Score[] };
  private searches: LightSearch[] = [];

  constructor(scene: SearchedScene) {
    this.scene = scene;
    const { seen, chosen } = chooseMoments(scene.samples, scene.judge);
    this.seen = seen;
    this.moments = chosen.map(({ view, frame }) => ({ view, frame }));
    this.lights = lightsOf(chosen).filter(({ settings }) => settings);
    this.best = { shared: [], scores: this.scoresIn({ changes: [], samples: chosen }) };
  }

  /** The best settings so far, beyond the module's. A map that follows the player stays snapped to whatever texels it gets. */
  get changes(): Change[] {
    const own = this.best.scores.flatMap(({ light, changes }) => {
      const isRefitted = changes.some(({ property }) => /mapSize|left|right|bottom|top/.test(property));
      return isRefitted && this.factsOf(light)?.follows ? [...changes, ...snapped(light)] : changes;
    });
    const isHeld = (change: Change): boolean =>
      this.scene.earlier.some((held) => keyOfChange(held) === keyOfChange(change) && held.to === change.to);
    return [...this.best.shared, ...own].filter((change) => !isHeld(change));
  }

  /** Of the best settings so far, in the worst light. */
  get visibleError(): number {
    return Math.max(0, ...this.best.scores.map(({ visibleError }) => visibleError));
  }

  get isFailing(): boolean {
    return this.best.scores.some(fails);
  }

  async run(): Promise<void> {
    let whole = this.scoresIn({ changes: [], samples: this.seen });
    let { shared, scores } = this.best;
    let hinted = whole;
    if (this.scene.earlier.length > 0) {
      shared = this.scene.earlier.filter((change) => !this.lights.some((light) => isOf(light, change)));
      scores = this.scoresIn(await this.try(this.scene.earlier));
      [hinted, this.best] = [scores, { shared, scores }];
      // What the module cures needs no further search.
      whole = whole.map((own, index) =>
        fails(scores[index]) ? own : { ...scores[index], light: { ...own.light, faults: [] } },
      );
    }
    const asked = new Set(shared.map(keyOfChange));
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const fixes = hinted.flatMap(({ faults }) => faults.flatMap(({ fix = [] }) => fix));
      const news = fixes.filter((change) => change.subject !== 'light' && !asked.has(keyOfChange(change)));
      if (round > 0 && news.length === 0) return;
      if (news.length > 0) {
        for (const change of news) asked.add(keyOfChange(change));
        // A change to an object comes with the bias that it needs.
        const withNews = hinted.flatMap(({ faults }) =>
          faults.flatMap(({ fix = [] }) => (fix.some((change) => news.includes(change)) ? fix : [])),
        );
        const trial = await this.tryObjects([...shared, ...scores.flatMap((score) => score.changes), ...withNews]);
        const tried = this.scoresIn(trial);
        const isIdle = tried.every(({ light }, index) => Math.abs(light.error - scores[index].light.error) < 1);
        const ofObjects = trial.changes.filter((change) => !this.lights.some((light) => isOf(light, change)));
        if (!isIdle || !tried.some(fails)) [shared, scores] = [ofObjects, tried];
      }
      hinted = scores = await this.searchLights(shared, scores, whole, round === 0 ? hinted : scores);
    }
  }

  /** An object that must be edited anyway also gets what its slighter errors call for, such as a second flag, if that helps. */
  private async tryObjects(changes: Change[]): Promise<Trial> {
    const first = await this.try(mergeChanges(changes));
    const isEdited = ({ subject, path }: Change): boolean =>
      subject !== 'light' && changes.some((change) => `${change.path}` === `${path}`);
    const slight = this.scene.judge(first.samples, Number.MIN_VALUE).findings.flatMap(({ fix = [] }) => fix);
    const more = mergeChanges([...changes, ...slight.filter(isEdited)]);
    if (more.length === first.changes.length) return first;
    const second = await this.try(more);
    return errorOf(lightsOf(second.samples)) < errorOf(lightsOf(first.samples)) ? second : first;
  }

  /** The best settings with smaller maps and with larger ones, where each passes and gives something for its price. */
  async alternatives(): Promise<Alternative[]> {
    const { shared, scores } = this.best;
    if (scores.some(fails)) return [];
    const found: Alternative[] = [];
    for (const [name, factor] of [
      ['For a phone', 0.5],
      ['Best', 2],
    ] as const) {
      const resized = scores.map((score, index) => {
        const size = factor * sizeOf(score.light);
        const texelShare = score.light.reach?.texelShare ?? 0;
        const isOffered =
          factor < 1
            ? size >= SMALLEST_MAP && texelShare <= factor * PASSABLE_TEXEL
            : size <= this.largestMapOf(score) && texelShare > UNSEEN_TEXEL;
        const why = factor < 1 ? 'a quarter of the memory' : 'sharper shadows';
        return isOffered && this.isSearched(score) ? reframed(this.searches[index].tuned(score), { size }, why) : [];
      });
      const texels = sum(
        scores.map(({ light }, index) => texelsOf(light) * (resized[index].length > 0 ? factor ** 2 : 1)),
      );
      if (resized.flat().length === 0 || this.bytesFor(texels) > this.scene.mostBytes) continue;
      const trial = await this.render(
        mergeChanges([...shared, ...scores.flatMap(({ changes }) => changes), ...resized.flat()]),
      );
      const own = this.scoresIn(trial);
      const errorFactor = errorOf(own.map(({ light }) => light)) / errorOf(scores.map(({ light }) => light));
      if (own.some(fails) || !(factor < 1 ? errorFactor > 0 : errorFactor < 0.9)) continue;
      const factors = {
        'truth.errorRatio': errorFactor,
        'shadow.bytes': texels / sum(scores.map(({ light }) => texelsOf(light))),
      };
      const snaps = own.flatMap(({ light }) => (this.factsOf(light)?.follows ? snapped(light) : []));
      found.push({
        ...trial,
        changes: [...shared, ...own.flatMap(({ changes }) => changes), ...snaps],
        name,
        factors,
        addedError: Math.max(...own.map((score) => score.visibleError)) - this.visibleError,
      });
    }
    return found;
  }

  /** Steps every light's search at once, and keeps the result if it is the best so far. */
  private async searchLights(shared: Change[], starts: Score[], whole: Score[], hinting: Score[]): Promise<Score[]> {
    const mostSizes = this.mostSizes(whole);
    this.searches = starts.map((start, index) => {
      const { options = {} } = this.factsOf(start.light) ?? {};
      return new LightSearch({
        start,
        whole: whole[index],
        hinting: hinting[index],
        options,
        mostSize: mostSizes[index],
      });
    });
    const steps = this.searches.map((search, index) => (this.isSearched(whole[index]) ? search.run() : undefined));
    const bestOfEach = (): Score[] => this.searches.map(({ best }) => best);
    const before = this.best;
    let asks = steps.map((step) => step?.next().value);
    for (;;) {
      const [now, was] = [bestOfEach(), before.scores].map((scores) =>
        sum(scores.filter(fails).map(({ visibleError }) => visibleError)),
      );
      // A change to an object stays only if it helps.
      this.best = shared === before.shared || now < 0.8 * was ? { shared, scores: bestOfEach() } : before;
      if (!asks.some(Boolean)) return bestOfEach();
      const scores = this.scoresIn(
        await this.try([...shared, ...asks.flatMap((ask, index) => ask || bestOfEach()[index].changes)]),
      );
      asks = asks.map((ask, index) => ask && steps[index]?.next(scores[index]).value);
    }
  }

  private isSearched({ light }: Score): boolean {
    return FOLLOW_THEIR_LIGHT.test(light.topology) && !causesOf(light).some((cause) => OF_LOGIC.includes(cause));
  }

  /** Within the budget: the largest maps are halved while it is broken, and what it leaves goes to the lights that fail. */
  private mostSizes(whole: Score[]): number[] {
    const sizes = whole.map(({ light }) => Math.min(sizeOf(light), this.scene.mostSide));
    const texels = (): number[] =>
      whole.map(({ light }, index) => texelsOf(light) * (sizes[index] / sizeOf(light)) ** 2 || 0);
    const isOver = (): boolean => this.bytesFor(sum(texels())) > this.scene.mostBytes;
    while (isOver() && Math.max(...sizes) > SMALLEST_MAP / 4) sizes[texels().indexOf(Math.max(...texels()))] /= 2;
    for (const [index, score] of whole.entries()) {
      while (fails(score) && sizes[index] > 0 && 2 * sizes[index] <= this.largestMapOf(score)) {
        sizes[index] *= 2;
        if (!isOver()) continue;
        sizes[index] /= 2;
        break;
      }
    }
    return sizes;
  }

  private largestMapOf({ light }: Score): number {
    return Math.min(largestMapOf(light), this.scene.mostSide);
  }

  private bytesFor(texels: number): number {
    return (this.scene.bytes * texels) / sum(this.lights.map(texelsOf));
  }

  private factsOf(light: LightResult): LiveScene['lights'][number] | undefined {
    return this.scene.lights.find(({ name, path }) => `${name} ${path}` === keyOf(light));
  }

  private scoresIn(trial: Trial): Score[] {
    return this.lights.map((light) => scoreOf(light, trial, this.scene.judge));
  }

  private async try(changes: Change[]): Promise<Trial> {
    for (const { property } of changes) this.tried.add(property);
    return this.render(changes);
  }

  private async render(changes: Change[]): Promise<Trial> {
    this.trials++;
    // Snapping changes no still picture by more than a texel, and a page may not evaluate its code.
    const live = changes.filter(({ to }) => to !== SNAPPED);
    return { changes, samples: await this.scene.try(live, this.moments) };
  }
}
