import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { topologyCode } from '../../judge/compare/topology-code.ts';
import { judgeRun } from '../../judge/judge-run.ts';
import type { CheckId, TopologyKind } from '../../model/config/plan.ts';
import { kindsThatRun } from '../../model/config/renderers.ts';
import type { Picture } from '../../model/evidence/image.ts';
import { evidenceFolder, type PlannedCase } from '../../model/evidence/manifest.ts';
import type { Moment } from '../../model/protocol/tune.ts';
import { type Change, mergeChanges, SNAPPED } from '../../model/result/change.ts';
import type { Finding } from '../../model/result/finding.ts';
import type { Choice } from '../../model/result/tuning.ts';
import { portablePath } from '../../store/input-file.ts';
import { snapped } from '../../tune/moves.ts';
import { figuresBeside, figuresOf, summaryOf, sunBeyondOneMap } from '../../tune/outcome.ts';
import { pasteText } from '../../tune/paste-text.ts';
import { hintsOf, isWrongInHeldOutViews, repaired, withoutHarm } from '../../tune/proof.ts';
import type { Room } from '../../tune/room.ts';
import { faultsOf, type JudgedTrial, lightsOf, type Samples } from '../../tune/trial.ts';
import { outDirectory } from '../options.ts';
import type { Tuned } from './conclude.ts';
import { adopt, type Bench, inOwnViews, type SavedTrial, savedTrial, trialsOf } from './trials.ts';
import { addToModule, type TuneModule, tuneModules } from './tune-modules.ts';
import { nothingSearched, roomOf, searchingRound } from './tune-search.ts';

/** For a sun that one map cannot serve. */
const WIDER_KINDS: TopologyKind[] = ['follow', 'sun', 'csm', 'clipmap'];
const MOST_TOPOLOGIES = 2;
/** The checks that give a choice its price. */
const PRICING: CheckId[] = ['truth', 'trace', 'resources'];
/** Those that a scene as it ships always gets. It gets others where a pass or a comparison needs them. */
const FIRST_CHECKS: CheckId[] = [...PRICING, 'rules'];
const MOST_FURTHER_PROOFS = 2;

const withChecks = ({ plan, ...rest }: PlannedCase, wanted: string[]): PlannedCase => ({
  ...rest,
  plan: { ...plan, checks: plan.checks.filter((check) => wanted.includes(check)) },
});

const pictureIn = (samples: Samples, at?: Moment): string | undefined =>
  (samples.find(({ view, frame }) => view === at?.view && frame === at.frame) ?? samples[0])?.lights[0]?.rendered;

/** Tunes one case: the search in the page of its `truth`, and then the proof in fresh ones. */
class CaseTuning {
  private readonly bench: Bench;
  private readonly planned: PlannedCase;
  /** With the held-out views. */
  private readonly proved: PlannedCase;
  /** With the checks that it gets before the search. */
  private readonly first: PlannedCase;
  private readonly module: TuneModule;
  private readonly searched = nothingSearched();
  private readonly tried = new Set<string>();
  private room!: Room;
  private proofs = 0;
  private proving?: Change[];
  /** The scene as it ships, under the checks that have been needed so far. */
  private shipped?: SavedTrial;
  /** Its `truth` with the held-out views, once a proof has shown something in those. */
  private heldOut?: SavedTrial;
  private furtherTrials = 0;

  constructor(bench: Bench, planned: PlannedCase, module: TuneModule) {
    this.bench = bench;
    this.planned = { ...planned, plan: { ...planned.plan, isTuned: true } };
    this.proved = { ...planned, plan: { ...this.planned.plan, hasHeldOutViews: true } };
    this.first = withChecks(this.planned, FIRST_CHECKS);
    this.module = module;
  }

  async run(): Promise<Tuned> {
    try {
      const { bench, first, module, searched } = this;
      this.room = await roomOf(bench, withChecks(first, ['trace', 'resources']));
      this.shipped = await trialsOf(
        bench,
        first,
        searchingRound(bench, first, searched, this.room, module.changes),
      )([]);
      const after = await this.prove(await this.candidate());
      return this.result(after, await this.tryTopologies(after));
    } catch (error) {
      if (!this.bench.options.signal?.aborted || !this.searched.search) throw error;
      return this.stopped(this.proving ?? this.searched.search.changes);
    }
  }

  /** Captures those of the checks that it lacks. */
  private async asShipped(wanted: string[]): Promise<SavedTrial> {
    const known = this.shipped as SavedTrial;
    const done = known.planned.plan.checks;
    const planned = withChecks(this.planned, [...done, ...wanted]);
    if (planned.plan.checks.length === done.length) return known;
    adopt(this.bench, known);
    await this.bench.capturer.capture(this.bench.manifest, [planned], { captured: () => done, isPartial: true });
    this.shipped = savedTrial(this.bench, planned, []);
    return this.shipped;
  }

