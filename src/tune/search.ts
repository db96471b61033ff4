import { sum } from 'simple-statistics';
import { type Cause, kindOf, type LightResult } from '../model/evidence/truth.ts';
import { type Change, mergeChanges, SUBJECTS } from '../model/result/change.ts';
import { threshold } from '../model/thresholds.ts';
import { propertiesOf } from '../truth/explain/changes.ts';
import { MAX_MAP_SIZE } from '../truth/explain/fit-map.ts';
import { biased, isFittable, lessWasteful, refitted, shrunk } from './fit.ts';
import { addedFaults, harmedLights } from './harm.ts';
import { errorOf, faultsOf, keyOf, lightsOf, type RunTrial, type Trial, texelsOf } from './trial.ts';

const MOST_REPAIRS = 6;
const MOST_PROOFS = 3;
const BIAS_MARGIN = threshold('tune.biasMargin');
const STRAY_PIXELS = threshold('tune.strayPixels');
/** The shares of a working bias that are tried next. The first is for maps that seem to hold no lit face. */
const LOWER_BIASES = [0.15, 1 / 3];
const OF_LIT_FACES = /^acne|face|joint|bleed|parity/;
/** What a finer map of a topology can cure. */
const TEXEL_FAULTS = ['coarse', 'acne', 'detachment', 'seam', 'missing'];
/** After these, a light's texels are not those that its samples describe. */
const PROJECTION = /^(angle|shadow\.(focus|radius))$/;

const isOf = (light: LightResult, { subject, target, path }: Change): boolean =>
  subject === 'light' && target === light.name && `${path}` === `${light.settings?.path}`;

/** A map that is never invalidated is a fault of the user's code. Redrawing it in every frame would only hide that. */
const fixesOf = (trial: Trial): Change[] =>
  faultsOf(trial).flatMap(({ fix = [] }) => fix.filter(({ property }) => property !== 'shadow.autoUpdate'));

function failingCauses(trial: Trial, light: LightResult): Cause[] {
  const kinds = faultsOf(trial).flatMap(({ rule, kind, light: name }) =>
    name === light.name && rule === `truth/${kind}` ? kind : [],
  );
  return light.faults.map(({ cause }) => cause).filter((cause) => kinds.includes(kindOf(cause)));
}

/** Without the changes that the scene's own code overruled: they were never rendered. */
function rendered(trial: Trial): Change[] {
  const lights = lightsOf(trial);
  return trial.changes.filter((change) => {
    const light = lights.find((each) => isOf(each, change));
    const seen = light && propertiesOf(light)[change.property];
    return seen === undefined || seen === change.to;
  });
}

function isBetter(trial: Trial, best: Trial): boolean {
  const ranks = [trial, best].map((each) => [faultsOf(each).length, sum(lightsOf(each).map(texelsOf)), errorOf(each)]);
  const differing = ranks[0].findIndex((rank, index) => rank !== ranks[1][index]);
  return !Number.isNaN(ranks[0][2]) && ranks[0][differing] < ranks[1][differing];
}

/** A topology that shadowcheck sets up derives all but its map size. */
function forTopology(trial: Trial): Change[] {
  const from = trial.judged.numbers['topology.mapSize']?.value;
  const isCurable = faultsOf(trial).some(
    ({ kind, fix }) => TEXEL_FAULTS.includes(kind) && !fix?.some(({ subject }) => subject !== 'light'),
  );
  const finer: Change[] =
    from && from < MAX_MAP_SIZE && isCurable
      ? [
          {
            target: 'topology',
            subject: 'topology',
            property: 'mapSize',
            from,
            to: from * 2,
            why: 'a smaller map is too coarse for the view',
          },
        ]
      : [];
  return [...fixesOf(trial).filter(({ subject }) => subject !== 'light'), ...finer];
}

function withinBudget(trial: Trial): Change[] {
  if (!trial.judged.budgets.some(({ metric, verdict }) => verdict === 'fail' && /bytes/i.test(metric))) return [];
  const [largest] = lightsOf(trial)
    .filter(isFittable)
    .sort((a, b) => texelsOf(b) - texelsOf(a));
  const halved = largest ? shrunk(largest, Math.max(...largest.settings.mapSize) / 2) : [];
  return halved.map((change) =>
    change.property.includes('mapSize') ? { ...change, why: 'a larger map is over the budget' } : change,
  );
}

/** Finds the settings of one scene. Geometry proposes, and each trial renders. */
export class Search<Run extends Trial> {
  trials = 0;
  /** Every property that a trial has changed. */
  readonly properties = new Set<string>();
  private readonly render: RunTrial<Run>;
  /** What it may change. */
  private readonly subjects: readonly Change['subject'][];
  private readonly tried = new Set<string>();
  /** The lights whose maps have been fitted to their scene. */
  private readonly fitted = new Set<string>();

  constructor(render: RunTrial<Run>, subjects: readonly Change['subject'][] = SUBJECTS) {
    this.render = render;
    this.subjects = subjects;
  }