  /** The search's best, and what only other checks can ask for. A failure need not rest on every check, and a pass must. */
  private async candidate(): Promise<Change[]> {
    const { search } = this.searched;
    const { samples, judged } = this.shipped as SavedTrial;
    const changes = search?.changes ?? [];
    const mayFollow = lightsOf(samples).some((light) => snapped(light).length > 0 && (light.hasMoved || light.mayMove));
    const mayCrawl = mayFollow && changes.every(({ to }) => to !== SNAPPED);
    const needsAll = judged.verdict === 'pass' || changes.length === 0;
    const own = await this.asShipped(needsAll ? this.planned.plan.checks : mayCrawl ? ['shimmer'] : []);
    return mergeChanges([...changes, ...this.hintsBeyondSearch(own)]);
  }

  /** A search has tried the hints of `truth` already, and they would only undo its work. */
  private hintsBeyondSearch(trial: SavedTrial): Change[] {
    const isSearched = Boolean(this.searched.search?.moments.length);
    const findings = trial.judged.findings.filter(({ rule }) => !isSearched || !rule.startsWith('truth/'));
    return hintsOf({ ...trial, judged: { ...trial.judged, findings } });
  }

  private async prove(changes: Change[]): Promise<SavedTrial> {
    const { module, planned, searched } = this;
    /** What a search in the page of the last proof has found, where that proof failed. */
    let further: Change[] = [];
    const render = async (wanted: Change[]): Promise<SavedTrial> => {
      const again = nothingSearched();
      const isSearched = this.proofs++ === 0 && !searched.search?.isFailing;
      this.proving = wanted;
      const round = isSearched ? searchingRound(this.bench, planned, again, this.room) : undefined;
      const proof = await trialsOf(this.bench, this.proved, round, module.changes)(wanted);
      further = again.search && !again.search.isFailing ? again.search.changes : [];
      this.furtherTrials += again.search?.trials ?? 0;
      for (const property of [...wanted.map(({ property }) => property), ...(again.search?.tried ?? [])])
        this.tried.add(property);
      return proof;
    };
    const unchanged = (): Promise<SavedTrial> =>
      module.changes.length > 0 ? render([]) : this.asShipped(planned.plan.checks);
    if (changes.length === 0) return unchanged();
    const next = (trial: SavedTrial): Change[] => [...further, ...this.hintsBeyondSearch(trial)];
    const proof = await repaired(await render(changes), render, MOST_FURTHER_PROOFS, next);
    if (proof.judged.verdict === 'inconclusive') return proof;
    const ownFor = async (trial: SavedTrial): Promise<JudgedTrial> => {
      const shipped = await this.asShipped(trial.judged.findings.map(({ rule }) => rule.split('/')[0]));
      if (!isWrongInHeldOutViews(trial)) return shipped;
      this.heldOut ??= await trialsOf(this.bench, withChecks(this.proved, ['truth']), { isPartial: true })([]);
      const findings = [...shipped.judged.findings, ...this.heldOut.judged.findings];
      return { ...this.heldOut, judged: { ...shipped.judged, findings } };
    };
    const kept = await withoutHarm(proof, render, ownFor);
    // What is left in a held-out view was there before, and no player need ever see it.
    return kept?.judged.verdict === 'fail' ? inOwnViews(this.bench, kept) : (kept ?? unchanged());
  }

  /** The first few topologies that this renderer can run and that pass, where one map is not enough. */
  private async tryTopologies(after: SavedTrial): Promise<SavedTrial[]> {
    const sun = sunBeyondOneMap(after);
    const { plan, ...rest } = withChecks(this.proved, PRICING);
    const passing: SavedTrial[] = [];
    for (const kind of sun === undefined ? [] : kindsThatRun(after.judged.environment, WIDER_KINDS)) {
      if (passing.length === MOST_TOPOLOGIES) break;
      const topologyPlan = { kind, light: sun === 'DirectionalLight' ? undefined : sun };
      this.tried.add(`the topology ${kind}`);
      const others = after.changes.filter(({ subject, target }) => subject !== 'light' || target !== sun);
      const trial = await trialsOf(this.bench, { ...rest, plan: { ...plan, topologyPlan } })(others);
      if (trial.judged.verdict === 'pass') passing.push(trial);
    }
    return passing;
  }

  /** A run that was stopped keeps the best settings so far, which nothing has proved. */
  private stopped(changes: Change[]): Tuned {
    this.shipped ??= savedTrial(this.bench, this.first, []);
    const stop: Finding = {
      rule: 'judge/no-evidence',
      kind: 'setup',
      verdict: 'inconclusive',
      message: 'tune was stopped before it had proved any settings.',
      hint: 'Tune again, or apply the best settings so far and check them with `shadowcheck run`.',
    };
    const judged = {
      ...this.shipped.judged,
      verdict: stop.verdict,
      findings: [stop],
      numbers: {},
      budgets: [],
      checks: [],
      pictures: [],
    };
    const tuned = this.result({ ...this.shipped, changes, judged, samples: [] }, []);
    return {
      ...tuned,
      tuning: { ...tuned.tuning, summary: 'It was stopped, so these are the best settings so far, unproved.' },
    };
  }

  private result(after: SavedTrial, topologies: SavedTrial[]): Tuned {
    const { bench, module, planned, searched } = this;
    const before = this.shipped as SavedTrial;
    const folder = evidenceFolder(planned).replace('evidence', 'proof');
    const copies = new Map(after.judged.pictures.map(({ file }) => [`${folder}/${file}`, join(after.folder, file)]));
    const at = searched.search?.moments[0];
    /** Puts a trial's picture of the worst moment into the proof's folder. */
    const picture = (file: string, trial: { samples: Samples; folder?: string }): string | undefined => {
      const source = pictureIn(trial.samples, at);
      if (!source) return undefined;
      const kept = join(bench.directory, folder, file);
      mkdirSync(join(bench.directory, folder), { recursive: true });
      if (trial.folder) cpSync(join(trial.folder, source), kept);
      else writeFileSync(kept, searched.pictures.get(trial.samples)?.get(source) ?? '');
      copies.set(`${folder}/${file}`, kept);
      return file;
    };
    // The proof may have sampled other frames, and a slider needs the same one on both sides.
    const shared = (own: SavedTrial, other: SavedTrial): SavedTrial => ({
      ...own,
      samples: own.samples.filter(({ view, frame }) =>
        other.samples.some((each) => each.view === view && each.frame === frame),
      ),
    });
    const slider = (
      [
        ['before', shared(before, after)],
        ['after', shared(after, before)],
      ] as const
    ).flatMap(([role, trial]): Picture[] => {
      const file = picture(`${role}.png`, trial);
      return file
        ? [{ file, role, group: 'tune', caption: role === 'before' ? 'As it ships' : 'With the tuned settings' }]
        : [];
    });

    const places = { frameworks: searched.scene?.frameworks ?? {}, origins: before.origins };
    const isAsSearched = faultsOf(after).length === 0 && this.proofs <= 1;
    const snaps = after.changes.filter(({ to }) => to === SNAPPED);
    const settings = (isAsSearched ? searched.alternatives : []).map(
      (own, index): Choice => ({
        name: own.name,
        verdict: 'pass',
        numbers: figuresBeside(own, after),
        code: pasteText(mergeChanges([...own.changes, ...snaps]), places),
        picture: picture(`choice-${index + 1}.png`, own),
      }),
    );
    const wider = topologies.map((trial): Choice => {
      const { topologyPlan } = trial.planned.plan;
      const code = topologyCode(topologyPlan, trial.judged.numbers, trial.judged.environment);
      return {
        name: topologyPlan.kind,
        verdict: 'pass',
        numbers: figuresOf(trial),
        code,
        picture: picture(`${topologyPlan.kind}.png`, trial),
      };
    });

    adopt(bench, before);
    const isUnwritten = judgeRun([after.judged], []).exitCode > 1 || undefined;
    return {
      tuning: {
        scene: planned.plan.scene,
        case: planned.plan.id,
        verdict: after.judged.verdict,
        summary: summaryOf(before, after, wider, new Set([...(searched.search?.tried ?? []), ...this.tried])),
        module: portablePath(module.path, outDirectory(bench.options)),
        isUnwritten,
        changes: after.changes,
        code: pasteText(after.changes, places),
        before: figuresOf(before),
        after: figuresOf(after),
        remaining: faultsOf(after),
        choices: [...settings, ...wider],
        trials: (searched.search?.trials ?? 0) + this.furtherTrials + this.proofs,
      },
      proof: {
        ...after.judged,
        id: `${planned.plan.id}, with the tuned settings`,
        folder,
        pictures: [...slider, ...after.judged.pictures],
      },
      copies,
      write: async () => (isUnwritten ? undefined : addToModule(module, after.changes)),
    };
  }
}

export async function tuneCases(bench: Bench, cases: PlannedCase[]): Promise<Tuned[]> {
  const modules = await tuneModules(bench.manifest, bench.options);
  const tuned: Tuned[] = [];
  for (const [index, planned] of cases.entries())
    if (!tuned.length || !bench.options.signal?.aborted)
      tuned.push(await new CaseTuning(bench, planned, modules[index]).run());
  return tuned;
}