  /** The scene as it is, and the proof of the best settings. */
  async run(): Promise<{ before: Run; after: Run }> {
    const before = await this.try([], 'measure');
    if (Number.isNaN(errorOf(before)) && fixesOf(before).length === 0) return { before, after: before };
    const repaired = await this.repair(before);
    const idle = lightsOf(repaired).filter(
      (light) => repaired.judged.kind === 'as-authored' && !this.fitted.has(keyOf(light)),
    );
    const savings = idle
      .filter(isFittable)
      .flatMap((light) => (failingCauses(repaired, light).length > 0 ? [] : lessWasteful(light)));
    const refinements = [...(await this.lowerBiases(repaired, before)), ...savings];

    // What only the proof has rendered is given up if it brings a fault.
    let after = await this.try([...rendered(repaired), ...refinements], 'proof');
    const known = new Set(faultsOf(repaired).map(({ rule }) => rule));
    const isOurs = ({ rule }: { rule: string }): boolean => !known.has(rule) && /^(truth|shimmer|budget)/.test(rule);
    if (refinements.length > 0 && faultsOf(after).some(isOurs)) after = await this.try(rendered(repaired), 'proof');
    for (let round = 1; round < MOST_PROOFS && faultsOf(after).some(isOurs); round++) {
      const next = mergeChanges([...rendered(after), ...this.proposals(after)]);
      const again = this.isNew(next) && (await this.try(next, 'proof'));
      if (again && isBetter(again, after)) after = again;
    }
    after = await this.withoutHarm(after);
    return { before, after: { ...after, changes: rendered(after) } };
  }

  /** A proof that still fails is held against one of the user's own settings, which each light keeps if it was better off. */
  private async withoutHarm(proof: Run): Promise<Run> {
    if (faultsOf(proof).length === 0 || proof.changes.length === 0) return proof;
    const own = await this.try([], 'proof');
    const isHarmless = (trial: Trial): boolean =>
      addedFaults(trial, own).length + harmedLights(trial, own).length === 0;
    if (isHarmless(proof)) return proof;
    const harmed = harmedLights(proof, own);
    const kept = rendered(proof).filter((change) => !harmed.some((light) => isOf(light, change)));
    const again = kept.length > 0 && harmed.length > 0 && (await this.try(kept, 'proof'));
    return again && isHarmless(again) ? again : own;
  }

  /** Applies what the findings and the geometry propose, until they propose nothing new. */
  async repair(start: Run): Promise<Run> {
    let [best, latest] = [start, start];
    this.isNew(start.changes);
    for (let round = 0; round < MOST_REPAIRS; round++) {
      const next = mergeChanges([...latest.changes, ...this.proposals(latest)]);
      if (!this.isNew(next)) break;
      latest = await this.try(next, 'search');
      if (isBetter(latest, best)) best = latest;
    }
    return best;
  }

  private proposals(trial: Trial): Change[] {
    if (trial.judged.kind !== 'as-authored')
      return forTopology(trial).filter(({ subject }) => this.subjects.includes(subject));
    const fixes = fixesOf(trial);
    const fits = lightsOf(trial).flatMap((light) => {
      const causes = failingCauses(trial, light);
      const isChanged = trial.changes.some((change) => isOf(light, change)) || causes.length > 0;
      const own = fixes.filter((change) => isOf(light, change));
      if (!isFittable(light) || !isChanged || own.some(({ property }) => PROJECTION.test(property))) return [];
      if (this.fitted.has(keyOf(light)) && !causes.includes('coarse/texels')) return [];
      this.fitted.add(keyOf(light));
      // A fit starts from the light as it is, so it first takes back what the fixes would do to the same properties.
      const undone = own.filter(({ property }) => /mapSize|left|right|top|bottom|ias$/.test(property));
      return [...undone.map((change) => ({ ...change, to: change.from })), ...refitted(light, causes)];
    });
    return [...fixes, ...fits, ...withinBudget(trial)];
  }

  /** Less bias is less error, until acne begins. It tries far less, and if that is clean keeps a margin above it. */
  private async lowerBiases(trial: Run, before: Run): Promise<Change[]> {
    const wrong = ({ faults }: LightResult): number => sum(faults.map(({ pixels }) => pixels));
    const hasLitFaces = lightsOf(before).some((light) =>
      failingCauses(before, light).some((cause) => OF_LIT_FACES.test(cause)),
    );
    let lights = lightsOf(trial).filter((light) => this.fitted.has(keyOf(light)) && light.settings?.normalBias);
    const changes: Change[] = [];
    for (const share of LOWER_BIASES.slice(Number(hasLitFaces))) {
      if (lights.length === 0) break;
      const lowered = (light: LightResult, margin = 1): Change[] =>
        biased(light, (light.settings?.normalBias ?? 0) * share * margin);
      const probe = await this.try([...trial.changes, ...lights.flatMap((light) => lowered(light))], 'search');
      const clean = lights.filter((light) => {
        const probed = lightsOf(probe).find((each) => keyOf(each) === keyOf(light));
        return probed && probed.error <= light.error && wrong(probed) <= wrong(light) + STRAY_PIXELS * light.checked;
      });
      changes.push(...clean.flatMap((light) => lowered(light, BIAS_MARGIN)));
      lights = lights.filter((light) => !clean.includes(light));
    }
    return changes;
  }

  private isNew(changes: Change[]): boolean {
    const key = JSON.stringify(
      changes.map(({ target, path, property, to }) => [target, path, property, to].join()).sort(),
    );
    return !this.tried.has(key) && Boolean(this.tried.add(key));
  }

  private try(changes: Change[], purpose: Parameters<RunTrial>[1]): Promise<Run> {
    const merged = mergeChanges(changes);
    this.isNew(merged);
    this.trials++;
    for (const { property } of merged) this.properties.add(property);
    return this.render(merged, purpose);
  }
}
